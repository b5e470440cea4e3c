#pragma once

// Reading a packed run of a few short varints, with no branch on their number or their sizes. A
// loop would mispredict its end, which takes longer than reading four.

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The first two varints in a word.
struct VarintPair {
  std::uint64_t first;
  std::uint64_t second;
  /// The bits that the first varint takes, and that both take. 65 stands for more than the word.
  int first_bits;
  int both_bits;
};

template <class Build>
TFMEM_INLINE VarintPair pair_in(std::uint64_t word) {
  const std::uint64_t stops = ~word & high_bits;
  const std::uint64_t later_stops = stops & (stops - 1);
  const int first_bits = std::countr_zero(stops) + 1;
  const std::uint64_t both = word & (later_stops ^ (later_stops - 1));
  return {Build::gather(word & (stops ^ (stops - 1))), Build::gather(both >> (first_bits & 63)),
          first_bits, std::countr_zero(later_stops) + 1};
}

struct FewVarints {
  static constexpr std::size_t most = 4;

  /// If the run has fewer than four values, the rest of these are garbage.
  std::array<std::uint64_t, most> values;
  /// The index of each value. The last index repeats, so a run of two has {0, 1, 1, 1}.
  std::array<std::size_t, most> indexes;
};

/// 1 or 0, as arithmetic. GCC turns a comparison into a branch here.
TFMEM_INLINE std::size_t one_if_negative(int number) { return static_cast<unsigned>(number) >> 31; }

/// Reads a run of one to four varints. The first two must fit in eight bytes, and so must the next
/// two, where a missing one counts as a byte. It also fails if fewer than eight bytes of `buffer`,
/// which holds the run, come before the run's end.
template <class Build>
TFMEM_INLINE bool read_few(std::string_view run, const char* buffer, FewVarints& few) {
  const char* const end = run.data() + run.size();
  if (run.empty() || run.size() > 16 || end - buffer < 8 || byte_at(end - 1) >= 0x80) return false;
  // The shifts bring in zeros after the run, and each of those reads as a varint.
  const int size = static_cast<int>(run.size());
  const int loaded = size > 8 ? size : 8;
  const VarintPair front = pair_in<Build>(load<std::uint64_t>(end - loaded) >> 8 * (loaded - size));
  const int bits_left = 8 * size - front.both_bits;
  const VarintPair back = pair_in<Build>(load<std::uint64_t>(end - 8) >> (-bits_left & 63));

  const std::size_t second = one_if_negative(~bits_left);
  const std::size_t third = second + one_if_negative(-bits_left);
  const std::size_t fourth = third + one_if_negative(back.first_bits - bits_left);
  few = {{front.first, front.second, back.first, back.second}, {0, second, third, fourth}};
  const int back_bits = ((back.both_bits - 1) & 63) + 1;  // 65 becomes 1, which is too few.
  return front.both_bits <= 64 && back_bits >= bits_left;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
