// A small schema gets the fast build and a large one the sole build. Here each message gets the
// other build too, which must give the same bytes, values and errors.

#include <gtest/gtest.h>

#include <cstddef>
#include <optional>
#include <span>
#include <string>

#include "support/bytes.hpp"
#include "support/everything.hpp"
#include "support/random.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/step_stats.hpp"
#include "tfmem/messages/xplane.hpp"

namespace builds {

template <class T>
struct InOtherBuild : T {};

template <class T>
constexpr auto tfmem_schema(tfmem::Type<InOtherBuild<T>>) {
  return tfmem_schema(tfmem::Type<T>{});
}

}  // namespace builds

template <class T>
inline constexpr bool tfmem::detail::has_fast_build<builds::InOtherBuild<T>> = !has_fast_build<T>;

namespace builds {
namespace {

using support::outcome_of;

/// Has a trace inside a recursive message, where the trace keeps its fast build.
struct Recursive {
  tfmem::Box<Recursive> inner{};
  std::optional<tfmem::DeviceStepStats> trace{};
};

constexpr auto tfmem_schema(tfmem::Type<Recursive>) {
  return tfmem::message("Recursive", tfmem::field(1, "inner", &Recursive::inner),
                        tfmem::field(2, "trace", &Recursive::trace));
}

static_assert(!tfmem::detail::has_fast_build<support::Everything>);
static_assert(tfmem::detail::has_fast_build<tfmem::XPlane>);
static_assert(tfmem::detail::stays_fast<tfmem::DeviceStepStats>());

template <class T>
void expect_same_reading(const std::string& bytes, const tfmem::Limits& limits, T& usual,
                         InOtherBuild<T>& other) {
  SCOPED_TRACE(support::to_hex(bytes));
  ASSERT_EQ(outcome_of(tfmem::decode_into(bytes, other, limits)),
            outcome_of(tfmem::decode_into(bytes, usual, limits)));
  ASSERT_EQ(tfmem::encode(other).value(), tfmem::encode(usual).value());
}

template <class T>
void expect_same_writing(const InOtherBuild<T>& message, std::size_t room,
                         const tfmem::Limits& limits) {
  std::string usual(room, '-');
  std::string other(room, '-');
  const auto size = tfmem::encode_to(static_cast<const T&>(message), std::span(usual), limits);
  ASSERT_EQ(outcome_of(tfmem::encode_to(message, std::span(other), limits)), outcome_of(size));
  ASSERT_EQ(other.substr(0, size.value_or(0)), usual.substr(0, size.value_or(0)));
}

template <class T>
void expect_builds_to_agree() {
  support::Random random(1);
  T usual;
  InOtherBuild<T> other;
  for (int round = 0; round < 300 && !testing::Test::HasFailure(); ++round) {
    const InOtherBuild<T> message{support::random_message<T>(random, {.binary_only = true})};
    const std::string bytes = tfmem::encode(message).value();
    const tfmem::Limits tight{.max_depth = static_cast<int>(random.below(5)),
                              .max_memory = random.below(4000)};
    expect_same_writing(message, bytes.size(), {});
    expect_same_writing(message, random.below(bytes.size() + 1), {});
    expect_same_writing(message, bytes.size() + 100, tight);
    expect_same_reading<T>(bytes + tfmem::encode(usual).value().substr(0, 2000), {}, usual, other);
    expect_same_reading<T>(random.mutated(bytes), {}, usual, other);
    expect_same_reading<T>(bytes, tight, usual, other);
    expect_same_reading<T>(bytes, {}, usual, other);
  }
}

TEST(Builds, AgreeOnEveryKindOfField) { expect_builds_to_agree<support::Everything>(); }
TEST(Builds, AgreeOnAProfile) { expect_builds_to_agree<tfmem::XPlane>(); }
TEST(Builds, AgreeOnATraceInsideALargeSchema) { expect_builds_to_agree<Recursive>(); }

}  // namespace
}  // namespace builds
