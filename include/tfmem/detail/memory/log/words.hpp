#pragma once

#include <charconv>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <system_error>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A cursor over a line of prose. A call that returns false has not moved it.
class Words {
 public:
  static constexpr std::size_t longest_name = 1024;

  explicit Words(std::string_view text) : rest_(text) {}

  [[nodiscard]] std::string_view rest() const { return rest_; }

  /// A space in `phrase` stands for any white space or none, since pasting changes it.
  bool accept(std::string_view phrase) {
    Words ahead = *this;
    for (const char character : phrase) {
      if (character == ' ') {
        ahead.skip_space();
      } else if (ahead.rest_.starts_with(character)) {
        ahead.rest_.remove_prefix(1);
      } else {
        return false;
      }
    }
    *this = ahead;
    return true;
  }

  /// Passes `phrase` and what is before it, if it comes soon.
  bool skip_past(std::string_view phrase) {
    constexpr std::size_t soon = 128;
    const std::size_t at = rest_.substr(0, soon).find(phrase);
    if (at != std::string_view::npos) rest_.remove_prefix(at + phrase.size());
    return at != std::string_view::npos;
  }

  /// Up to white space, `stop`, or the quote or escape of a string around the log; possibly empty.
  std::string_view name(char stop = ' ') {
    std::size_t size = 0;
    while (size < rest_.size() && size < longest_name && rest_[size] != stop &&
           rest_[size] != '"' && rest_[size] != '\\' && byte_at(&rest_[size]) > ' ') {
      ++size;
    }
    const std::string_view found = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return found;
  }

  bool number(std::uint64_t& value, int base = 10) {
    const auto read = std::from_chars(rest_.data(), rest_.data() + rest_.size(), value, base);
    if (read.ec != std::errc()) return false;
    rest_.remove_prefix(static_cast<std::size_t>(read.ptr - rest_.data()));
    return true;
  }

  bool count(std::int64_t& value) {
    Words ahead = *this;
    std::uint64_t wide = 0;
    if (!ahead.number(wide) || wide > INT64_MAX) return false;
    value = static_cast<std::int64_t>(wide);
    *this = ahead;
    return true;
  }

  /// A size with a unit, such as `512B`, `1.2KiB`, `16.00MiB` or `4096 bytes`.
  bool size_with_unit(Figure& figure) {
    Words ahead = *this;
    std::int64_t whole = 0;
    if (!ahead.count(whole)) return false;
    if (ahead.accept("B") || ahead.accept(" bytes")) {
      figure = {whole, Precision::exact};
      *this = ahead;
      return true;
    }
    if (!ahead.accept(".") && !ahead.accept(",")) return false;
    const std::string_view decimals = ahead.rest_;
    std::int64_t fraction = 0;
    if (!ahead.count(fraction) || ahead.rest_.empty()) return false;
    const std::size_t places = decimals.size() - ahead.rest_.size();
    const std::size_t power = std::string_view("KMGTPE").find(ahead.rest_.front());
    ahead.rest_.remove_prefix(1);
    if (places > 2 || power == std::string_view::npos || !ahead.accept("iB")) return false;
    const std::int64_t unit = std::int64_t{1024} << 10 * power;
    if (whole >= INT64_MAX / unit) return false;
    const std::int64_t scale = places == 1 ? 10 : 100;
    figure = {whole * unit + unit / scale * fraction + unit % scale * fraction / scale,
              Precision::approximate};
    *this = ahead;
    return true;
  }

  /// The same, or a bare number of bytes.
  bool size(Figure& figure) {
    if (size_with_unit(figure)) return true;
    Words ahead = *this;
    std::int64_t bytes = 0;
    if (!ahead.count(bytes) || ahead.rest_.starts_with('.')) return false;
    figure = {bytes, Precision::exact};
    *this = ahead;
    return true;
  }

 private:
  void skip_space() {
    constexpr std::string_view no_break_space = "\xc2\xa0";
    while (rest_.starts_with(' ') || rest_.starts_with('\t') || rest_.starts_with(no_break_space)) {
      rest_.remove_prefix(rest_.starts_with(no_break_space) ? no_break_space.size() : 1);
    }
  }

  std::string_view rest_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
