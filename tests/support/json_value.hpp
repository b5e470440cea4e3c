#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace support {

/// Just enough JSON to read the test data, with none of the library's code. It trusts its input.
struct JsonValue {
  enum class Kind : std::uint8_t { null, literal, string, array, object };

  Kind kind = Kind::null;
  /// A string's content, or a number or bool as it was written.
  std::string text{};
  /// Its name in the enclosing object.
  std::string key{};
  /// An array's elements, or an object's members sorted by key.
  std::vector<JsonValue> items{};

  static JsonValue parse(std::string_view json);

  /// A null value if there is no such member.
  const JsonValue& operator[](std::string_view name) const;

  [[nodiscard]] bool is_null() const { return kind == Kind::null; }
  [[nodiscard]] bool is_true() const { return text == "true"; }
  [[nodiscard]] std::int64_t integer() const { return std::stoll(text); }

  /// The order of an object's members does not count.
  bool operator==(const JsonValue& other) const;
};

}  // namespace support
