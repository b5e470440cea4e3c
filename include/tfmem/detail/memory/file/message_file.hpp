#pragma once

// Reading a file that holds one message.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <set>
#include <string_view>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/detail/memory/file/recognize.hpp"
#include "tfmem/detail/memory/file/renew.hpp"
#include "tfmem/detail/memory/totals.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages/memory_dump.hpp"
#include "tfmem/messages/run_metadata.hpp"
#include "tfmem/text.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A whole file in its `InputFile`'s buffer, and its type.
struct FileContent : Recognition {
  std::string_view bytes{};
};

/// Reads a file whose kind must be `first` or `second`.
inline Result<FileContent> read_content(InputFile& file, const LoadOptions& options, FileKind first,
                                        FileKind second, std::string_view wanted) {
  const std::size_t max_bytes = options.limits.max_bytes;
  if (file.size().value_or(0) > max_bytes && *file.size() - file.position() > max_bytes) {
    return file.named(size_limit_error(max_bytes));
  }
  auto found = examine(file, options, wanted);
  if (!found) return std::move(found).error();
  if (found->kind != first && found->kind != second) return another_kind(file, found->kind, wanted);
  const std::string_view bytes = file.peek(max_bytes == unlimited ? unlimited : max_bytes + 1);
  if (file.failure()) return *file.failure();
  if (bytes.size() > max_bytes) return file.named(size_limit_error(max_bytes));
  return FileContent{*found, bytes};
}

/// Whether JSON or text failed at its very end, or in the last word of an open field.
inline bool is_cut(std::string_view text, const Error& error) {
  const bool malformed = error.code == ErrorCode::syntax || error.code == ErrorCode::bad_value ||
                         error.code == ErrorCode::unknown_name;
  if (!malformed || !error.offset || *error.offset > text.size()) return false;
  const std::string_view rest = text.substr(static_cast<std::size_t>(*error.offset));
  return rest.empty() ||
         (!error.path.empty() && rest.find_first_of("}]>\n") == std::string_view::npos);
}

/// Words a parser's error for the file as a whole.
inline Error in_file(const InputFile& file, const FileContent& content, Error error) {
  if (content.format == FileFormat::binary) {
    if (error.code == ErrorCode::truncated) {
      error.cause.clear();
      append_number(error.cause, "the data is cut short: the file has ", content.bytes.size());
      append_text(error.cause, " bytes, too few for the field");
    }
    return file.named(std::move(error));
  }
  if (is_cut(content.bytes.substr(content.begin), error)) {
    error.code = ErrorCode::truncated;
    error.cause.clear();
  }
  const std::string_view before = content.bytes.substr(0, content.begin);
  const std::string_view prefix = before.substr(before.rfind('\n') + 1);
  const bool has_prefix = prefix.find_first_not_of("\xef\xbb\xbf \t") != std::string_view::npos;
  if (has_prefix && error.line == 2 && error.code != ErrorCode::truncated) {
    append_text(error.cause, "; if each line has a prefix, remove it");
  }
  if (error.offset) *error.offset += before.size();
  if (error.line == 1 && has_prefix) error.column += prefix.size();
  for (const char character : before) error.line += error.line != 0 && character == '\n' ? 1U : 0U;
  return file.named(std::move(error));
}

/// Where the message ends, if `error` is only about what was saved on the lines after it, such as
/// a Markdown fence or more of a log.
inline std::optional<std::size_t> end_before_other_text(std::string_view text, const Error& error) {
  if (error.code != ErrorCode::syntax || !error.path.empty() || !error.offset) return std::nullopt;
  const auto stop = static_cast<std::size_t>(*error.offset);
  std::size_t end = text.rfind("\n}", stop);
  end = end != std::string_view::npos ? end + 1 : text.substr(0, stop).rfind('}');
  if (end >= stop) return std::nullopt;
  const std::string_view rest = text.substr(++end);
  const bool on_new_line = rest.find('\n') != std::string_view::npos &&
                           rest.find('\n') == rest.find_first_not_of(" \t\r");
  // A last word with no line break may be the start of a field.
  if (!on_new_line || (stop == text.size() && !rest.ends_with('\n'))) return std::nullopt;
  std::ptrdiff_t depth = 0;
  for (const char character : rest) {
    depth += character == '{' ? 1 : character == '}' ? -1 : 0;
    if (depth < 0) return std::nullopt;
  }
  if (depth != 0 || TextOutline(rest).kind || rest.find("chunk {") != std::string_view::npos) {
    return std::nullopt;
  }
  return end;
}

/// Passes graph sections, and fields that a newer TensorFlow has added.
inline Result<void> parse_textual(FileFormat format, std::string_view text,
                                  const MessageDescriptor& type, void* message,
                                  const Limits& limits) {
  const Parse parse = format == FileFormat::json ? &parse_json<false> : &TextParser::parse<false>;
  return parse(text, type, message, {.ignore_unknown_fields = true, .limits = limits});
}

