// How JSON and text write and read numbers.

#include <bit>
#include <clocale>
#include <cmath>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <string>
#include <type_traits>

#include "support/bytes.hpp"
#include "text/each_format.hpp"
#include "tfmem/binary/encode.hpp"

namespace each_format {
namespace {

TEST_P(EachFormat, WritesAndReadsIntegersOfEveryLength) {
  std::uint64_t power = 1;
  for (int digits = 1; digits <= 20; ++digits, power *= 10) {
    for (const std::uint64_t value :
         {power - 1, power, power + 1, power + power / 2 + power / 81}) {
      const Everything message{.lists = support::Lists{.uint64_list = {value}}};
      const std::string text = write(message, true);
      EXPECT_NE(text.find(is_json() ? '"' + std::to_string(value) + '"'
                                    : ' ' + std::to_string(value) + ' '),
                std::string::npos);
      EXPECT_TRUE(read<Everything>(text) == message) << text;
    }
  }
}

// NOLINTBEGIN(concurrency-mt-unsafe): no other thread runs.
TEST_P(EachFormat, NumbersDoNotDependOnTheLocale) {
  const Scalars scalars{.one_int32 = 1'234'567, .one_float = 1.0F / 3, .one_double = 1.5e-300};
  const std::string text = write(scalars);
#ifdef _WIN32
  const char* const german = "German_Germany";
#else
  const char* const german = "de_DE.UTF-8";
#endif
  if (std::setlocale(LC_ALL, german) == nullptr) GTEST_SKIP() << "no locale " << german;
  EXPECT_STREQ(std::localeconv()->decimal_point, ",");
  EXPECT_EQ(write(scalars), text);
  EXPECT_TRUE(read<Scalars>(text) == scalars);
  std::setlocale(LC_ALL, "C");
}
// NOLINTEND(concurrency-mt-unsafe)

TEST_P(EachFormat, WritesFloatsAsPrintfDoes) {
  const auto expected = []<class Float>(Float value) {
    char text[40];
    std::snprintf(text, sizeof text, "%.*g", std::numeric_limits<Float>::digits10, double{value});
    const bool reads_back =
        std::is_same_v<Float, float>
            ? std::isnormal(value) && double{std::strtof(text, nullptr)} == double{value}
            : std::strtod(text, nullptr) == double{value};
    if (!reads_back) {
      std::snprintf(text, sizeof text, "%.*g", std::numeric_limits<Float>::max_digits10,
                    double{value});
    }
    return std::string(text);
  };
  const auto check = [&](const Scalars& message, auto value) {
    if (!std::isfinite(value) || value == 0) return;
    const std::string text = write(message, true);
    ASSERT_EQ(text.substr(text.find(':') + 1),
              is_json() ? expected(value) + '}' : ' ' + expected(value));
    ASSERT_TRUE(read<Scalars>(text) == message) << text;
  };
  support::Random random(4);
  for (int round = 0; round < 6000; ++round) {
    // Few digits around the change of notation, few digits anywhere, and any bits.
    const int exponent = round % 3 == 0 ? static_cast<int>(random.below(40)) - 22
                                        : static_cast<int>(random.below(640)) - 340;
    const std::string digits = std::to_string(random.word()).substr(0, 1 + random.below(17));
    const double wide =
        round % 3 == 2 ? std::bit_cast<double>(random.word())
                       : std::strtod((digits + 'e' + std::to_string(exponent)).c_str(), nullptr);
    const float narrow = round % 3 == 0
                             ? static_cast<float>(wide)
                             : std::bit_cast<float>(static_cast<std::uint32_t>(random.word()));
    check({.one_double = wide}, wide);
    check({.one_float = narrow}, narrow);
  }
}

}  // namespace
}  // namespace each_format
