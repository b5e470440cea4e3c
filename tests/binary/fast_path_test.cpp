// The edges of the codec's shortcuts: short strings, small negatives, and submessages that are read
// or written with no test of the buffer's end.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "support/bytes.hpp"
#include "support/kernels.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace fast_path {
namespace {

using support::ExactBuffer, support::from_hex, support::outcome_of, support::payload_field;
using support::varint_field;

struct Inner {
  std::int32_t small = 0;
  std::string text{};
  bool flag = false;
  double fixed = 0;
  std::uint64_t far = 0;
  tfmem::UnknownFields unknown_fields{};
};

constexpr std::uint32_t last_number = (1U << 29) - 1;

constexpr auto tfmem_schema(tfmem::Type<Inner>) {
  return tfmem::message(
      "Inner", tfmem::field(1, "small", &Inner::small), tfmem::field(2, "text", &Inner::text),
      tfmem::field(3, "flag", &Inner::flag), tfmem::field(4, "fixed", &Inner::fixed),
      tfmem::field(last_number, "far", &Inner::far));
}

struct Outer {
  std::optional<Inner> inner{};
};

constexpr auto tfmem_schema(tfmem::Type<Outer>) {
  return tfmem::message("Outer", tfmem::field(15, "inner", &Outer::inner));
}

/// Calls `check(bytes)` with each kernel, for an `Outer` of `body`, then the unknown field `next`,
/// and then every amount of padding up to more than any load could reach.
template <class Check>
void for_each_placing(std::string_view body, std::string_view next, Check check) {
  for (std::size_t padding = 0; padding < 24; ++padding) {
    const ExactBuffer bytes(
        payload_field(15, body).append(next) +
        (padding == 0 ? "" : payload_field(9, std::string(padding - 1, '\xff'))));
    support::for_each_kernel([&](std::string_view kernel) {
      SCOPED_TRACE(std::string(kernel) + ' ' + support::to_hex(bytes.view()));
      check(bytes.view());
    });
  }
}

TEST(FastPath, ASubmessageDoesNotTakeTheFieldThatFollowsIt) {
  for (const std::string& next :
       {varint_field(1, 5), varint_field(1, UINT64_MAX), payload_field(2, "x"), varint_field(3, 1),
        from_hex("21 0102030405060708"), varint_field(last_number, 5),
        varint_field(last_number, UINT64_MAX)}) {
    for_each_placing("", next, [](std::string_view bytes) {
      ASSERT_EQ(tfmem::encoded_size(tfmem::decode<Outer>(bytes).value().inner.value()), 0U);
    });
  }
}

TEST(FastPath, AFieldThatASubmessageCutsIsNotFinishedFromTheBytesAfterIt) {
  for (const std::string& field :
       {varint_field(1, 5), varint_field(1, UINT64_MAX), varint_field(3, 1),
        from_hex("21 0102030405060708"), varint_field(last_number, UINT64_MAX >> 1),
        varint_field(last_number, UINT64_MAX)}) {
    for (std::size_t kept = 1; kept < field.size(); ++kept) {
      for_each_placing(field.substr(0, kept), field.substr(kept), [](std::string_view bytes) {
        const auto decoded = tfmem::decode<Outer>(bytes);
        ASSERT_EQ(support::code_of(decoded), tfmem::ErrorCode::truncated);
        ASSERT_TRUE(decoded.error().path.starts_with("inner"));
      });
    }
  }
}

TEST(FastPath, NegativeNumbersComeBackOnEitherSideOfOneByte) {
  for (const std::int64_t value : {-1, -2, -127, -128, -129, -255, -256, -257, INT32_MIN}) {
    for_each_placing(varint_field(1, static_cast<std::uint64_t>(value)), "",
                     [value](std::string_view bytes) {
                       ASSERT_EQ(tfmem::decode<Outer>(bytes).value().inner.value().small, value);
                     });
  }
  for_each_placing(from_hex("08 ffffffffffffffffff81 00"), "", [](std::string_view bytes) {
    ASSERT_EQ(outcome_of(tfmem::decode<Outer>(bytes)),
              "inner.small: a varint of more than ten bytes at byte 3");
  });
}

TEST(FastPath, AStringOfAnySizeReplacesOneOfAnyOther) {
  constexpr std::string_view letters = "abcdefghijklmnopqrstuvwxyz0123456789";
  for (std::size_t size = 0; size <= letters.size(); ++size) {
    const std::string_view text = letters.substr(0, size);
    for_each_placing(payload_field(2, text), "", [text](std::string_view bytes) {
      for (const std::size_t before :
           {std::size_t{0}, std::size_t{15}, std::size_t{40}, text.size()}) {
        Outer used{Inner{.text = std::string(before, '-')}};
        tfmem::decode_into(bytes, used).value();
        ASSERT_EQ(used.inner.value().text, text);
      }
    });
  }
}

TEST(FastPath, AByteThatIsNotUtf8IsFoundAnywhereInAString) {
  for (std::size_t size = 1; size <= 18; ++size) {
    for (std::size_t place = 0; place < size; ++place) {
      const std::string text = std::string(size, 'x').replace(place, 1, "\x80");
      for_each_placing(payload_field(2, text), "", [place](std::string_view bytes) {
        ASSERT_EQ(outcome_of(tfmem::decode<Outer>(bytes)),
                  "inner.text: invalid UTF-8 at byte " + std::to_string(4 + place));
      });
    }
  }
}

/// Following each of its 40 fields four levels down is millions of paths.
struct Bushy {
  template <std::uint32_t>
  using Child = tfmem::Box<Bushy>;
  template <std::uint32_t... i>
  static std::variant<std::monostate, Child<i>...> children(
      std::integer_sequence<std::uint32_t, i...>);

