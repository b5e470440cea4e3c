#pragma once

// Every type, shape and option that a field can have, declared as a user would.
// proto/tfmem/test/everything.proto is the twin.

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfmem/schema.hpp"

namespace support {

using tfmem::operator==;

enum class Color : std::int32_t { none = 0, red = 1, gray = 2, infrared = -1 };

constexpr auto tfmem_schema(tfmem::Type<Color>) {
  return tfmem::enumeration<Color>("tfmem.test.Color", {{"NONE", Color::none},
                                                        {"RED", Color::red},
                                                        {"GRAY", Color::gray},
                                                        {"GREY", Color::gray},
                                                        {"INFRARED", Color::infrared}});
}

/// One plain field of each scalar type.
struct Scalars {
  std::int32_t one_int32 = 0;
  std::int64_t one_int64 = 0;
  std::uint32_t one_uint32 = 0;
  std::uint64_t one_uint64 = 0;
  std::int32_t one_sint32 = 0;
  std::int64_t one_sint64 = 0;
  std::uint32_t one_fixed32 = 0;
  std::uint64_t one_fixed64 = 0;
  std::int32_t one_sfixed32 = 0;
  std::int64_t one_sfixed64 = 0;
  float one_float = 0;
  double one_double = 0;
  bool one_bool = false;
  std::string one_string{};
  std::string one_bytes{};
  Color one_color{};
  tfmem::UnknownFields unknown_fields{};
};

template <class T>
constexpr auto fields_of_scalars() {
  using tfmem::field, tfmem::FieldType;
  return tfmem::message(
      "tfmem.test.Scalars", field(1, "one_int32", &T::one_int32),
      field(2, "one_int64", &T::one_int64), field(3, "one_uint32", &T::one_uint32),
      field(4, "one_uint64", &T::one_uint64),
      field(5, "one_sint32", &T::one_sint32, {.type = FieldType::sint32}),
      field(6, "one_sint64", &T::one_sint64, {.type = FieldType::sint64}),
      field(7, "one_fixed32", &T::one_fixed32, {.type = FieldType::fixed32}),
      field(8, "one_fixed64", &T::one_fixed64, {.type = FieldType::fixed64}),
      field(9, "one_sfixed32", &T::one_sfixed32, {.type = FieldType::sfixed32}),
      field(10, "one_sfixed64", &T::one_sfixed64, {.type = FieldType::sfixed64}),
      field(11, "one_float", &T::one_float), field(12, "one_double", &T::one_double),
      field(13, "one_bool", &T::one_bool), field(14, "one_string", &T::one_string),
      field(15, "one_bytes", &T::one_bytes, {.type = FieldType::bytes}),
      field(16, "one_color", &T::one_color));
}

constexpr auto tfmem_schema(tfmem::Type<Scalars>) { return fields_of_scalars<Scalars>(); }

/// One list of each scalar type, and some that are not packed.
struct Lists {
  std::vector<std::int32_t> int32_list{};
  std::vector<std::int64_t> int64_list{};
  std::vector<std::uint32_t> uint32_list{};
  std::vector<std::uint64_t> uint64_list{};
  std::vector<std::int32_t> sint32_list{};
  std::vector<std::int64_t> sint64_list{};
  std::vector<std::uint32_t> fixed32_list{};
  std::vector<std::uint64_t> fixed64_list{};
  std::vector<std::int32_t> sfixed32_list{};
  std::vector<std::int64_t> sfixed64_list{};
  std::vector<float> float_list{};
  std::vector<double> double_list{};
  std::vector<bool> bool_list{};
  std::vector<std::string> string_list{};
  std::vector<std::string> bytes_list{};
  std::vector<Color> color_list{};
  std::vector<std::int64_t> unpacked_sint64{};
  std::vector<float> unpacked_float{};
  std::vector<bool> unpacked_bool{};
  tfmem::UnknownFields unknown_fields{};
};

template <class T>
constexpr auto fields_of_lists() {
  using tfmem::field, tfmem::FieldType;
  return tfmem::message(
      "tfmem.test.Lists", field(1, "int32_list", &T::int32_list),
      field(2, "int64_list", &T::int64_list), field(3, "uint32_list", &T::uint32_list),
      field(4, "uint64_list", &T::uint64_list),
      field(5, "sint32_list", &T::sint32_list, {.type = FieldType::sint32}),
      field(6, "sint64_list", &T::sint64_list, {.type = FieldType::sint64}),
      field(7, "fixed32_list", &T::fixed32_list, {.type = FieldType::fixed32}),
      field(8, "fixed64_list", &T::fixed64_list, {.type = FieldType::fixed64}),
      field(9, "sfixed32_list", &T::sfixed32_list, {.type = FieldType::sfixed32}),
      field(10, "sfixed64_list", &T::sfixed64_list, {.type = FieldType::sfixed64}),
      field(11, "float_list", &T::float_list), field(12, "double_list", &T::double_list),
      field(13, "bool_list", &T::bool_list), field(14, "string_list", &T::string_list),
      field(15, "bytes_list", &T::bytes_list, {.type = FieldType::bytes}),
      field(16, "color_list", &T::color_list),
      field(17, "unpacked_sint64", &T::unpacked_sint64,
            {.type = FieldType::sint64, .packed = false}),
      field(18, "unpacked_float", &T::unpacked_float, {.packed = false}),
      field(19, "unpacked_bool", &T::unpacked_bool, {.packed = false}));
}

constexpr auto tfmem_schema(tfmem::Type<Lists>) { return fields_of_lists<Lists>(); }

/// The other shapes, and tags of one, two, three and five bytes.
struct Everything {
  std::optional<Scalars> scalars{};
  std::optional<Lists> lists{};
  std::vector<Everything> children{};
  std::optional<std::int32_t> maybe_int32{};
  std::optional<double> maybe_double{};
  std::optional<std::string> maybe_string{};
  std::optional<Color> maybe_color{};
  std::map<bool, Color> color_by_bool{};
  std::map<std::int64_t, float> float_by_sint64{};
  std::map<std::uint32_t, std::string> bytes_by_fixed32{};
  std::map<std::string, Scalars, std::less<>> scalars_by_string{};
  std::vector<std::byte> byte_vector{};
  std::string renamed{};
  std::int64_t last_number = 0;
  std::variant<std::monostate, std::int32_t, std::string, std::string, Scalars,
               tfmem::Box<Everything>>
      choice{};
  tfmem::UnknownFields unknown_fields{};
};

template <class T>
constexpr auto fields_of_everything() {
  using tfmem::alternative, tfmem::field, tfmem::FieldType;
  return tfmem::message(
      "tfmem.test.Everything", field(1, "scalars", &T::scalars), field(2, "lists", &T::lists),
      field(3, "children", &T::children), field(4, "maybe_int32", &T::maybe_int32),
      field(5, "maybe_double", &T::maybe_double), field(6, "maybe_string", &T::maybe_string),
      field(7, "maybe_color", &T::maybe_color), field(13, "color_by_bool", &T::color_by_bool),
      field(14, "float_by_sint64", &T::float_by_sint64, {.key_type = FieldType::sint64}),
      field(15, "bytes_by_fixed32", &T::bytes_by_fixed32,
            {.key_type = FieldType::fixed32, .type = FieldType::bytes}),
      field(16, "scalars_by_string", &T::scalars_by_string),
      field(2047, "byte_vector", &T::byte_vector),
      field(2048, "renamed", &T::renamed, {.json_name = "otherName"}),
      field(536870911, "last_number", &T::last_number),
      tfmem::oneof("choice", &T::choice,
                   alternative(8, "chosen_sint32", {.type = FieldType::sint32}),
                   alternative(9, "chosen_string"),
                   alternative(10, "chosen_bytes", {.type = FieldType::bytes}),
                   alternative(11, "chosen_scalars"), alternative(12, "chosen_child")),
      tfmem::reserved(100, 109), tfmem::reserved("retired"));
}

constexpr auto tfmem_schema(tfmem::Type<Everything>) { return fields_of_everything<Everything>(); }

}  // namespace support
