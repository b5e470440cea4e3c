#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/utf8.hpp"
#include "tfmem/files/binary_outline.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/files/log_marker.hpp"
#include "tfmem/files/tfrecord.hpp"
#include "tfmem/files/top_level_names.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

/// How much of a file is looked at to tell its type.
inline constexpr std::size_t identifying_size = std::size_t{1} << 20;

inline bool is_event_file(std::string_view start) {
  const std::string_view data =
      start.size() > tfrecord_header_size ? start.substr(tfrecord_header_size, 32) : "";
  if (!starts_with_tfrecord(start)) {
    return data.starts_with('\x09') && data.find(
                                           "\x1a\x0d"
                                           "brain.Event:") != std::string_view::npos;
  }
  // Data sets have the same framing, but their records begin with a field that no event has.
  constexpr std::string_view event_tags = "\x09\x10\x1a\x22\x2a\x42";
  return data.empty() || event_tags.find(data.front()) != std::string_view::npos;
}

inline std::optional<FileKind> kind_by_names(TopLevelNames fields) {
  bool names_allocator = false;
  bool has_pool = false;
  while (fields.next()) {
    const auto is_section = [&fields](auto... names) {
      return fields.is_section() && ((fields.name() == names) || ...);
    };
    if (is_section("stepstats", "costgraph", "partitiongraphs", "functiongraphs",
                   "sessionmetadata")) {
      return FileKind::run_metadata;
    }
    if (is_section("devstats")) return FileKind::step_stats;
    // Any of these three alone is a common name.
    names_allocator = names_allocator || fields.name() == "allocatorname";
    has_pool = has_pool || is_section("chunk", "stats");
    if (is_section("binsummary") || (names_allocator && has_pool)) return FileKind::memory_dump;
  }
  return std::nullopt;
}

/// `preferred` wins if it fits at all.
inline std::optional<FileKind> kind_by_outline(std::string_view start,
                                               std::optional<FileKind> preferred) {
  const bool could_be_text = !has_binary_characters(start) && is_utf8(start);
  std::optional<FileKind> best;
  int best_score = 0;
  for (const auto& [kind, fields] :
       {std::pair<FileKind, Outline>{FileKind::run_metadata, outline::run_metadata},
        {FileKind::step_stats, outline::step_stats},
        {FileKind::memory_dump, outline::memory_dump}}) {
    const OutlineMatch match(start, fields);
    // A line break is also the tag of field 1, so text can pass for a name and unknown fields.
    if (could_be_text &&
        (kind == FileKind::memory_dump || match.met_unknown_fields() || match.score() < 2)) {
      continue;
    }
    if (kind == preferred && match.score() > 0) return kind;
    if (match.score() > best_score) {
      best = kind;
      best_score = match.score();
    }
  }
  return best;
}

/// The JSON of a run that was not traced.
inline bool is_empty_object(std::string_view start) {
  const std::size_t open = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return open != std::string_view::npos && start.substr(open, 2) == "{}" &&
         start.find_first_not_of(" \t\r\n", open + 2) == std::string_view::npos;
}

inline std::optional<FileType> recognize(std::string_view start, const LoadOptions& options) {
  const TopLevelNames names(start);
  if (is_event_file(start)) return FileType{FileKind::event_file, FileFormat::binary};
  const bool has_records = find_log_marker(start) != std::string_view::npos;
  // A log may begin with anything, even a printed message.
  if (has_records && options.kind == FileKind::memory_log)
    return FileType{FileKind::memory_log, FileFormat::text};
  if (is_empty_object(start))
    return FileType{
        options.kind == FileKind::step_stats ? FileKind::step_stats : FileKind::run_metadata,
        FileFormat::json};
  if (const auto kind = kind_by_names(names)) return FileType{*kind, names.format()};
  if (const auto kind = kind_by_outline(start, options.kind)) {
    return FileType{*kind, FileFormat::binary};
  }
  if (has_records) return FileType{FileKind::memory_log, FileFormat::text};
  return std::nullopt;
}

inline Error wrong_file(std::string cause) {
  return {.code = ErrorCode::wrong_type, .cause = std::move(cause)};
}

inline Error another_kind(std::string_view found, std::string_view wanted) {
  return wrong_file(
      std::string("another kind of file: ").append(found).append("not a ").append(wanted));
}

inline Error another_kind(FileKind found, std::string_view wanted) {
  return another_kind(std::string("a ").append(name_of(found)).append(", "), wanted);
}

/// The file's type as far as its start and `options` tell; nothing for text that says neither.
inline Result<std::optional<FileType>> type_of(InputFile& file, const LoadOptions& options,
                                               std::string_view wanted) {
  const std::string_view start = file.peek(identifying_size).substr(0, identifying_size);
  if (file.failure()) return *file.failure();
  if (start.empty())
    return file.named({.code = ErrorCode::truncated, .cause = "the file is empty"});
  if (start.starts_with("\x1f\x8b\x08")) {
    return file.named(wrong_file("the file is compressed with gzip; unpack it first"));
  }
  if (start.starts_with("\xff\xfe") || start.starts_with("\xfe\xff")) {
    return file.named(wrong_file("the file is in UTF-16; save it as UTF-8"));
  }

  std::optional<FileType> type = recognize(start, options);
  if (type && options.kind && type->kind != *options.kind) {
    return file.named(another_kind(type->kind, name_of(*options.kind)));
  }
  if (!type) {
    const bool binary = has_binary_characters(start.substr(0, 1024));
    if (options.kind)
      type = FileType{*options.kind, binary ? FileFormat::binary : TopLevelNames(start).format()};
    if (!type && binary) return file.named(another_kind("", wanted));
  }
  if (type && options.format) type->format = *options.format;
  return type;
}

}  // namespace detail

/// Tells a file's type from its first MiB, and leaves `file` where it was, to be handed to a loader
/// or reader. Text that is no message counts as a `memory_log`, whose records may begin anywhere.
inline Result<FileType> identify(InputFile& file, const LoadOptions& options = {}) {
  auto type = detail::type_of(file, options, "TensorFlow trace, memory dump, log or event file");
  if (!type) return std::move(type).error();
  return type->value_or(FileType{FileKind::memory_log, FileFormat::text});
}

}  // namespace tfmem::inline TFMEM_RELEASE
