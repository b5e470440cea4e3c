// Packed runs through each kernel, against bytes that a plain loop makes.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/kernels.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace {

using support::ExactBuffer, support::for_each_kernel, support::payload_field, support::Random;
using support::varint;

/// Kernels work on `wide` in place, and on `narrow` in batches.
struct Runs {
  std::vector<std::uint64_t> wide{};
  std::vector<std::uint32_t> narrow{};
};

constexpr auto tfmem_schema(tfmem::Type<Runs>) {
  return tfmem::message("Runs", tfmem::field(1, "wide", &Runs::wide),
                        tfmem::field(2, "narrow", &Runs::narrow));
}

/// Values whose varints have from `shortest` to `longest` bytes.
std::vector<std::uint64_t> values_of(std::size_t count, std::size_t shortest, std::size_t longest,
                                     Random& random) {
  std::vector<std::uint64_t> values(count);
  for (std::uint64_t& value : values) {
    const std::size_t size = shortest + random.below(longest - shortest + 1);
    const std::uint64_t least = size == 1 ? 0 : std::uint64_t{1} << 7 * (size - 1);
    const std::uint64_t most = size == 10 ? UINT64_MAX : (std::uint64_t{1} << 7 * size) - 1;
    const std::uint64_t choices[] = {least, most, least | (random.word() & most)};
    value = choices[random.below(3)];
  }
  return values;
}

template <class Value>
std::string run_of(const std::vector<Value>& values) {
  std::string run;
  for (const Value value : values) run += varint(value);
  return run;
}

/// Both ways, with the bytes starting `shift` bytes into a heap block and ending at its end.
void expect_converts(const Runs& runs, std::size_t shift) {
  std::string bytes;
  if (!runs.wide.empty()) bytes += payload_field(1, run_of(runs.wide));
  if (!runs.narrow.empty()) bytes += payload_field(2, run_of(runs.narrow));
  for_each_kernel([&](std::string_view kernel) {
    ExactBuffer block(shift + bytes.size());
    const std::span buffer(block.data() + shift, bytes.size());
    ASSERT_EQ(tfmem::encode_to(runs, buffer).value(), bytes.size()) << kernel;
    ASSERT_EQ(block.view(), std::string(shift, '\0') + bytes) << kernel;
    const Runs decoded = tfmem::decode<Runs>(buffer).value();
    ASSERT_EQ(decoded.wide, runs.wide) << kernel;
    ASSERT_EQ(decoded.narrow, runs.narrow) << kernel;
  });
}

TEST(Packed, EachKernelConvertsEveryCountOfEveryVarintSize) {
  Random random(1);
  for (std::size_t count = 0; count <= 170 && !HasFailure(); ++count) {
    for (std::size_t size = 1; size <= 10; ++size) {
      expect_converts({.wide = values_of(count, size, size, random)}, random.below(64));
      expect_converts({.wide = values_of(count, 1, size, random)}, random.below(64));
    }
  }
}

/// Decodes `values` over a list of `old_size` others, and merges them after one.
void expect_replaces_and_merges(const std::vector<std::uint64_t>& values, std::size_t old_size) {
  const ExactBuffer bytes(payload_field(1, run_of(values)));
  std::vector<std::uint64_t> expected(old_size, 77);
  Runs used{.wide = expected};
  tfmem::decode_into(bytes, used).value();
  ASSERT_EQ(used.wide, values);
  Runs merged{.wide = expected};
  tfmem::merge_from(bytes, merged).value();
  expected.insert(expected.end(), values.begin(), values.end());
  ASSERT_EQ(merged.wide, expected);
}

TEST(Packed, EachKernelConvertsAFewValuesOfEveryMixOfSizes) {
  Random random(4);
  constexpr std::size_t sizes = 10;
  // The digits of `mix` are the sizes of up to four varints. A 0 stands for none.
  for (std::size_t mix = 1; mix < sizes * sizes * sizes * sizes && !HasFailure(); ++mix) {
    Runs runs;
    for (std::size_t rest = mix; rest != 0; rest /= sizes) {
      if (const std::size_t size = rest % sizes; size != 0)
        runs.wide.push_back(values_of(1, size, size, random).front());
    }
    for (const std::uint64_t value : runs.wide)
      runs.narrow.push_back(static_cast<std::uint32_t>(value));
    expect_converts(runs, 0);
    for_each_kernel([&](std::string_view) { expect_replaces_and_merges(runs.wide, mix % 7); });
  }
}

