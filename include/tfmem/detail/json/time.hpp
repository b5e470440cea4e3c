#pragma once

// The strings of `google.protobuf.Duration` and `google.protobuf.Timestamp`.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/detail/textual/digits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct TimeValue {
  std::int64_t seconds = 0;
  std::int64_t nanos = 0;
};

inline constexpr std::int64_t nanos_per_second = 1'000'000'000;
inline constexpr std::int64_t seconds_per_day = 86'400;

constexpr bool is_duration(TimeValue time) {
  constexpr std::int64_t longest = 3'652'500 * seconds_per_day;
  return time.seconds >= -longest && time.seconds <= longest && time.nanos > -nanos_per_second &&
         time.nanos < nanos_per_second && !(time.seconds < 0 && time.nanos > 0) &&
         !(time.seconds > 0 && time.nanos < 0);
}

/// Days from the start of 1970 to the first of a month, in a year from 0. Month 13 is next January.
constexpr std::int64_t days_before(std::int64_t year, std::int64_t month) {
  // A year that starts in March has its leap day last. One whole cycle keeps it positive.
  const std::int64_t years = year + 400 - (month < 3 ? 1 : 0);
  const std::int64_t months = month < 3 ? month + 9 : month - 3;
  return years * 365 + years / 4 - years / 100 + years / 400 + (153 * months + 2) / 5 - 865'565;
}

constexpr bool is_timestamp(TimeValue time) {
  return time.seconds >= days_before(1, 1) * seconds_per_day &&
         time.seconds < days_before(10'000, 1) * seconds_per_day && time.nanos >= 0 &&
         time.nanos < nanos_per_second;
}

inline void append_padded(std::string& text, std::string_view before, std::int64_t number,
                          std::size_t width) {
  const std::string digits = std::to_string(number);
  text.append(before).append(width - digits.size(), '0').append(digits);
}

/// A point and three, six or nine digits; or nothing for zero.
inline void append_nanos(std::string& text, std::int64_t nanos) {
  if (nanos == 0) return;
  append_padded(text, ".", nanos, 9);
  while (text.ends_with("000")) text.resize(text.size() - 3);
}

/// Requires `is_duration(time)`.
inline std::string duration_text(TimeValue time) {
  const std::int64_t sign = time.seconds < 0 || time.nanos < 0 ? -1 : 1;
  std::string text(sign < 0 ? "-" : "");
  text += std::to_string(sign * time.seconds);
  append_nanos(text, sign * time.nanos);
  return text += 's';
}

/// Requires `is_timestamp(time)`.
inline std::string timestamp_text(TimeValue time) {
  const std::int64_t since_year_one = time.seconds - days_before(1, 1) * seconds_per_day;
  const std::int64_t day = since_year_one / seconds_per_day + days_before(1, 1);
  const std::int64_t second = since_year_one % seconds_per_day;
  std::int64_t year = since_year_one / seconds_per_day / 366 + 1;
  while (days_before(year + 1, 1) <= day) ++year;
  std::int64_t month = 1;
  while (days_before(year, month + 1) <= day) ++month;
  std::string text;
  append_padded(text, "", year, 4);
  append_padded(text, "-", month, 2);
  append_padded(text, "-", day - days_before(year, month) + 1, 2);
  append_padded(text, "T", second / 3600, 2);
  append_padded(text, ":", second / 60 % 60, 2);
  append_padded(text, ":", second % 60, 2);
  append_nanos(text, time.nanos);
  return text += 'Z';
}

/// Takes a string apart from its front. A mistake is remembered, and asked for at the end.
class TimeReader {
 public:
  explicit TimeReader(std::string_view text) : rest_(text) {}

  [[nodiscard]] bool read_all() const { return valid_ && rest_.empty(); }

  bool accept(char character) {
    const bool found = rest_.starts_with(character);
    rest_.remove_prefix(found ? 1 : 0);
    return found;
  }
  void expect(char character) { valid_ &= accept(character); }

  /// A number of exactly `width` digits, from `least` to `most`.
  std::int64_t number(std::size_t width, std::int64_t least, std::int64_t most) {
    const std::size_t before = rest_.size();
    const std::int64_t value = digits(width);
    valid_ &= before - rest_.size() == width && value >= least && value <= most;
    return value;
  }

  /// A number of one to `widest` digits, which is at most 18.
  std::int64_t digits(std::size_t widest) {
    const DigitRun run = read_digits(rest_, rest_.data());
    const auto size = static_cast<std::size_t>(run.end - rest_.data());
    rest_.remove_prefix(size);
    valid_ &= size != 0 && size <= widest;
    return valid_ ? static_cast<std::int64_t>(run.value) : 0;
  }

  /// A point and its digits, if they come next.
  std::int64_t nanos() {
    if (!accept('.')) return 0;
    const std::size_t before = rest_.size();
    std::int64_t value = digits(9);
    for (std::size_t size = before - rest_.size(); size < 9; ++size) value *= 10;
    return value;
  }

 private:
  std::string_view rest_;
  bool valid_ = true;
};

inline std::optional<TimeValue> read_duration(std::string_view text) {
  TimeReader reader(text);
  const std::int64_t sign = reader.accept('-') ? -1 : 1;
  const TimeValue time{sign * reader.digits(18), sign * reader.nanos()};
  reader.expect('s');
  return reader.read_all() && is_duration(time) ? std::optional(time) : std::nullopt;
}

/// RFC 3339, with capital letters and no leap second.
inline std::optional<TimeValue> read_timestamp(std::string_view text) {
  TimeReader reader(text);
  const auto after = [&](char mark, std::int64_t least, std::int64_t most) {
    reader.expect(mark);
    return reader.number(2, least, most);
  };
  const std::int64_t year = reader.number(4, 1, 9999);
  const std::int64_t month = after('-', 1, 12);
  const std::int64_t first_day = days_before(year, month);
  TimeValue time{(first_day + after('-', 1, days_before(year, month + 1) - first_day) - 1) *
                 seconds_per_day};
  time.seconds += after('T', 0, 23) * 3600;
  time.seconds += after(':', 0, 59) * 60;
  time.seconds += after(':', 0, 59);
  time.nanos = reader.nanos();
  if (!reader.accept('Z')) {
    const std::int64_t sign = reader.accept('-') ? 1 : -1;
    if (sign < 0) reader.expect('+');
    time.seconds += sign * reader.number(2, 0, 23) * 3600;
    time.seconds += sign * after(':', 0, 59) * 60;
  }
  return reader.read_all() && is_timestamp(time) ? std::optional(time) : std::nullopt;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
