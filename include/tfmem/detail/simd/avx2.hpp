#pragma once

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tfmem/detail/simd/blocks.hpp"
#include "tfmem/detail/simd/kernel.hpp"

#ifdef TFMEM_X86_KERNELS
namespace tfmem::inline TFMEM_RELEASE::detail {

/// Decodes four varints a step, and encodes eight small values a step.
class Avx2Kernel {
 public:
  /// A varint may start at the last byte of a block, and two words are loaded from there.
  static constexpr std::size_t bytes_past_block = 2 * sizeof(std::uint64_t) - 1;
  static constexpr std::size_t values_per_step = 4;
  static constexpr std::size_t values_per_group = 8;

  template <auto loop, class... Arguments>
  TFMEM_AVX2 static auto run(Arguments... arguments) {
    return loop(arguments...);
  }

  TFMEM_AVX2 static char* put_group(const void* values, char* at) {
    Words front;
    Words back;
    std::memcpy(&front, values, sizeof front);
    std::memcpy(&back, element_at(values, 4), sizeof back);
    if (__builtin_ia32_pmovmskb256(
            reinterpret_cast<Chars>((front | back) / small_value_limit == 0)) != -1) {
      return put_each<Bmi2Build, values_per_group>(values, at);
    }
    // Each word gets two neighbouring values, whose varints `pext` then closes up. The shuffle
    // leaves the middle words swapped.
    auto sevens = reinterpret_cast<Halves>(__builtin_ia32_shufps256(
        reinterpret_cast<Floats>(front), reinterpret_cast<Floats>(back), 0x88));
    sevens += (sevens & 0x0fff'c000) * 3;
    sevens += sevens & 0x3f80'3f80;
    const auto more = reinterpret_cast<Halves>(
        reinterpret_cast<Chars>(sevens >> 8 | sevens >> 16 | sevens >> 24) > 0);
    const auto bytes = reinterpret_cast<Words>(sevens | (more & 0x8080'8080));
    const auto used = reinterpret_cast<Words>(more << 8 | 0xff);
    at = put_pair(bytes[2], used[2], put_pair(bytes[0], used[0], at));
    return put_pair(bytes[3], used[3], put_pair(bytes[1], used[1], at));
  }

  TFMEM_AVX2 static std::uint64_t stops(const char* block) {
    return ~(top_bits(block) | top_bits(block + 32) << 32);
  }

  TFMEM_AVX2 static void convert(const char* block, std::uint64_t stops, std::size_t count,
                                 void* values) {
    const bool any_long = has_run<8>(~stops);
    Starts starts(block, stops);
    for (std::size_t i = 0; i < count; i += values_per_step) {
      const char* const at[] = {starts.next(), starts.next(), starts.next(), starts.next()};
      const Words words = load_each(at, 0);
      const Words ends = ~words & high_bits;
      // Subtracting one sets every bit below the first end.
      Words result = gather(words & (ends - 1) & ~high_bits);
      if (any_long) {
        const Words top = load_each(at, 8);
        result |= (top & (top >> 1 | 0x7f)) << 56 & reinterpret_cast<Words>(ends == 0);
      }
      std::memcpy(element_at(values, i), &result, sizeof result);
    }
  }

 private:
  using Chars [[gnu::vector_size(32)]] = char;
  using Shorts [[gnu::vector_size(32)]] = short;
  using Halves [[gnu::vector_size(32)]] = std::uint32_t;
  using Floats [[gnu::vector_size(32)]] = float;
  using Words [[gnu::vector_size(32)]] = std::uint64_t;

  TFMEM_AVX2 static std::uint64_t top_bits(const char* at) {
    Chars chars;
    std::memcpy(&chars, at, sizeof chars);
    return static_cast<std::uint32_t>(__builtin_ia32_pmovmskb256(chars));
  }

  TFMEM_AVX2 static char* put_pair(std::uint64_t bytes, std::uint64_t used, char* at) {
    store<std::uint64_t>(at, __builtin_ia32_pext_di(bytes, used));
    return at + static_cast<unsigned>(std::popcount(used)) / 8;
  }

  TFMEM_AVX2 static Words load_each(const char* const (&at)[4], std::size_t offset) {
    return Words{load<std::uint64_t>(at[0] + offset), load<std::uint64_t>(at[1] + offset),
                 load<std::uint64_t>(at[2] + offset), load<std::uint64_t>(at[3] + offset)};
  }

  /// `PortableBuild::gather` in each lane, with a multiply-add for each of its first two steps.
  TFMEM_AVX2 static Words gather(Words sevens) {
    const auto byte_weights = reinterpret_cast<Chars>(Words{} + 0x8001'8001'8001'8001);
    const auto short_weights = reinterpret_cast<Shorts>(Words{} + 0x4000'0001'4000'0001);
    const auto halves = reinterpret_cast<Words>(__builtin_ia32_pmaddwd256(
        __builtin_ia32_pmaddubsw256(byte_weights, reinterpret_cast<Chars>(sevens)), short_weights));
    return (halves & 0x0fff'ffff) | halves >> 32 << 28;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
#endif
