#pragma once

// Damaging a file in every small way. `check(bytes)` says what is wrong, and is empty if all is
// well.

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "support/bytes.hpp"

namespace support {

inline constexpr std::string_view small_dump =
    "memdump_tiny_bfc_cpu_allocator_for_gpu.1798883482672293";

template <class Check>
void cut_at_every_byte(const std::string& file, Check check) {
  for (std::size_t size = 0; size <= file.size(); ++size) {
    ASSERT_EQ(check(ExactBuffer(file.substr(0, size)).view()), "") << "cut at " << size;
  }
}

template <class Check>
void flip_every_bit(const std::string& file, Check check) {
  ASSERT_FALSE(file.empty());
  for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
    ExactBuffer damaged(file);
    damaged.data()[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
    ASSERT_EQ(std::string(check(damaged.view())), "") << "bit " << bit;
  }
}

}  // namespace support
