#pragma once

// The kernel for packed varints that runs anywhere, and the parts that other kernels share.
//
// A kernel converts between varints and an array of 64-bit integers for as long as that is easy.
// It stops early near the end of either side and before a malformed varint, so its caller finishes
// the run, and finds any error, with the ordinary reader or writer.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How far a kernel got.
struct Progress {
  std::size_t bytes = 0;
  std::size_t values = 0;
};

// The array may be of `long` or of `long long`, signed or not, so it is reached as bytes.

TFMEM_INLINE char* element_at(void* values, std::size_t index) {
  return static_cast<char*>(values) + 8 * index;
}

TFMEM_INLINE const char* element_at(const void* values, std::size_t index) {
  return static_cast<const char*>(values) + 8 * index;
}

TFMEM_INLINE std::uint64_t get_element(const void* values, std::size_t index) {
  std::uint64_t value = 0;
  std::memcpy(&value, element_at(values, index), sizeof value);
  return value;
}

TFMEM_INLINE void set_element(void* values, std::size_t index, std::uint64_t value) {
  std::memcpy(element_at(values, index), &value, sizeof value);
}

inline constexpr std::size_t block_size = 64;

/// Whether a block has `count` continuation bytes in a row; `more` has one bit for each of them.
template <int count>
TFMEM_INLINE constexpr bool has_run(std::uint64_t more) {
  if constexpr (count == 1) {
    return more != 0;
  } else {
    return has_run<count - count / 2>(more & more >> count / 2);
  }
}

/// Where each varint of a block starts. Past the last, it gives some place up to the block's end.
class Starts {
 public:
  Starts(const char* block, std::uint64_t stops) : block_(block), starts_(stops << 1 | 1) {}

  TFMEM_INLINE const char* next() {
    const char* const at = block_ + trailing_zeros(starts_ | std::uint64_t{1} << 63);
    starts_ &= starts_ - 1;
    return at;
  }

 private:
  const char* block_;
  std::uint64_t starts_;
};

// A kernel's `stops` has a bit for each byte of a block that ends a varint. Its `convert` decodes
// those varints in whole steps of `values_per_step`, and may read `bytes_past_block` more bytes.

/// How many varints end in the first `size` bytes of `word`, for a size of at most 8.
TFMEM_INLINE std::size_t count_stops(std::uint64_t word, std::size_t size) {
  constexpr std::uint64_t ones = high_bits >> 7;
  return static_cast<std::size_t>((~word >> 7 & ones) * first_bytes_of(ones, size) >> 56);
}

TFMEM_INLINE std::size_t count_words(const char* bytes, std::size_t size) {
  std::size_t found = 0;
  std::size_t at = 0;
  for (; size - at >= 8; at += 8) found += count_stops(load<std::uint64_t>(bytes + at), 8);
  for (; at < size; ++at) found += byte_at(bytes + at) < 0x80 ? 1U : 0U;
  return found;
}

template <class Steps>
TFMEM_INLINE std::size_t count_blocks(const char* bytes, std::size_t size) {
  std::size_t found = 0;
  std::size_t at = 0;
  for (; size - at >= block_size; at += block_size) {
    found += static_cast<std::size_t>(std::popcount(Steps::stops(bytes + at)));
  }
  return found + count_words(bytes + at, size - at);
}

/// Whether a run of at least one block is all whole varints. The blocks overlap, so that one of
/// them has the start of any varint that is too long.
template <class Steps>
TFMEM_INLINE bool check_blocks(const char* bytes, std::size_t size) {
  for (std::size_t at = 0; size - at > block_size; at += block_size - max_varint_size) {
    if (has_run<max_varint_size>(~Steps::stops(bytes + at))) return false;
  }
  return !has_run<max_varint_size>(~Steps::stops(bytes + size - block_size)) &&
         byte_at(bytes + size - 1) < 0x80;
}

template <class Steps>
TFMEM_INLINE Progress decode_blocks(const char* bytes, std::size_t size, void* values,
                                    std::size_t room) {
  Progress done;
  while (size - done.bytes >= block_size + Steps::bytes_past_block) {
    const std::uint64_t stops = Steps::stops(bytes + done.bytes);
    const auto count = static_cast<std::size_t>(std::popcount(stops));
    if (has_run<max_varint_size>(~stops) || count + Steps::values_per_step > room - done.values) {
      break;
    }
    Steps::convert(bytes + done.bytes, stops, count, element_at(values, done.values));
    done.bytes += block_size - leading_zeros(stops);
    done.values += count;
  }
  return done;
}

/// A kernel's `put_group` writes `values_per_group` varints and returns their end. It may overwrite
/// a block more than their greatest size.
template <class Steps>
TFMEM_INLINE Progress encode_groups(const void* values, std::size_t count, char* bytes,
                                    std::size_t room) {
  constexpr std::size_t group = Steps::values_per_group;
  Progress done;
  for (; count - done.values >= group && room - done.bytes >= group * max_varint_size + block_size;
       done.values += group) {
    const char* const end = Steps::put_group(element_at(values, done.values), bytes + done.bytes);
    done.bytes = static_cast<std::size_t>(end - bytes);
  }
  return done;
}

/// Values below this take at most four bytes, so two of them fit a word.
inline constexpr std::uint64_t small_value_limit = 1 << 28;

template <class Build>
TFMEM_INLINE char* put_four(const void* values, char* at) {
  at = put_varint<Build>(put_varint<Build>(at, get_element(values, 0)), get_element(values, 1));
  return put_varint<Build>(put_varint<Build>(at, get_element(values, 2)), get_element(values, 3));
}

struct PortableKernel {
  /// A varint may start at the last byte of a block, and all of its ten bytes are loaded.
  static constexpr std::size_t bytes_past_block = max_varint_size - 1;
  static constexpr std::size_t values_per_step = 2;
  static constexpr std::size_t values_per_group = 4;

  static std::size_t count(const char* bytes, std::size_t size) {
    constexpr std::uint64_t ones = high_bits >> 7;
    std::size_t found = 0;
    for (; size >= 2 * block_size; bytes += 2 * block_size, size -= 2 * block_size) {
      // Each byte of `sums` counts its own column, and the multiplication adds them up.
      std::uint64_t sums = 0;
      for (std::size_t at = 0; at < 2 * block_size; at += 8)
        sums += ~load<std::uint64_t>(bytes + at) >> 7 & ones;
      found += static_cast<std::size_t>(sums * ones >> 56);
    }
    return found + count_words(bytes, size);
  }

  static bool check(const char* bytes, std::size_t size) {
    return check_blocks<PortableKernel>(bytes, size);
  }

  static Progress decode(const char* bytes, std::size_t size, void* values, std::size_t room) {
    return decode_blocks<PortableKernel>(bytes, size, values, room);
  }

  static Progress encode(const void* values, std::size_t count, char* bytes, std::size_t room) {
    return encode_groups<PortableKernel>(values, count, bytes, room);
  }

  TFMEM_INLINE static char* put_group(const void* values, char* at) {
    const std::uint64_t group[] = {get_element(values, 0), get_element(values, 1),
                                   get_element(values, 2), get_element(values, 3)};
    if ((group[0] | group[1] | group[2] | group[3]) >= small_value_limit)
      return put_four<PortableBuild>(values, at);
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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
