#pragma once

#include "tfmem/wire/kernel.hpp"

#ifdef TFMEM_X86_KERNELS
#include <immintrin.h>

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>

#include "tfmem/wire/packed_portable.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Converts eight varints a step. Masked loads and stores take it to the very end of a run.
///
/// Operations on all lanes are written in their zero-masking form, since GCC 12 warns about the
/// undefined source of the plain one.
class Avx512Kernel {
 public:
  TFMEM_AVX512 static std::size_t count(const char* bytes, std::size_t size) {
    std::size_t continuations = 0;
    for (std::size_t at = 0; at < size; at += block_size) {
      continuations += bits_in(_mm512_movepi8_mask(load_block(bytes + at, size - at)));
    }
    return size - continuations;
  }

  TFMEM_AVX512 static Progress decode(const char* bytes, std::size_t size, void* values,
                                      std::size_t room) {
    const __m512i positions = table<[](int i) { return i; }>();
    Progress done;
    while (done.bytes < size) {
      const __m512i block = load_block(bytes + done.bytes, size - done.bytes);
      const std::uint64_t more = _mm512_movepi8_mask(block);
      const std::uint64_t stops = ~more & first_bits(size - done.bytes);
      const std::size_t count = bits_in(stops);
      if (count == 0 || count > room - done.values || has_run<max_varint_size>(more)) break;

      const __m512i sevens = _mm512_and_si512(block, _mm512_set1_epi8(0x7f));
      const __m512i firsts = _mm512_maskz_compress_epi8(stops << 1 | 1, positions);
      const __m512i lasts = _mm512_maskz_compress_epi8(stops, positions);
      __m512i which = table<[](int i) { return i / 8; }>();
      for (std::size_t i = 0; i < count; i += 8) {
        const __m512i eight = gather(sevens, permute(firsts, which), permute(lasts, which));
        _mm512_mask_storeu_epi64(element_at(values, done.values + i),
                                 static_cast<__mmask8>(first_bits(count - i)), eight);
        which = _mm512_add_epi8(which, _mm512_set1_epi8(8));
      }
      done.bytes += block_size - leading_zeros(stops);
      done.values += count;
    }
    return done;
  }

  TFMEM_AVX512 static Progress encode(const void* values, std::size_t count, char* bytes,
                                      std::size_t room) {
    Progress done;
    for (; count - done.values >= 8 && room - done.bytes >= 2 * block_size; done.values += 8) {
      const __m512i eight = _mm512_loadu_si512(element_at(values, done.values));
      if (_mm512_cmpge_epu64_mask(eight, _mm512_set1_epi64(std::int64_t{1} << 56)) == 0) {
        done.bytes += put<8>(eight, bytes + done.bytes);
      } else {
        const __m512i front = table<[](int i) { return i / 16 * 8 + i % 8; }>();
        const __m512i back = table<[](int i) { return i / 16 * 8 + i % 8 + 32; }>();
        done.bytes += put<16>(permute(eight, front), bytes + done.bytes);
        done.bytes += put<16>(permute(eight, back), bytes + done.bytes);
      }
    }
    return done;
  }

 private:
  static constexpr __mmask64 all_bytes = UINT64_MAX;
  static constexpr __mmask8 all_words = UINT8_MAX;

  template <auto byte_for>
  TFMEM_AVX512 static __m512i table() {
    static constexpr auto bytes = [] {
      std::array<char, block_size> filled{};
      for (std::size_t i = 0; i < block_size; ++i) {
        filled[i] = static_cast<char>(byte_for(static_cast<int>(i)));
      }
      return filled;
    }();
    return _mm512_loadu_si512(bytes.data());
  }

  TFMEM_AVX512 static std::size_t bits_in(std::uint64_t mask) {
    return static_cast<std::size_t>(_mm_popcnt_u64(mask));
  }

  TFMEM_AVX512 static std::uint64_t first_bits(std::size_t count) {
    return count >= 64 ? all_bytes : _bzhi_u64(all_bytes, static_cast<unsigned>(count));
  }

  TFMEM_AVX512 static __m512i load_block(const char* at, std::size_t left) {
    return left >= block_size ? _mm512_loadu_si512(at)
                              : _mm512_maskz_loadu_epi8(first_bits(left), at);
  }

  TFMEM_AVX512 static __m512i permute(__m512i bytes, __m512i positions,
                                      __mmask64 keep = all_bytes) {
    return _mm512_maskz_permutexvar_epi8(keep, positions, bytes);
  }

  /// Makes a value in each lane from the seven-bit groups between its `first` and `last` position.
  TFMEM_AVX512 static __m512i gather(__m512i sevens, __m512i first, __m512i last) {
    const __m512i low_at = _mm512_add_epi8(first, table<[](int i) { return i % 8; }>());
    const __m512i top_at = _mm512_add_epi8(low_at, _mm512_set1_epi8(8));
    const __m512i low = permute(sevens, low_at, _mm512_cmple_epu8_mask(low_at, last));
    const __m512i top = permute(sevens, top_at, _mm512_cmple_epu8_mask(top_at, last));
    const __m512i one_and_128 = _mm512_set1_epi16(INT16_MIN + 1);
    const __m512i halves =
        _mm512_madd_epi16(_mm512_maddubs_epi16(one_and_128, low), _mm512_set1_epi32(0x4000'0001));
    constexpr int select = 0xca;
    const __m512i low_bits =
        _mm512_ternarylogic_epi64(_mm512_set1_epi64(0x0fff'ffff), halves,
                                  _mm512_maskz_srli_epi64(all_words, halves, 4), select);
    return _mm512_or_si512(
        low_bits, _mm512_maskz_slli_epi64(all_words, _mm512_maddubs_epi16(one_and_128, top), 56));
  }

  /// Writes the value in each lane of `width` bytes, and returns their size. A 16-byte lane holds
  /// its value twice.
  template <int width>
  TFMEM_AVX512 static std::size_t put(__m512i lanes, char* at) {
    const __m512i zeros = _mm512_lzcnt_epi64(_mm512_or_si512(lanes, _mm512_set1_epi64(1)));
    const __m512i last = permute(table<[](int i) { return (63 - i) / 7; }>(),
                                 permute(zeros, table<[](int i) { return i / 8 * 8; }>()));
    const __m512i position = table<[](int i) { return i % width; }>();
    const __m512i groups =
        _mm512_and_si512(_mm512_maskz_multishift_epi64_epi8(
                             all_bytes, table<[](int i) { return i % width * 7; }>(), lanes),
                         table<[](int i) { return i % width < 9 ? 0x7f : 1; }>());
    const __m512i marked = _mm512_mask_add_epi8(groups, _mm512_cmplt_epu8_mask(position, last),
                                                groups, _mm512_set1_epi8(-0x80));
    const __mmask64 used = _mm512_cmple_epu8_mask(position, last);
    _mm512_storeu_si512(at, _mm512_maskz_compress_epi8(used, marked));
    return bits_in(used);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
#endif
