#pragma once

// Recognizing the well-known types, by their names and fields. A program's own declaration of one
// is as good as ours.

#include <cstddef>
#include <span>
#include <string_view>

#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::string_view well_known_package = "google.protobuf.";

constexpr Form form_of(std::string_view full_name, std::span<const FieldDescriptor> fields) {
  using enum FieldType;
  if (!full_name.starts_with(well_known_package)) return Form::object;
  const std::string_view name = full_name.substr(well_known_package.size());
  const auto holds = [fields](Shape shape, std::initializer_list<FieldType> types) {
    if (fields.size() != types.size()) return false;
    for (std::size_t i = 0; i < fields.size(); ++i) {
      if (fields[i].shape != shape || fields[i].type != types.begin()[i]) return false;
    }
    return true;
  };
  if (name == "Any" && holds(Shape::plain, {string, bytes})) return Form::any;
  if (name == "Duration" && holds(Shape::plain, {int64, int32})) return Form::duration;
  if (name == "Timestamp" && holds(Shape::plain, {int64, int32})) return Form::timestamp;
  if (name == "FieldMask" && holds(Shape::list, {string})) return Form::field_mask;
  if (name == "Value" &&
      holds(Shape::oneof, {enumeration, float64, string, boolean, message, message})) {
    return Form::value;
  }
  const bool is_wrapper = name.ends_with("Value") && fields.size() == 1 &&
                          fields[0].name == "value" && fields[0].shape == Shape::plain;
  return is_wrapper || (name == "Struct" && holds(Shape::map, {message})) ||
                 (name == "ListValue" && holds(Shape::list, {message}))
             ? Form::only_field
             : Form::object;
}

template <class T>
inline constexpr bool is_well_known = declaration_of<T>.full_name.starts_with(well_known_package);

struct HoldsWellKnown {
  template <class F>
  static constexpr bool accepts = is_well_known<typename F::Value>;
};

/// Whether JSON and text need the code of the special forms for a `T`.
template <class T>
inline constexpr bool uses_well_known = is_well_known<T> || any_field_below<HoldsWellKnown, T>;

}  // namespace tfmem::inline TFMEM_RELEASE::detail
