#include "support/json_value.hpp"

#include <algorithm>
#include <cstddef>
#include <utility>

namespace support {
namespace {

void append_utf8(std::string& text, unsigned long code) {
  const int continuations = code < 0x80 ? 0 : code < 0x800 ? 1 : code < 0x10000 ? 2 : 3;
  constexpr unsigned long leads[] = {0, 0xc0, 0xe0, 0xf0};
  text += static_cast<char>(leads[continuations] | code >> 6 * continuations);
  for (int left = continuations - 1; left >= 0; --left) {
    text += static_cast<char>(0x80 | (code >> 6 * left & 0x3f));
  }
}

class Parser {
 public:
  explicit Parser(std::string_view json) : rest_(json) {}

  JsonValue value() {
    using Kind = JsonValue::Kind;
    if (accept('"')) return {.kind = Kind::string, .text = string_content()};
    if (accept('[')) return {.kind = Kind::array, .items = items(']')};
    if (accept('{')) return {.kind = Kind::object, .items = items('}')};
    const std::string_view word = take(rest_.find_first_of(",]} \r\n"));
    if (word == "null") return {};
    return {.kind = Kind::literal, .text = std::string(word)};
  }

 private:
  std::string_view take(std::size_t size) {
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  bool accept(char expected) {
    take(rest_.find_first_not_of(" \t\r\n"));
    if (rest_.at(0) != expected) return false;
    take(1);
    return true;
  }

  std::vector<JsonValue> items(char closer) {
    std::vector<JsonValue> found;
    while (!accept(closer)) {
      accept(',');
      JsonValue item = value();
      if (accept(':')) {
        std::string key = std::move(item.text);
        item = value();
        item.key = std::move(key);
      }
      found.push_back(std::move(item));
    }
    if (closer == '}')
      std::sort(found.begin(), found.end(),
                [](const auto& left, const auto& right) { return left.key < right.key; });
    return found;
  }

  unsigned long code_unit() { return std::stoul(std::string(take(4)), nullptr, 16); }

  unsigned long escaped() {
    const char letter = take(1).at(0);
    if (letter != 'u') {
      return static_cast<unsigned char>(
          std::string_view("\"\\/\b\f\n\r\t").at(std::string_view("\"\\/bfnrt").find(letter)));
    }
    const unsigned long first = code_unit();
    if (first < 0xd800 || first > 0xdbff) return first;
    take(2);
    return 0x10000 + (first - 0xd800) * 0x400 + (code_unit() - 0xdc00);
  }

  std::string string_content() {
    std::string text;
    for (;;) {
      text += take(rest_.find_first_of("\"\\"));
      if (take(1).at(0) == '"') return text;
      append_utf8(text, escaped());
    }
  }

  std::string_view rest_;
};

}  // namespace

JsonValue JsonValue::parse(std::string_view json) { return Parser(json).value(); }

const JsonValue& JsonValue::operator[](std::string_view name) const {
  static const JsonValue missing;
  for (const JsonValue& item : items) {
    if (item.key == name) return item;
  }
  return missing;
}

bool JsonValue::operator==(const JsonValue& other) const = default;

}  // namespace support
