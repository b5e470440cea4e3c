#pragma once

#include "tfmem/wire/kernel.hpp"

#ifdef TFMEM_X86_KERNELS
#include <immintrin.h>

#include <bit>
#include <cstddef>
#include <cstdint>

#include "tfmem/wire/packed_portable.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Decodes four varints a step, one in each 64-bit lane.
class Avx2Kernel {
 public:
  TFMEM_AVX2 static std::size_t count(const char* bytes, std::size_t size) {
    std::size_t found = 0;
    std::size_t at = 0;
    for (; size - at >= block_size; at += block_size) {
      found += static_cast<std::size_t>(std::popcount(stops(bytes + at)));
    }
    return found + PortableKernel::count(bytes + at, size - at);
  }

  TFMEM_AVX2 static Progress decode(const char* bytes, std::size_t size, void* values,
                                    std::size_t room) {
    return decode_blocks<Avx2Kernel>(bytes, size, values, room);
  }

  TFMEM_AVX2 static Progress encode(const void* values, std::size_t count, char* bytes,
                                    std::size_t room) {
    return encode_words<Bmi2Bits>(values, count, bytes, room);
  }

  TFMEM_AVX2 static std::uint64_t stops(const char* block) {
    const auto* const halves = reinterpret_cast<const __m256i*>(block);
    const auto low = static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_loadu_si256(halves)));
    const auto high =
        static_cast<std::uint32_t>(_mm256_movemask_epi8(_mm256_loadu_si256(halves + 1)));
    return ~(low | std::uint64_t{high} << 32);
  }

  TFMEM_AVX2 static void convert(const char* block, std::uint64_t stops, std::size_t count,
                                 void* values) {
    const bool any_long = has_run<8>(~stops);
    std::uint64_t starts = stops << 1 | 1;
    for (std::size_t i = 0; i < count; i += 4) {
      const __m128i first = load_next(block, starts);
      const __m128i second = load_next(block, starts);
      const __m256i even = _mm256_set_m128i(load_next(block, starts), first);
      const __m256i odd = _mm256_set_m128i(load_next(block, starts), second);
      const __m256i words = _mm256_unpacklo_epi64(even, odd);
      const __m256i ends = _mm256_andnot_si256(words, _mm256_set1_epi8(-0x80));
      // Subtracting one sets every bit below the first end, and clears that end's own bit.
      const __m256i inside = _mm256_sub_epi64(ends, _mm256_set1_epi64x(1));
      __m256i result = gather(_mm256_and_si256(words, inside));
      if (any_long) {
        const __m256i top = _mm256_unpackhi_epi64(even, odd);
        const __m256i keep = _mm256_or_si256(_mm256_srli_epi64(top, 1), _mm256_set1_epi8(0x7f));
        const __m256i top_bits = _mm256_slli_epi64(_mm256_and_si256(top, keep), 56);
        const __m256i is_long = _mm256_cmpeq_epi64(ends, _mm256_setzero_si256());
        result = _mm256_or_si256(result, _mm256_and_si256(top_bits, is_long));
      }
      _mm256_storeu_si256(reinterpret_cast<__m256i*>(element_at(values, i)), result);
    }
  }

 private:
  TFMEM_AVX2 static __m128i load_next(const char* block, std::uint64_t& starts) {
    const char* const at = block + _tzcnt_u64(starts);
    starts = _blsr_u64(starts);
    return _mm_loadu_si128(reinterpret_cast<const __m128i*>(at));
  }

  /// `PortableBits::gather` in each lane.
  TFMEM_AVX2 static __m256i gather(__m256i words) {
    const __m256i sevens = _mm256_and_si256(words, _mm256_set1_epi8(0x7f));
    const __m256i fourteens = _mm256_maddubs_epi16(_mm256_set1_epi16(INT16_MIN + 1), sevens);
    const __m256i halves = _mm256_madd_epi16(fourteens, _mm256_set1_epi32(0x4000'0001));
    const __m256i low = _mm256_blend_epi32(halves, _mm256_setzero_si256(), 0xaa);
    return _mm256_or_si256(low, _mm256_srli_epi64(_mm256_xor_si256(halves, low), 4));
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
#endif
