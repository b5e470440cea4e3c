#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tfmem/detail/simd/blocks.hpp"
#include "tfmem/detail/simd/kernel.hpp"

#ifdef TFMEM_X86_KERNELS
namespace tfmem::inline TFMEM_RELEASE::detail {

struct ByteTable {
  char bytes[block_size];
};

template <class ByteFor>
constexpr ByteTable tabulate(ByteFor byte_for) {
  ByteTable table{};
  for (int i = 0; char& byte : table.bytes) byte = static_cast<char>(byte_for(i++));
  return table;
}

/// Converts up to sixteen varints a step, with VBMI2's byte compression.
class Avx512Kernel {
 public:
  static constexpr std::size_t bytes_past_block = 0;
  static constexpr std::size_t values_per_step = 8;
  static constexpr std::size_t values_per_group = 16;

  template <auto loop, class... Arguments>
  TFMEM_AVX512 static auto run(Arguments... arguments) {
    return loop(arguments...);
  }

  TFMEM_AVX512 static char* put_group(const void* values, char* at) {
    static constexpr ByteTable low_halves = tabulate([](int i) { return i % 32 / 4 * 8 + i % 4; });
    static constexpr ByteTable in_front = tabulate([](int i) { return i < 32 ? -1 : 0; });
    const Chars front = load_chars(element_at(values, 0));
    const Chars back = load_chars(element_at(values, 8));
    const auto all_bits = reinterpret_cast<Words>(front | back);
    if (nonzero(reinterpret_cast<Chars>(all_bits / small_value_limit)) == 0) {
      const Chars halves = load_chars(low_halves.bytes);
      const Chars mask = load_chars(in_front.bytes);
      return put<4>((permute(front, halves) & mask) | (permute(back, halves) & ~mask), at);
    }
    if (nonzero(reinterpret_cast<Chars>(all_bits >> 56)) == 0)
      return put<8>(back, put<8>(front, at));
    // A vector holds only four varints of nine or ten bytes, and Intel's processors take far longer
    // over it than over four `pdep`s.
    return put_each<Bmi2Build, values_per_group>(values, at);
  }

  TFMEM_AVX512 static std::uint64_t stops(const char* block) {
    return ~top_bits(load_chars(block));
  }

  TFMEM_AVX512 static void convert(const char* block, std::uint64_t stops, std::size_t count,
                                   void* values) {
    static constexpr ByteTable identity = tabulate([](int i) { return i; });
    const Chars positions = load_chars(identity.bytes);
    const Chars sevens = load_chars(block) & 0x7f;
    const Chars firsts = compress(positions, stops << 1 | 1);
    const Chars lasts = compress(positions, stops);
    const bool any_long = has_run<8>(~stops);
    // Each 64-bit lane takes the bytes of one varint, which `which` picks.
    Chars which = reinterpret_cast<Chars>(reinterpret_cast<Words>(positions) >> 3) & 7;
    for (std::size_t i = 0; i < count; i += values_per_step, which += 8) {
      const Chars at = permute(firsts, which) + (positions & 7);
      const Chars last = permute(lasts, which);
      Words result = gather(pick(sevens, at, last));
      if (any_long) {
        const Words top = pick(sevens, at + 8, last);
        result |= (top & 0x7f) << 56 | top >> 8 << 63;
      }
      std::memcpy(element_at(values, i), &result, sizeof result);
    }
  }

 private:
  using Chars [[gnu::vector_size(64)]] = char;
  using Words [[gnu::vector_size(64)]] = std::uint64_t;

  TFMEM_AVX512 static Chars load_chars(const char* at) {
    Chars chars;
    std::memcpy(&chars, at, sizeof chars);
    return chars;
  }

  TFMEM_AVX512 static std::uint64_t top_bits(Chars chars) {
    return __builtin_ia32_cvtb2mask512(chars);
  }

  TFMEM_AVX512 static std::uint64_t nonzero(Chars chars) {
    constexpr int not_equal = 4;
    return __builtin_ia32_cmpb512_mask(chars, Chars{}, not_equal, UINT64_MAX);
  }

  TFMEM_AVX512 static Chars compress(Chars chars, std::uint64_t keep) {
    return __builtin_ia32_compressqi512_mask(chars, Chars{}, keep);
  }

  TFMEM_AVX512 static Chars permute(Chars chars, Chars positions) {
#ifdef __clang__
    return __builtin_ia32_permvarqi512(chars, positions);
#else
    return __builtin_ia32_permvarqi512_mask(chars, positions, Chars{}, UINT64_MAX);
#endif
  }

  /// For each byte, the eight bits of its lane that start at its offset.
  TFMEM_AVX512 static Chars bit_fields(Chars lanes, Chars offsets) {
#ifdef __clang__
    return __builtin_ia32_vpmultishiftqb512(offsets, lanes);
#else
    return __builtin_ia32_vpmultishiftqb512_mask(offsets, lanes, Chars{}, UINT64_MAX);
#endif
  }

  /// The bytes at the positions `at`, or zero past `last`.
  TFMEM_AVX512 static Words pick(Chars chars, Chars at, Chars last) {
    return reinterpret_cast<Words>(at <= last ? permute(chars, at) : Chars{});
  }

  /// `PortableBuild::gather` in each lane.
  TFMEM_AVX512 static Words gather(Words sevens) {
    using Halves [[gnu::vector_size(64)]] = std::uint32_t;
    const auto pairs = reinterpret_cast<Halves>(select(0x007f'007f'007f'007f, sevens, sevens >> 1));
    const Words quads = select(0x0000'3fff'0000'3fff, reinterpret_cast<Words>(pairs),
                               reinterpret_cast<Words>(pairs >> 2));
    return select(0x0fff'ffff, quads, quads >> 4);
  }

  TFMEM_AVX512 static Words select(std::uint64_t mask, Words if_set, Words otherwise) {
    return ((if_set ^ otherwise) & mask) ^ otherwise;
  }

  /// Writes the value in each lane of `width` bytes, whose varint must fit the lane, and returns
  /// their end.
  template <int width>
  TFMEM_AVX512 static char* put(Chars lanes, char* at) {
    static constexpr ByteTable offsets =
        tabulate([](int i) { return i % width * 7 + i % 8 / width * 32; });
    constexpr std::uint64_t lane_starts = UINT64_MAX / ((1U << width) - 1);
    const Chars groups = bit_fields(lanes, load_chars(offsets.bytes)) & 0x7f;
    // A byte continues if any later byte of its lane is not zero.
    const auto down = [](std::uint64_t bits, int by) {
      return bits >> by & lane_starts * ((1U << (width - by)) - 1);
    };
    std::uint64_t more = down(nonzero(groups), 1);
    more |= down(more, 1);
    more |= down(more, 2);
    if constexpr (width > 4) more |= down(more, 4);
    const std::uint64_t used = more << 1 | lane_starts;
    const Chars packed = compress(groups | (__builtin_ia32_cvtmask2b512(more) & '\x80'), used);
    std::memcpy(at, &packed, sizeof packed);
    return at + std::popcount(used);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
#endif
