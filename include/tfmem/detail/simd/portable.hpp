#pragma once

// The kernel for packed varints that runs anywhere.

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/simd/blocks.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct PortableKernel {
  /// A varint may start at the last byte of a block, and all of its ten bytes are loaded.
  static constexpr std::size_t bytes_past_block = max_varint_size - 1;
  static constexpr std::size_t values_per_step = 2;
  static constexpr std::size_t values_per_group = 4;

  template <auto loop, class... Arguments>
  static auto run(Arguments... arguments) {
    return loop(arguments...);
  }

  TFMEM_INLINE static char* put_group(const void* values, char* at) {
    const std::uint64_t group[] = {get_element(values, 0), get_element(values, 1),
                                   get_element(values, 2), get_element(values, 3)};
    if ((group[0] | group[1] | group[2] | group[3]) >= small_value_limit)
      return put_each<PortableBuild, values_per_group>(values, at);
    return put_small_pair(group[2], group[3], put_small_pair(group[0], group[1], at));
  }

  TFMEM_INLINE static char* put_small_pair(std::uint64_t first, std::uint64_t second, char* at) {
    const auto put = [&at](std::uint64_t value, std::uint64_t sevens) {
      const std::size_t zeros = leading_zeros(value | 1);
      store(at, static_cast<std::uint32_t>(sevens | varint_shapes.continuation_bits[zeros]));
      at += varint_shapes.size[zeros];
    };
    const std::uint64_t both = PortableBuild::scatter_halves(first | second << 32);
    put(first, both);
    put(second, both >> 32);
    return at;
  }

  TFMEM_INLINE static std::uint64_t stops(const char* block) {
    std::uint64_t more = 0;
    for (std::size_t word = 0; word < block_size; word += 8) {
      // The multiplication lines up the eight top bits in the highest byte.
      more |= ((load<std::uint64_t>(block + word) & high_bits) * 0x0002'0408'1020'4081 >> 56)
              << word;
    }
    return ~more;
  }

  TFMEM_INLINE static void convert(const char* block, std::uint64_t stops, std::size_t count,
                                   void* values) {
    Starts starts(block, stops);
    if (has_run<4>(~stops)) {
      for (std::size_t i = 0; i < count; ++i) {
        const char* const at = starts.next();
        const auto word = load<std::uint64_t>(at);
        const std::uint64_t is_long = (word & high_bits) == high_bits ? UINT64_MAX : 0;
        set_element(values, i,
                    PortableBuild::gather(first_varint_of(word)) |
                        (varint_top_bits(load<std::uint16_t>(at + 8)) & is_long));
      }
      return;
    }
    // Two values of at most four bytes share one word. The first has an end, so the subtraction
    // borrows nothing from the second.
    for (std::size_t i = 0; i < count; i += 2) {
      const std::uint64_t first = load<std::uint32_t>(starts.next());
      const std::uint64_t pair = first | std::uint64_t{load<std::uint32_t>(starts.next())} << 32;
      const std::uint64_t ends = ~pair & high_bits;
      const std::uint64_t both = PortableBuild::gather_halves(pair & (ends - 0x1'0000'0001));
      set_element(values, i, both & UINT32_MAX);
      set_element(values, i + 1, both >> 32);
    }
  }
};

/// Counting needs no mask, which is slow to make without vectors.
template <>
TFMEM_INLINE std::size_t count_blocks<PortableKernel>(const char* bytes, std::size_t size) {
  std::size_t found = 0;
  for (; size >= 2 * block_size; bytes += 2 * block_size, size -= 2 * block_size) {
    // Each byte of `sums` counts its own column, and the multiplication adds them up.
    std::uint64_t sums = 0;
    for (std::size_t at = 0; at < 2 * block_size; at += 8)
      sums += ~load<std::uint64_t>(bytes + at) >> 7 & low_bits;
    found += static_cast<std::size_t>(sums * low_bits >> 56);
  }
  return found + count_words(bytes, size);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
