#pragma once

#include <algorithm>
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

  /// A space in `phrase` stands for any white space or none, since pasting changes it. A quote may
  /// be escaped.
  bool accept(std::string_view phrase) {
    Words ahead = *this;
    for (const char character : phrase) {
      if (character == ' ') {
        ahead.skip_space();
      } else if (ahead.rest_.starts_with(character)) {
        ahead.rest_.remove_prefix(1);
      } else if (character == '"' && ahead.rest_.starts_with("\\\"")) {
        ahead.rest_.remove_prefix(2);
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
    for (std::size_t at = 0; at < (std::min)(soon, rest_.size()); ++at) {
      if (Words ahead(rest_.substr(at)); ahead.accept(phrase)) {
        *this = ahead;
        return true;
      }
    }
    return false;
  }

  /// The next `size` characters, or as many as there are.
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  /// Up to white space, `stop`, or the punctuation of what holds the name; possibly empty.
  std::string_view name(char stop = ' ') {
    const auto ends_name = [stop](char character) {
      return character == stop || character == '"' || character == '\'' || character == '\\' ||
             character == ',' || character == '}' || character == no_break_space.front() ||
             byte_at(&character) <= ' ';
    };
    const std::string_view start = rest_.substr(0, longest_name);
    return take(static_cast<std::size_t>(std::ranges::find_if(start, ends_name) - start.begin()));
  }

  /// Up to a closing quote, which may be escaped.
  std::string_view quoted() {
    std::string_view text = rest_.substr(0, rest_.substr(0, longest_name).find('"'));
    if (text.ends_with('\\')) text.remove_suffix(1);
    return take((std::min)(text.size(), longest_name));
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

  /// A size with a unit, such as `512B`, `1.2KiB`, `16.00MiB`, `19.50G` or `4096 bytes`.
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
    // XLA's `G` is a power of 1,024 too, but `GB` comes from some other program.
    if (places > 2 || power == std::string_view::npos || ahead.accept("B")) return false;
    ahead.accept("iB");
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
  static constexpr std::string_view no_break_space = "\xc2\xa0";

  void skip_space() {
    while (!rest_.empty()) {
      if (rest_.front() == ' ' || rest_.front() == '\t') {
        rest_.remove_prefix(1);
      } else if (rest_.front() == no_break_space.front() && rest_.starts_with(no_break_space)) {
        rest_.remove_prefix(no_break_space.size());
      } else {
        return;
      }
    }
  }

  std::string_view rest_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
