#pragma once

// The loops over packed varints, and what a kernel gives them.
//
// A kernel converts between varints and an array of 64-bit integers for as long as that is easy.
// It stops early near the end of either side and before a malformed varint, so its caller finishes
// the run, and finds any error, with the ordinary reader or writer.

#include <bit>
#include <concepts>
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
  return static_cast<char*>(values) + index * sizeof(std::uint64_t);
}

TFMEM_INLINE const char* element_at(const void* values, std::size_t index) {
  return static_cast<const char*>(values) + index * sizeof(std::uint64_t);
}

TFMEM_INLINE std::uint64_t get_element(const void* values, std::size_t index) {
  std::uint64_t value = 0;
  std::memcpy(&value, element_at(values, index), sizeof value);
  return value;
}

TFMEM_INLINE void set_element(void* values, std::size_t index, std::uint64_t value) {
  std::memcpy(element_at(values, index), &value, sizeof value);
}

/// As many bytes as a word has bits, so that one word can describe them all.
inline constexpr std::size_t block_size = 64;

/// The steps of the loops below, in one processor's instructions. A kernel also has
/// `run<loop>(arguments...)`, which calls a loop from a function that may use those instructions.
template <class Steps>
concept PackedKernel = requires(const char* block, std::uint64_t stops, std::size_t count,
                                void* decoded, const void* values, char* at) {
  // A bit for each byte of a block that ends a varint.
  { Steps::stops(block) } -> std::same_as<std::uint64_t>;
  // Decodes the `count` varints that end in a block, none of them too long. It writes whole steps
  // of `values_per_step`, and reads up to `bytes_past_block` more bytes.
  Steps::convert(block, stops, count, decoded);
  requires Steps::values_per_step > 0 && Steps::bytes_past_block < block_size;
  // Writes `values_per_group` varints, within `group_room` bytes, and returns their end.
  { Steps::put_group(values, at) } -> std::same_as<char*>;
  requires Steps::values_per_group > 0;
};

/// A group's last store may begin at its greatest size, and be a block wide.
template <PackedKernel Steps>
inline constexpr std::size_t group_room = Steps::values_per_group * max_varint_size + block_size;

/// A one in each byte of a word.
inline constexpr std::uint64_t low_bits = high_bits >> 7;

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

/// How many varints end in the first `size` bytes of `word`, for a size of at most 8.
TFMEM_INLINE std::size_t count_stops(std::uint64_t word, std::size_t size) {
  TFMEM_ASSERT(size <= sizeof word);
  return static_cast<std::size_t>((~word >> 7 & low_bits) * first_bytes_of(low_bits, size) >> 56);
}

TFMEM_INLINE std::size_t count_words(const char* bytes, std::size_t size) {
  std::size_t found = 0;
  std::size_t at = 0;
  for (; size - at >= 8; at += 8) found += count_stops(load<std::uint64_t>(bytes + at), 8);
  for (; at < size; ++at) found += byte_at(bytes + at) < 0x80 ? 1U : 0U;
  return found;
}

template <PackedKernel Steps>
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
template <PackedKernel Steps>
TFMEM_INLINE bool check_blocks(const char* bytes, std::size_t size) {
  TFMEM_ASSERT(size >= block_size);
  for (std::size_t at = 0; size - at > block_size; at += block_size - max_varint_size) {
    if (has_run<max_varint_size>(~Steps::stops(bytes + at))) return false;
  }
  return !has_run<max_varint_size>(~Steps::stops(bytes + size - block_size)) &&
         byte_at(bytes + size - 1) < 0x80;
}

template <PackedKernel Steps>
TFMEM_INLINE Progress decode_blocks(const char* bytes, std::size_t size, void* values,
                                    std::size_t room) {
  Progress done;
  while (size - done.bytes >= block_size + Steps::bytes_past_block) {
    const std::uint64_t stops = Steps::stops(bytes + done.bytes);
    const auto count = static_cast<std::size_t>(std::popcount(stops));
    if (has_run<max_varint_size>(~stops) || count + Steps::values_per_step > room - done.values) {
      break;
    }
    TFMEM_ASSERT(count != 0);
    Steps::convert(bytes + done.bytes, stops, count, element_at(values, done.values));
    done.bytes += block_size - leading_zeros(stops);
    done.values += count;
  }
  return done;
}

template <PackedKernel Steps>
TFMEM_INLINE Progress encode_groups(const void* values, std::size_t count, char* bytes,
                                    std::size_t room) {
  constexpr std::size_t group = Steps::values_per_group;
  Progress done;
  for (; count - done.values >= group && room - done.bytes >= group_room<Steps>;
       done.values += group) {
    const char* const end = Steps::put_group(element_at(values, done.values), bytes + done.bytes);
    TFMEM_ASSERT(end <= bytes + done.bytes + group * max_varint_size);
    done.bytes = static_cast<std::size_t>(end - bytes);
  }
  return done;
}

/// Values below this take at most four bytes, so two of them fit a word.
inline constexpr std::uint64_t small_value_limit = 1 << 28;

/// Writes `count` varints one by one, with no loop.
template <class Build, std::size_t count>
TFMEM_INLINE char* put_each(const void* values, char* at) {
  if constexpr (count > 1) at = put_each<Build, count - 1>(values, at);
  return put_varint<Build>(at, get_element(values, count - 1));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