/// `message` is blank.
template <class T>
Result<void> parse_content(const InputFile& file, const FileContent& content, T& message,
                           const Limits& limits) {
  const std::string_view bytes = content.bytes.substr(content.begin);
  Result<void> parsed =
      content.format == FileFormat::binary
          ? decode_unaliased(bytes, message, limits)
          : parse_textual(content.format, bytes, descriptor_of<T>, &message, limits);
  if (parsed) return parsed;
  const auto end = end_before_other_text(bytes, parsed.error());
  if (end && parse_textual(content.format, bytes.substr(0, *end), descriptor_of<T>, &renew(message),
                           limits)) {
    return {};
  }
  return in_file(file, content, std::move(parsed).error());
}

inline bool has_measurements(const StepStats& trace) {
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      if (node.all_start_micros != 0 || !node.memory.empty()) return true;
    }
  }
  return false;
}

inline Result<StepStats> read_trace(InputFile& file, const LoadOptions& options) {
  auto content = read_content(file, options, FileKind::run_metadata, FileKind::step_stats,
                              "RunMetadata or StepStats");
  if (!content) return std::move(content).error();
  RunMetadata run;
  Result<void> parsed =
      content->kind == FileKind::run_metadata
          ? parse_content(file, *content, run, options.limits)
          : parse_content(file, *content, run.step_stats.emplace(), options.limits);
  if (!parsed) return std::move(parsed).error();
  if (!run.step_stats) run.step_stats.emplace();
  // A stated kind is taken on trust, and nearly anything parses as a message of unknown fields.
  if (content->is_stated && !has_measurements(*run.step_stats)) {
    return another_kind(file, {}, name_of(*content->kind));
  }
  return std::move(*run.step_stats);
}

/// A cut between two fields leaves a valid message, but the bins count the chunks.
inline Result<void> check_whole(const InputFile& file, const MemoryDump& dump) {
  if (dump.chunk.empty() && dump.bin_summary.empty() && !dump.stats) {
    return another_kind(file, {}, "MemoryDump, or one cut short after its name");
  }
  std::int64_t counted = 0;
  for (const BinSummary& bin : dump.bin_summary) add_saturating(counted, bin.total_chunks_in_bin);
  Error cut = file.named({.code = ErrorCode::truncated, .cause = "the dump is cut short: it "});
  if (std::cmp_less(dump.chunk.size(), counted)) {
    append_number(cut.cause, "has ", dump.chunk.size());
    append_number(cut.cause, " of the ", static_cast<std::uint64_t>(counted));
    append_text(cut.cause, " chunks that its bins count");
  } else if (dump.chunk.empty() && !dump.stats) {
    append_text(cut.cause, "ends before its chunks");
  } else {
    return {};
  }
  return cut;
}

/// Dumps that are joined end to end, as by `cat`, would decode as one: with the chunks of all, and
/// the counters of the last. In JSON and text they do not parse.
inline bool joins_dumps(const FileContent& content, const Result<void>& parsed) {
  if (content.format != FileFormat::binary) {
    if (parsed) return false;
    const Error& error = parsed.error();
    if (error.code == ErrorCode::duplicate) return error.path == "allocator_name";
    if (!error.path.empty() || !error.offset) return false;
    const std::string_view rest = content.bytes.substr(static_cast<std::size_t>(*error.offset));
    return TextOutline(rest).kind == FileKind::memory_dump;
  }
  constexpr std::uint32_t name_field = 1;
  constexpr std::uint32_t stats_field = 5;
  int names = 0;
  int stats = 0;
  for (WireFields fields(content.bytes); fields.next();) {
    if (fields.is(name_field) && ++names > 1) return true;
    if (fields.is(stats_field) && ++stats > 1) return true;
  }
  return false;
}

/// This shows joined dumps even after a program has parsed and saved them as one.
inline bool repeats_a_bin(const MemoryDump& dump) {
  std::set<std::int32_t> bins;
  return !std::ranges::all_of(dump.bin_summary,
                              [&](const BinSummary& bin) { return bins.insert(bin.bin).second; });
}

inline Result<MemoryDump> read_dump(InputFile& file, const LoadOptions& options) {
  constexpr FileKind kind = FileKind::memory_dump;
  auto content = read_content(file, options, kind, kind, name_of(kind));
  if (!content) return std::move(content).error();
  MemoryDump dump;
  Result<void> read = parse_content(file, *content, dump, options.limits);
  if (joins_dumps(*content, read) || (read && repeats_a_bin(dump))) {
    return file.named({.code = ErrorCode::duplicate,
                       .cause = "several dumps are joined in this file; give each one alone"});
  }
  if (read) read = check_whole(file, dump);
  if (!read) return std::move(read).error();
  return dump;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
