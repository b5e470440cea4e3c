// The limits and the memory of reading JSON and text.

#include <cstddef>
#include <string>

#include "support/bytes.hpp"
#include "text/each_format.hpp"
#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"

namespace each_format {
namespace {

TEST_P(EachFormat, LeavesAtMostHalfOfAListUnused) {
  support::Lists lists;
  while (lists.bytes_list.size() < 40) {
    lists.bytes_list.emplace_back("x");
    const support::Lists copy = read<support::Lists>(write(lists)).value();
    EXPECT_LE(copy.bytes_list.capacity(), 2 * lists.bytes_list.size());
  }
}

TEST_P(EachFormat, RefusesInputPastTheSizeLimit) {
  const std::string text = write(Probe{.i32 = 1});
  EXPECT_EQ(outcome_of(read<Probe>(text, {.limits = {.max_bytes = text.size()}})), "ok");
  EXPECT_EQ(code_of(read<Probe>(text, {.limits = {.max_bytes = text.size() - 1}})),
            ErrorCode::size_limit);
}

/// The smallest `max_memory` under which `read` succeeds.
template <class Read>
std::size_t memory_needed(Read read) {
  std::size_t too_few = 0;
  std::size_t enough = std::size_t{1} << 20;
  while (too_few < enough) {
    const std::size_t middle = (too_few + enough) / 2;
    const auto code = code_of(read(tfmem::Limits{.max_memory = middle}));
    EXPECT_EQ(code.value_or(ErrorCode::memory_limit), ErrorCode::memory_limit);
    (code ? too_few : enough) = middle + (code ? 1 : 0);
  }
  return enough;
}

TEST_P(EachFormat, NeedsExactlyTheMemoryLimitThatBinaryNeeds) {
  const auto check = [](const auto& message) {
    using T = std::remove_cvref_t<decltype(message)>;
    const std::string bytes = tfmem::encode(message).value();
    const std::string text = write(message);
    EXPECT_EQ(
        memory_needed([&](tfmem::Limits limits) { return read<T>(text, {.limits = limits}); }),
        memory_needed([&](tfmem::Limits limits) { return tfmem::decode<T>(bytes, limits); }))
        << text;
  };
  support::Random random(3);
  for (int round = 0; round < 40; ++round) {
    check(support::random_message<Everything>(random, {.depth = 3}));
    check(support::random_message<Probe>(random, {.depth = 3}));
  }
  for (const std::size_t size : {15U, 16U}) check(Probe{.si = {{std::string(size, 'k'), 1}}});
}

}  // namespace
}  // namespace each_format
