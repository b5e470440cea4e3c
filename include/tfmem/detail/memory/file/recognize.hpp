#pragma once

// Telling a file's type from its start.

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/detail/memory/failure/report_statement.hpp"
#include "tfmem/detail/memory/file/binary_outline.hpp"
#include "tfmem/detail/memory/file/foreign_file.hpp"
#include "tfmem/detail/memory/file/outline_messages.hpp"
#include "tfmem/detail/memory/file/text_outline.hpp"
#include "tfmem/detail/memory/log/record.hpp"
#include "tfmem/detail/memory/program/messages.hpp"
#include "tfmem/detail/memory/trace/tfrecord.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/memory_dump.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/reflection/describe.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::size_t identifying_size = std::size_t{1} << 20;

/// What the content says of a file.
struct Recognition {
  std::optional<FileKind> kind{};
  FileFormat format = FileFormat::binary;
  /// Where a JSON or text message begins.
  std::size_t begin = 0;
  /// With no `kind`, what else the file is known to be; otherwise null.
  const char* foreign = nullptr;
  /// Whether `kind` comes only from the caller's options, and not from the content.
  bool is_stated = false;
};

constexpr bool is_log(std::optional<FileKind> kind) {
  return kind == FileKind::memory_log || kind == FileKind::out_of_memory_report;
}

inline bool is_event_file(std::string_view start) {
  const std::string_view data =
      start.size() > tfrecord_header_size ? start.substr(tfrecord_header_size, 32) : "";
  if (!starts_with_tfrecord(start)) {
    return data.starts_with('\x09') && data.find("\x1a\rbrain.Event:") != std::string_view::npos;
  }
  // Data sets have the same framing, but their records begin with a field that no event has.
  constexpr std::string_view event_tags = "\x09\x10\x1a\x22\x2a\x42";
  return data.empty() || event_tags.find(data.front()) != std::string_view::npos;
}

/// The JSON of a run that was not traced.
inline bool is_empty_object(std::string_view start) {
  const std::size_t open = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return open != std::string_view::npos && start.substr(open, 2) == "{}" &&
         start.find_first_not_of(" \t\r\n", open + 2) == std::string_view::npos;
}

/// `preferred` wins if it fits at all.
inline std::optional<FileKind> kind_by_outline(std::string_view start,
                                               std::optional<FileKind> preferred) {
  struct Candidate {
    FileKind kind;
    const MessageDescriptor* type;
    /// Down to a trace's nodes, a profile's lines, a dump's chunks or a program's computations.
    /// Damage below those is for the decoder to describe.
    int levels;
  };
  static constexpr Candidate candidates[] = {{FileKind::run_metadata, &descriptor<RunOutline>(), 4},
                                             {FileKind::step_stats, &descriptor<StepStats>(), 3},
                                             {FileKind::memory_dump, &descriptor<MemoryDump>(), 2},
                                             {FileKind::profile, &descriptor<XSpace>(), 3},
                                             {FileKind::program, &descriptor<XlaProgram>(), 3}};
  const bool could_be_text = !has_binary_characters(start) && is_utf8(start);
  std::optional<FileKind> best;
  int best_score = 0;
  for (const auto& [kind, type, levels] : candidates) {
    const OutlineMatch match(start, *type, levels);
    // A line break is also the tag of field 1, so text can pass for a name and unknown fields.
    const bool is_mostly_names = kind != FileKind::run_metadata && kind != FileKind::step_stats;
    if (could_be_text && (is_mostly_names || match.met_unknown_fields() || match.score() < 2)) {
      continue;
    }
    // A dump that is cut inside its allocator's name can pass for the start of a program.
    if (kind == FileKind::program && match.score() < 4) continue;
    if (kind == preferred && match.score() > 0) return kind;
    if (match.score() > best_score) {
      best = kind;
      best_score = match.score();
    }
  }
  return best;
}

/// What to say of a file that is of no known kind, or null.
inline const char* foreign_kind(std::string_view start, const TextOutline& text) {
  constexpr int convincing = 6;
  if (text.is_notebook && (text.foreign != nullptr || start.size() < identifying_size) &&
      !names_exhaustion(start)) {
    return "a Jupyter notebook (.ipynb) whose outputs have no memory log or out-of-memory report; "
           "write a trace or dump to a file of its own, with "
           "open(path, 'wb').write(message.SerializeToString())";
  }
  if (start.starts_with("b'\\n") || start.starts_with("b\"\\n")) return quoted_message;
  if (has_binary_characters(start) &&
      OutlineMatch(start, descriptor<PprofOutline>(), 2).score() >= convincing) {
    return pprof_profile;
  }
  return is_xla_text_dump(start) ? xla_text_dump : text.foreign;
}

inline Recognition recognize(std::string_view start, std::string_view name,
                             std::optional<FileKind> stated) {
  if (is_event_file(start)) return {FileKind::event_file};
  if (const char* const packing = packing_of(start, name)) return {.foreign = packing};
  if (is_empty_object(start)) {
    return {stated == FileKind::step_stats ? stated : FileKind::run_metadata, FileFormat::json};
  }
  const std::size_t record = find_log_marker(start);
  const std::size_t report = find_report(start.substr(0, record));
  const std::size_t log = (std::min)(report, record);
  const bool has_log = log != std::string_view::npos;
  const TextOutline text(leading_text(start.substr(0, log)));
  // A log may begin with anything, even a printed message.
  if (is_log(stated) && (has_log || (text.kind && !text.is_at_start()))) {
    return {stated, FileFormat::text};
  }
  if (text.kind && (!has_log || text.is_at_start())) return {text.kind, text.format, text.begin};
  if (const auto kind = kind_by_outline(start, stated)) return {kind};
  if (record != std::string_view::npos) return {FileKind::memory_log, FileFormat::text};
  if (has_log) return {FileKind::out_of_memory_report, FileFormat::text};
  return {.format = has_binary_characters(start.substr(0, 1024)) ? FileFormat::binary : text.format,
          .foreign = foreign_kind(start, text)};
}

/// The error for a file that is not what was `wanted`. `found` is its kind, if that is known.
inline Error another_kind(const InputFile& file, std::optional<FileKind> found,
                          std::string_view wanted) {
  const auto with_article = [](std::string_view name) {
    return (name.starts_with('o') ? "an " : "a ") + std::string(name);
  };
  const std::string is = found ? with_article(name_of(*found)) + ", " : "";
  return file.named(wrong_file("another kind of file: " + is + "not " + with_article(wanted)));
}

/// Recognizes the file's start, and checks it against `options`. Text of no known kind is no error,
/// since it may be a log.
inline Result<Recognition> examine(InputFile& file, const LoadOptions& options,
                                   std::string_view wanted) {
  const std::string_view start = file.peek(identifying_size).substr(0, identifying_size);
  if (const auto& failure = file.failure()) return *failure;
  if (start.empty()) {
    return file.named({.code = ErrorCode::truncated, .cause = "the file is empty"});
  }
  Recognition found = recognize(start, file.name(), options.kind);
  if (found.foreign != nullptr) return file.named(wrong_file(found.foreign));
  if (found.kind && options.kind && found.kind != options.kind) {
    return another_kind(file, found.kind, name_of(*options.kind));
  }
  if (!found.kind) {
    if (!options.kind && found.format == FileFormat::binary) return another_kind(file, {}, wanted);
    found.kind = options.kind;
    found.is_stated = true;
  }
  if (options.format && options.format != found.format) {
    found.format = *options.format;
    found.begin = 0;
  }
  return found;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