TEST(Packed, AFewValuesTakeAndAreChargedJustTheirOwnMemory) {
  for (std::size_t count = 1; count <= 5; ++count) {
    const std::string bytes =
        payload_field(1, "") + payload_field(2, run_of(std::vector<std::uint32_t>(count, 1 << 21)));
    for_each_kernel([&](std::string_view) {
      EXPECT_EQ(tfmem::decode<Runs>(bytes, {.max_memory = 4 * count}).value().narrow.capacity(),
                count);
      EXPECT_EQ(support::code_of(tfmem::decode<Runs>(bytes, {.max_memory = 4 * count - 1})),
                tfmem::ErrorCode::memory_limit);
    });
  }
}

TEST(Packed, EachKernelConvertsAtEveryAlignment) {
  Random random(2);
  for (std::size_t shift = 0; shift < 64; ++shift) {
    for (const std::size_t longest : {1U, 4U, 10U}) {
      expect_converts({.wide = values_of(150, 1, longest, random)}, shift);
    }
  }
}

TEST(Packed, EachKernelConvertsALongVarintAtEveryPlaceAmongShortOnes) {
  for (std::size_t at = 0; at < 160 && !HasFailure(); ++at) {
    for (const int shift : {0, 1, 8, 29, 36}) {
      Runs runs{.wide = std::vector<std::uint64_t>(160, 5)};
      runs.wide[at] = UINT64_MAX >> shift;
      expect_converts(runs, 0);
    }
  }
}

TEST(Packed, EachKernelConvertsNarrowValuesAcrossBatches) {
  Random random(3);
  for (std::size_t count = 0; count <= 530 && !HasFailure(); ++count) {
    Runs runs;
    for (const std::uint64_t value : values_of(count, 1, 1 + count % 5, random)) {
      runs.narrow.push_back(static_cast<std::uint32_t>(value));
    }
    expect_converts(runs, 0);
  }
}

/// Decodes `odd` as each field, between `before` and `after` one-byte values, with each kernel.
template <class Check>
void decode_around(std::string_view odd, std::size_t after, Check check) {
  for (std::size_t before = 0; before < 140; ++before) {
    const std::string run = std::string(before, '\1').append(odd).append(after, '\2');
    const ExactBuffer wide(payload_field(1, run));
    const ExactBuffer narrow(payload_field(2, run));
    for_each_kernel([&](std::string_view kernel) {
      SCOPED_TRACE(kernel);
      check(tfmem::decode<Runs>(wide), tfmem::decode<Runs>(narrow), before,
            wide.size() - after - odd.size());
      // A merge first checks the run without converting it, and so changes nothing if it is bad.
      Runs merged;
      const bool ok = tfmem::merge_from(wide, merged).has_value();
      EXPECT_EQ(merged.wide, ok ? tfmem::decode<Runs>(wide).value().wide : Runs{}.wide);
      EXPECT_EQ(ok, tfmem::decode<Runs>(wide).has_value());
    });
  }
}

TEST(Packed, EachKernelTakesPaddingAndDropsBitsPastTheSixtyFourth) {
  const std::string odd =
      support::from_hex("85 808080808080808000 86 80808080808080807f 87 80808080808080807e");
  decode_around(odd, 100,
                [](const auto& wide, const auto& narrow, std::size_t before, std::size_t) {
                  std::vector<std::uint64_t> expected(before, 1);
                  expected.insert(expected.end(), {5, 0x8000'0000'0000'0006, 7});
                  expected.resize(expected.size() + 100, 2);
                  ASSERT_EQ(wide.value().wide, expected);
                  expected[before + 1] = 6;
                  ASSERT_EQ(run_of(narrow.value().narrow), run_of(expected));
                });
}

void expect_refused(std::string_view odd, std::size_t after, const std::string& cause) {
  decode_around(odd, after,
                [&](const auto& wide, const auto& narrow, std::size_t, std::size_t offset) {
                  const std::string rest = cause + " at byte " + std::to_string(offset);
                  ASSERT_EQ(support::outcome_of(wide), "wide: " + rest);
                  ASSERT_EQ(support::outcome_of(narrow), "narrow: " + rest);
                });
}

TEST(Packed, EachKernelFindsAnOverlongVarintAtEveryPlace) {
  for (const std::size_t continuations : {10U, 70U}) {
    expect_refused(std::string(continuations, '\x80'), 100, "a varint of more than ten bytes");
  }
}

TEST(Packed, EachKernelFindsARunThatEndsInsideAVarint) {
  for (const std::size_t continuations : {1U, 8U, 9U}) {
    expect_refused(std::string(continuations, '\x80'), 0, "the data is cut short");
  }
}

}  // namespace