  decltype(children(std::make_integer_sequence<std::uint32_t, 40>{})) child{};
};

constexpr std::string_view forty_letters = "xxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxxx";

constexpr auto tfmem_schema(tfmem::Type<Bushy>) {
  return []<std::uint32_t... i>(std::integer_sequence<std::uint32_t, i...>) {
    return tfmem::message(
        "Bushy", tfmem::oneof("child", &Bushy::child,
                              tfmem::alternative(i + 1, forty_letters.substr(0, i + 1))...));
  }(std::make_integer_sequence<std::uint32_t, 40>{});
}

static_assert(tfmem::detail::is_small<Outer> && !tfmem::detail::is_small<Bushy>);

/// Encodes `outer` into a buffer of every size up to well past the one that it needs.
void expect_fits_just_where_it_can(const Outer& outer, const std::string& expected) {
  support::for_each_kernel([&](std::string_view) {
    for (std::size_t size = 1; size < expected.size() + 600; ++size) {
      ExactBuffer buffer(size);
      const auto written = tfmem::encode_to(outer, std::span(buffer.data(), size));
      ASSERT_EQ(written.has_value(), size >= expected.size()) << expected.size() << ' ' << size;
      ASSERT_TRUE(!written || buffer.view().substr(0, *written) == expected);
    }
  });
}

TEST(FastPath, ALeafWithItsLongestNumbersStaysInsideABufferOfAnySize) {
  for (const std::size_t length : {0U, 1U, 90U, 127U, 128U, 512U, 513U, 2000U, 16384U}) {
    const std::string text(length, 'x');
    Inner inner{-1, text, true, -2, UINT64_MAX};
    const std::string body = varint_field(1, UINT64_MAX) +
                             (length == 0 ? "" : payload_field(2, text)) + varint_field(3, 1) +
                             from_hex("21 00000000000000c0") +
                             varint_field(last_number, UINT64_MAX);
    expect_fits_just_where_it_can({inner}, payload_field(15, body));
    inner.unknown_fields.add_varint(7, 300).value();
    expect_fits_just_where_it_can({inner}, payload_field(15, body + varint_field(7, 300)));
  }
}

TEST(FastPath, AFaultInALeafIsDescribedOnce) {
  support::for_each_kernel([](std::string_view) {
    const auto refused = tfmem::encode(Outer{Inner{.text = "\xff"}});
    EXPECT_EQ(refused.error().code, tfmem::ErrorCode::invalid_utf8);
    EXPECT_EQ(refused.error().path, "inner.text");
    EXPECT_EQ(support::code_of(tfmem::encode(Outer{Inner{}}, {.max_depth = 0})),
              tfmem::ErrorCode::depth_limit);
  });
}

}  // namespace
}  // namespace fast_path
