#pragma once

// Reading a file that holds one dump, and refusing one that is cut short or joined to another.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/memory/file/message_file.hpp"
#include "tfmem/detail/memory/file/wire_fields.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/messages/memory_dump.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A cut between two fields leaves a valid message, but the bins count the chunks.
inline Result<void> check_whole(const InputFile& file, const MemoryDump& dump) {
  if (dump.chunk.empty() && dump.bin_summary.empty() && !dump.stats) {
    return another_kind(file, {}, "MemoryDump, or one cut short after its name");
  }
  std::int64_t counted = 0;
  for (const BinSummary& bin : dump.bin_summary) add_saturating(counted, bin.total_chunks_in_bin);
  const auto cut_short = [&](const std::string& how) {
    return file.named({.code = ErrorCode::truncated, .cause = "the dump is cut short: it " + how});
  };
  if (std::cmp_less(dump.chunk.size(), counted)) {
    return cut_short("has " + std::to_string(dump.chunk.size()) + " of the " +
                     std::to_string(counted) + " chunks that its bins count");
  }
  if (dump.chunk.empty() && !dump.stats) return cut_short("ends before its chunks");
  return {};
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
  const auto duplicate = [&](const char* cause) {
    return file.named({.code = ErrorCode::duplicate, .cause = cause});
  };
  if (joins_dumps(*content, read)) {
    return duplicate("several dumps are joined in this file; give each one alone");
  }
  if (read && repeats_a_bin(dump)) {
    return duplicate(
        "a bin appears twice, so the file is damaged or several dumps are joined in it");
  }
  if (read) read = check_whole(file, dump);
  if (!read) return std::move(read).error();
  return dump;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
