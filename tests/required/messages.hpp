#pragma once

// A message with required fields, and one that holds it in every way.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "support/bytes.hpp"
#include "tfmem/schema.hpp"
#include "tfmem/well_known/any.hpp"

namespace required {

using tfmem::operator==;
using tfmem::operator<<;

struct Point {
  std::optional<std::int32_t> x{};
  std::optional<std::int32_t> y{};
  std::string label{};
};

constexpr auto tfmem_schema(tfmem::Type<Point>) {
  using tfmem::field;
  return tfmem::message("Point", field(1, "x", &Point::x, {.required = true}),
                        field(2, "y", &Point::y, {.required = true}),
                        field(3, "label", &Point::label));
}

/// None of its own fields is required.
struct Drawing {
  std::optional<Point> origin{};
  std::vector<Point> points{};
  std::map<std::string, Point> named{};
  std::variant<std::monostate, tfmem::Box<Point>, std::int32_t> anchor{};
  tfmem::Box<Drawing> inner{};
  std::map<std::int32_t, Drawing> layers{};
  std::optional<tfmem::Any> extra{};
};

constexpr auto tfmem_schema(tfmem::Type<Drawing>) {
  using tfmem::field, tfmem::alternative;
  return tfmem::message(
      "Drawing", field(1, "origin", &Drawing::origin), field(2, "points", &Drawing::points),
      field(3, "named", &Drawing::named),
      tfmem::oneof("anchor", &Drawing::anchor, alternative(4, "at"), alternative(5, "corner")),
      field(6, "inner", &Drawing::inner), field(7, "layers", &Drawing::layers),
      field(8, "extra", &Drawing::extra));
}

// NOLINTBEGIN(bugprone-throwing-static-initialization): they are too short to allocate.
inline const std::string only_x = support::varint_field(1, 0);
inline const std::string only_y = support::varint_field(2, 0);
inline const std::string both = only_x + only_y;
// NOLINTEND(bugprone-throwing-static-initialization)

inline std::string named(const std::string& key, const std::string& point) {
  return support::payload_field(3,
                                support::payload_field(1, key) + support::payload_field(2, point));
}

inline std::string layer(std::uint64_t key, const std::string& drawing) {
  return support::payload_field(7,
                                support::varint_field(1, key) + support::payload_field(2, drawing));
}

/// `ok`, the path of a missing field, or the message of another error.
template <class T>
std::string missing_in(const tfmem::Result<T>& result) {
  if (result) return "ok";
  const tfmem::Error& error = result.error();
  return error.code == tfmem::ErrorCode::missing_required ? error.path : error.message();
}

}  // namespace required
