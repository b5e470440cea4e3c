#pragma once

// What can be wrong with one allocator's records in a log, and when that leaves its figures
// unknown.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/memory/answers.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// An allocator's frees, by what they named.
struct FreeCounts {
  /// A buffer that the log had shown.
  std::uint64_t matched = 0;
  /// Some other buffer.
  std::uint64_t unmatched = 0;
  std::uint64_t without_id = 0;

  [[nodiscard]] std::uint64_t total() const { return matched + unmatched + without_id; }

  FreeCounts& operator+=(const FreeCounts& more) {
    matched += more.matched;
    unmatched += more.unmatched;
    without_id += more.without_id;
    return *this;
  }
};

/// A record that one run of one process cannot have written after the records before it.
struct IdClash {
  static constexpr std::string_view same_id_or_address =
      "two live buffers have the same allocation id or address, so several processes wrote this "
      "log; split it by process. The first clash is";
  static constexpr std::string_view ids_begin_anew =
      "the ids begin anew while buffers are live, so several runs or processes wrote this log; "
      "split it. The second begins";

  /// It ends in mid-sentence, since `Error::message` appends "at line" and the number.
  std::string_view reason;
  std::int64_t line = 0;
};

/// The lines between which a buffer was freed without a record: that of its allocation, and that on
/// which another buffer got its address.
struct MissingFree {
  std::int64_t allocated = 0;
  std::int64_t reused = 0;
};

struct LogFaults {
  FreeCounts frees;
  std::optional<IdClash> first_clash;
  std::vector<MissingFree> missing_frees;

  /// Why a peak on this line cannot be trusted, if it cannot.
  [[nodiscard]] std::optional<Error> against_peak(std::int64_t line) const {
    if (frees.without_id != 0) {
      return no_answer(std::to_string(frees.without_id) + " of its " +
                       std::to_string(frees.total()) + " frees have no allocation id");
    }
    if (first_clash) return at_line(first_clash->reason, first_clash->line);
    for (const MissingFree& missing : missing_frees) {
      if (line < missing.allocated || line >= missing.reused) continue;
      return at_line(
          "a free is missing near the peak, or several processes wrote this log and it must be "
          "split: an address in use is given out again",
          missing.reused);
    }
    return std::nullopt;
  }

 private:
  static Error at_line(std::string_view reason, std::int64_t line) {
    Error error = no_answer(reason);
    error.line = static_cast<std::size_t>(line);
    return error;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
