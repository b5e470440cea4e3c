#pragma once

// Files that hold one message, in binary, JSON or text.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/identify.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages/memory_dump.hpp"
#include "tfmem/messages/run_metadata.hpp"
#include "tfmem/text.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

/// The file's type, whose kind must be `first` or `second`.
inline Result<FileType> expect_type(InputFile& file, const LoadOptions& options, FileKind first,
                                    FileKind second, std::string_view wanted) {
  auto type = type_of(file, options, wanted);
  if (!type) return std::move(type).error();
  if (!*type) return file.named(another_kind("", wanted));
  const FileKind kind = (*type)->kind;
  if (kind != first && kind != second) return file.named(another_kind(kind, wanted));
  return **type;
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

/// Passes graph sections, and fields that a newer TensorFlow has added.
template <class T>
Result<T> parse_as(FileFormat format, std::string_view bytes, const Limits& limits) {
  if (format == FileFormat::binary) return decode<T>(bytes, limits);
  const ParseOptions options{.ignore_unknown_fields = true, .limits = limits};
  return format == FileFormat::json ? from_json<T>(bytes, options) : from_text<T>(bytes, options);
}

template <class T>
Result<T> parse_file(InputFile& file, FileFormat format, const Limits& limits) {
  const std::string_view bytes =
      file.peek(limits.max_bytes == unlimited ? unlimited : limits.max_bytes + 1);
  if (file.failure()) return *file.failure();
  if (bytes.size() > limits.max_bytes) return file.named(size_limit_error(limits.max_bytes));
  Result<T> message = parse_as<T>(format, bytes, limits);
  if (message) return message;
  Error& error = message.error();
  if (is_cut(bytes, error)) {
    error.code = ErrorCode::truncated;
    error.cause.clear();
  }
  if (error.code == ErrorCode::truncated && format == FileFormat::binary) {
    append_number(error.cause, "the data is cut short: the file has ", bytes.size());
    append_text(error.cause, " bytes, too few for the field");
  }
  return file.named(std::move(error));
}

/// A stated kind is taken on trust, and nearly anything parses as a message of unknown fields.
inline bool only_stated(InputFile& file, const LoadOptions& options) {
  const std::string_view start = file.peek(identifying_size).substr(0, identifying_size);
  return options.kind && !recognize(start, options);
}

inline bool has_measurements(const StepStats& trace) {
  for (const DeviceStepStats& device : trace.dev_stats) {
    for (const NodeExecStats& node : device.node_stats) {
      if (node.all_start_micros != 0 || !node.memory.empty()) return true;
    }
  }
  return false;
}

/// A cut between two fields leaves a valid message. TensorFlow writes the bins first, which count
/// the chunks, and `stats` last.
inline bool is_cut(const MemoryDump& dump) {
  std::uint64_t counted = 0;
  for (const BinSummary& bin : dump.bin_summary) {
    counted += static_cast<std::uint64_t>(bin.total_chunks_in_bin);
  }
  return !dump.stats && (dump.chunk.empty() || dump.chunk.size() < counted);
}

}  // namespace detail

/// Reads a `RunMetadata` or a `StepStats`. A `RunMetadata` with no trace gives an empty one.
inline Result<StepStats> load_step_stats(InputFile file, const LoadOptions& options = {}) {
  const auto type = detail::expect_type(file, options, FileKind::run_metadata, FileKind::step_stats,
                                        "RunMetadata or StepStats");
  if (!type) return type.error();
  Result<StepStats> trace;
  if (type->kind == FileKind::step_stats) {
    trace = detail::parse_file<StepStats>(file, type->format, options.limits);
  } else if (auto run = detail::parse_file<RunMetadata>(file, type->format, options.limits); !run) {
    trace = std::move(run).error();
  } else if (run->step_stats) {
    trace = std::move(*run->step_stats);
  }
  if (trace && !detail::has_measurements(*trace) && detail::only_stated(file, options)) {
    return file.named(detail::another_kind("", name_of(type->kind)));
  }
  return trace;
}

/// Reads a `MemoryDump`.
inline Result<MemoryDump> load_memory_dump(InputFile file, const LoadOptions& options = {}) {
  constexpr FileKind kind = FileKind::memory_dump;
  const auto type = detail::expect_type(file, options, kind, kind, name_of(kind));
  if (!type) return type.error();
  auto dump = detail::parse_file<MemoryDump>(file, type->format, options.limits);
  if (!dump) return dump;
  if (dump->chunk.empty() && dump->bin_summary.empty() && !dump->stats) {
    return file.named(detail::another_kind("", "MemoryDump, or one cut short after its name"));
  }
  if (detail::is_cut(*dump)) {
    return file.named({.code = ErrorCode::truncated,
                       .cause = "the dump is cut short: it ends before its last chunk"});
  }
  return dump;
}

}  // namespace tfmem::inline TFMEM_RELEASE
