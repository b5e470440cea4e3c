#pragma once

// The message that the conformance runner sends, declared as any user would declare it.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tfmem/schema.hpp>
#include <tfmem/well_known.hpp>

namespace conformance {

enum class NestedEnum : std::int32_t { foo = 0, bar = 1, baz = 2, negative = -1 };

constexpr auto tfmem_schema(tfmem::Type<NestedEnum>) {
  using enum NestedEnum;
  return tfmem::enumeration<NestedEnum>(
      "protobuf_test_messages.proto3.TestAllTypesProto3.NestedEnum",
      {{"FOO", foo}, {"BAR", bar}, {"BAZ", baz}, {"NEG", negative}});
}

enum class AliasedEnum : std::int32_t { foo, bar, baz };

constexpr auto tfmem_schema(tfmem::Type<AliasedEnum>) {
  using enum AliasedEnum;
  return tfmem::enumeration<AliasedEnum>(
      "protobuf_test_messages.proto3.TestAllTypesProto3.AliasedEnum",
      {{"ALIAS_FOO", foo},
       {"ALIAS_BAR", bar},
       {"ALIAS_BAZ", baz},
       {"MOO", baz},
       {"moo", baz},
       {"bAz", baz}});
}

enum class ForeignEnum : std::int32_t { foo, bar, baz };

constexpr auto tfmem_schema(tfmem::Type<ForeignEnum>) {
  using enum ForeignEnum;
  return tfmem::enumeration<ForeignEnum>(
      "protobuf_test_messages.proto3.ForeignEnum",
      {{"FOREIGN_FOO", foo}, {"FOREIGN_BAR", bar}, {"FOREIGN_BAZ", baz}});
}

struct ForeignMessage {
  std::int32_t c{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<ForeignMessage>) {
  return tfmem::message("protobuf_test_messages.proto3.ForeignMessage",
                        tfmem::field(1, "c", &ForeignMessage::c));
}

struct TestAllTypesProto3;

struct NestedMessage {
  std::int32_t a{};
  tfmem::Box<TestAllTypesProto3> corecursive{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<NestedMessage>) {
  return tfmem::message("protobuf_test_messages.proto3.TestAllTypesProto3.NestedMessage",
                        tfmem::field(1, "a", &NestedMessage::a),
                        tfmem::field(2, "corecursive", &NestedMessage::corecursive));
}

struct TestAllTypesProto3 {
  std::int32_t optional_int32{};
  std::int64_t optional_int64{};
  std::uint32_t optional_uint32{};
  std::uint64_t optional_uint64{};
  std::int32_t optional_sint32{};
  std::int64_t optional_sint64{};
  std::uint32_t optional_fixed32{};
  std::uint64_t optional_fixed64{};
  std::int32_t optional_sfixed32{};
  std::int64_t optional_sfixed64{};
  float optional_float{};
  double optional_double{};
  bool optional_bool{};
  std::string optional_string{};
  std::string optional_bytes{};
  std::optional<NestedMessage> optional_nested_message{};
  std::optional<ForeignMessage> optional_foreign_message{};
  NestedEnum optional_nested_enum{};
  ForeignEnum optional_foreign_enum{};
  AliasedEnum optional_aliased_enum{};
  std::string optional_string_piece{};
  std::string optional_cord{};
  tfmem::Box<TestAllTypesProto3> recursive_message{};
  std::vector<std::int32_t> repeated_int32{};
  std::vector<std::int64_t> repeated_int64{};
  std::vector<std::uint32_t> repeated_uint32{};
  std::vector<std::uint64_t> repeated_uint64{};
  std::vector<std::int32_t> repeated_sint32{};
  std::vector<std::int64_t> repeated_sint64{};
  std::vector<std::uint32_t> repeated_fixed32{};
  std::vector<std::uint64_t> repeated_fixed64{};
  std::vector<std::int32_t> repeated_sfixed32{};
  std::vector<std::int64_t> repeated_sfixed64{};
  std::vector<float> repeated_float{};
  std::vector<double> repeated_double{};
  std::vector<bool> repeated_bool{};
  std::vector<std::string> repeated_string{};
  std::vector<std::string> repeated_bytes{};
  std::vector<NestedMessage> repeated_nested_message{};
  std::vector<ForeignMessage> repeated_foreign_message{};
  std::vector<NestedEnum> repeated_nested_enum{};
  std::vector<ForeignEnum> repeated_foreign_enum{};
  std::vector<std::string> repeated_string_piece{};
  std::vector<std::string> repeated_cord{};
  std::vector<std::int32_t> packed_int32{};
  std::vector<std::int64_t> packed_int64{};
  std::vector<std::uint32_t> packed_uint32{};
  std::vector<std::uint64_t> packed_uint64{};
  std::vector<std::int32_t> packed_sint32{};
  std::vector<std::int64_t> packed_sint64{};
  std::vector<std::uint32_t> packed_fixed32{};
  std::vector<std::uint64_t> packed_fixed64{};
  std::vector<std::int32_t> packed_sfixed32{};
  std::vector<std::int64_t> packed_sfixed64{};
  std::vector<float> packed_float{};
  std::vector<double> packed_double{};
  std::vector<bool> packed_bool{};
  std::vector<NestedEnum> packed_nested_enum{};
  std::vector<std::int32_t> unpacked_int32{};
  std::vector<std::int64_t> unpacked_int64{};
  std::vector<std::uint32_t> unpacked_uint32{};
  std::vector<std::uint64_t> unpacked_uint64{};
  std::vector<std::int32_t> unpacked_sint32{};
  std::vector<std::int64_t> unpacked_sint64{};
  std::vector<std::uint32_t> unpacked_fixed32{};
  std::vector<std::uint64_t> unpacked_fixed64{};
  std::vector<std::int32_t> unpacked_sfixed32{};
  std::vector<std::int64_t> unpacked_sfixed64{};
  std::vector<float> unpacked_float{};
  std::vector<double> unpacked_double{};
  std::vector<bool> unpacked_bool{};
  std::vector<NestedEnum> unpacked_nested_enum{};
  std::map<std::int32_t, std::int32_t> map_int32_int32{};
  std::map<std::int64_t, std::int64_t> map_int64_int64{};
  std::map<std::uint32_t, std::uint32_t> map_uint32_uint32{};
  std::map<std::uint64_t, std::uint64_t> map_uint64_uint64{};
  std::map<std::int32_t, std::int32_t> map_sint32_sint32{};
  std::map<std::int64_t, std::int64_t> map_sint64_sint64{};
  std::map<std::uint32_t, std::uint32_t> map_fixed32_fixed32{};
  std::map<std::uint64_t, std::uint64_t> map_fixed64_fixed64{};
  std::map<std::int32_t, std::int32_t> map_sfixed32_sfixed32{};
  std::map<std::int64_t, std::int64_t> map_sfixed64_sfixed64{};
  std::map<std::int32_t, float> map_int32_float{};
  std::map<std::int32_t, double> map_int32_double{};
  std::map<bool, bool> map_bool_bool{};
  std::map<std::string, std::string> map_string_string{};
  std::map<std::string, std::string> map_string_bytes{};
  std::map<std::string, NestedMessage> map_string_nested_message{};
  std::map<std::string, ForeignMessage> map_string_foreign_message{};
  std::map<std::string, NestedEnum> map_string_nested_enum{};
  std::map<std::string, ForeignEnum> map_string_foreign_enum{};
  std::optional<tfmem::BoolValue> optional_bool_wrapper{};
  std::optional<tfmem::Int32Value> optional_int32_wrapper{};
  std::optional<tfmem::Int64Value> optional_int64_wrapper{};
  std::optional<tfmem::UInt32Value> optional_uint32_wrapper{};
  std::optional<tfmem::UInt64Value> optional_uint64_wrapper{};
  std::optional<tfmem::FloatValue> optional_float_wrapper{};
  std::optional<tfmem::DoubleValue> optional_double_wrapper{};
  std::optional<tfmem::StringValue> optional_string_wrapper{};
  std::optional<tfmem::BytesValue> optional_bytes_wrapper{};
  std::vector<tfmem::BoolValue> repeated_bool_wrapper{};
  std::vector<tfmem::Int32Value> repeated_int32_wrapper{};
  std::vector<tfmem::Int64Value> repeated_int64_wrapper{};
  std::vector<tfmem::UInt32Value> repeated_uint32_wrapper{};
  std::vector<tfmem::UInt64Value> repeated_uint64_wrapper{};
  std::vector<tfmem::FloatValue> repeated_float_wrapper{};
  std::vector<tfmem::DoubleValue> repeated_double_wrapper{};
  std::vector<tfmem::StringValue> repeated_string_wrapper{};
  std::vector<tfmem::BytesValue> repeated_bytes_wrapper{};
  std::optional<tfmem::Duration> optional_duration{};
  std::optional<tfmem::Timestamp> optional_timestamp{};
  std::optional<tfmem::FieldMask> optional_field_mask{};
  std::optional<tfmem::Struct> optional_struct{};
  std::optional<tfmem::Any> optional_any{};
  std::optional<tfmem::Value> optional_value{};
  tfmem::NullValue optional_null_value{};
  std::vector<tfmem::Duration> repeated_duration{};
  std::vector<tfmem::Timestamp> repeated_timestamp{};
  std::vector<tfmem::FieldMask> repeated_fieldmask{};
  std::vector<tfmem::Struct> repeated_struct{};
  std::vector<tfmem::Any> repeated_any{};
  std::vector<tfmem::Value> repeated_value{};
  std::vector<tfmem::ListValue> repeated_list_value{};
  std::int32_t name_1{};
  std::int32_t name_2{};
  std::int32_t name_3{};
  std::int32_t name_4{};
  std::int32_t name_5{};
  std::int32_t name_6{};
  std::int32_t name_7{};
  std::int32_t name_8{};
  std::int32_t name_9{};
  std::int32_t name_10{};
  std::int32_t name_11{};
  std::int32_t name_12{};
  std::int32_t name_13{};
  std::int32_t name_14{};
  std::int32_t name_15{};
  std::int32_t name_16{};
  std::int32_t name_17{};
  std::int32_t name_18{};
  std::variant<std::monostate, std::uint32_t, NestedMessage, std::string, std::string, bool,
               std::uint64_t, float, double, NestedEnum, tfmem::NullValue>
      oneof_field{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<TestAllTypesProto3>) {
  using T = TestAllTypesProto3;
  using enum tfmem::FieldType;
  using tfmem::alternative, tfmem::field, tfmem::oneof, tfmem::reserved;
  return tfmem::message(
      "protobuf_test_messages.proto3.TestAllTypesProto3",
      field(1, "optional_int32", &T::optional_int32),
      field(2, "optional_int64", &T::optional_int64),
      field(3, "optional_uint32", &T::optional_uint32),
      field(4, "optional_uint64", &T::optional_uint64),
      field(5, "optional_sint32", &T::optional_sint32, {.type = sint32}),
      field(6, "optional_sint64", &T::optional_sint64, {.type = sint64}),
      field(7, "optional_fixed32", &T::optional_fixed32, {.type = fixed32}),
      field(8, "optional_fixed64", &T::optional_fixed64, {.type = fixed64}),
      field(9, "optional_sfixed32", &T::optional_sfixed32, {.type = sfixed32}),
      field(10, "optional_sfixed64", &T::optional_sfixed64, {.type = sfixed64}),
      field(11, "optional_float", &T::optional_float),
      field(12, "optional_double", &T::optional_double),
      field(13, "optional_bool", &T::optional_bool),
      field(14, "optional_string", &T::optional_string),
      field(15, "optional_bytes", &T::optional_bytes, {.type = bytes}),
      field(18, "optional_nested_message", &T::optional_nested_message),
      field(19, "optional_foreign_message", &T::optional_foreign_message),
      field(21, "optional_nested_enum", &T::optional_nested_enum),
      field(22, "optional_foreign_enum", &T::optional_foreign_enum),
      field(23, "optional_aliased_enum", &T::optional_aliased_enum),
      field(24, "optional_string_piece", &T::optional_string_piece),
      field(25, "optional_cord", &T::optional_cord),
      field(27, "recursive_message", &T::recursive_message),
      field(31, "repeated_int32", &T::repeated_int32),
      field(32, "repeated_int64", &T::repeated_int64),
      field(33, "repeated_uint32", &T::repeated_uint32),
      field(34, "repeated_uint64", &T::repeated_uint64),
      field(35, "repeated_sint32", &T::repeated_sint32, {.type = sint32}),
      field(36, "repeated_sint64", &T::repeated_sint64, {.type = sint64}),
      field(37, "repeated_fixed32", &T::repeated_fixed32, {.type = fixed32}),
      field(38, "repeated_fixed64", &T::repeated_fixed64, {.type = fixed64}),
      field(39, "repeated_sfixed32", &T::repeated_sfixed32, {.type = sfixed32}),
      field(40, "repeated_sfixed64", &T::repeated_sfixed64, {.type = sfixed64}),
      field(41, "repeated_float", &T::repeated_float),
      field(42, "repeated_double", &T::repeated_double),
      field(43, "repeated_bool", &T::repeated_bool),
      field(44, "repeated_string", &T::repeated_string),
      field(45, "repeated_bytes", &T::repeated_bytes, {.type = bytes}),
      field(48, "repeated_nested_message", &T::repeated_nested_message),
      field(49, "repeated_foreign_message", &T::repeated_foreign_message),
      field(51, "repeated_nested_enum", &T::repeated_nested_enum),
      field(52, "repeated_foreign_enum", &T::repeated_foreign_enum),
      field(54, "repeated_string_piece", &T::repeated_string_piece),
      field(55, "repeated_cord", &T::repeated_cord),
      field(75, "packed_int32", &T::packed_int32),
      field(76, "packed_int64", &T::packed_int64),
      field(77, "packed_uint32", &T::packed_uint32),
      field(78, "packed_uint64", &T::packed_uint64),
      field(79, "packed_sint32", &T::packed_sint32, {.type = sint32}),
      field(80, "packed_sint64", &T::packed_sint64, {.type = sint64}),
      field(81, "packed_fixed32", &T::packed_fixed32, {.type = fixed32}),
      field(82, "packed_fixed64", &T::packed_fixed64, {.type = fixed64}),
      field(83, "packed_sfixed32", &T::packed_sfixed32, {.type = sfixed32}),
      field(84, "packed_sfixed64", &T::packed_sfixed64, {.type = sfixed64}),
      field(85, "packed_float", &T::packed_float),
      field(86, "packed_double", &T::packed_double),
      field(87, "packed_bool", &T::packed_bool),
      field(88, "packed_nested_enum", &T::packed_nested_enum),
      field(89, "unpacked_int32", &T::unpacked_int32, {.packed = false}),
      field(90, "unpacked_int64", &T::unpacked_int64, {.packed = false}),
      field(91, "unpacked_uint32", &T::unpacked_uint32, {.packed = false}),
      field(92, "unpacked_uint64", &T::unpacked_uint64, {.packed = false}),
      field(93, "unpacked_sint32", &T::unpacked_sint32, {.type = sint32, .packed = false}),
      field(94, "unpacked_sint64", &T::unpacked_sint64, {.type = sint64, .packed = false}),
      field(95, "unpacked_fixed32", &T::unpacked_fixed32, {.type = fixed32, .packed = false}),
      field(96, "unpacked_fixed64", &T::unpacked_fixed64, {.type = fixed64, .packed = false}),
      field(97, "unpacked_sfixed32", &T::unpacked_sfixed32, {.type = sfixed32, .packed = false}),
      field(98, "unpacked_sfixed64", &T::unpacked_sfixed64, {.type = sfixed64, .packed = false}),
      field(99, "unpacked_float", &T::unpacked_float, {.packed = false}),
      field(100, "unpacked_double", &T::unpacked_double, {.packed = false}),
      field(101, "unpacked_bool", &T::unpacked_bool, {.packed = false}),
      field(102, "unpacked_nested_enum", &T::unpacked_nested_enum, {.packed = false}),
      field(56, "map_int32_int32", &T::map_int32_int32),
      field(57, "map_int64_int64", &T::map_int64_int64),
      field(58, "map_uint32_uint32", &T::map_uint32_uint32),
      field(59, "map_uint64_uint64", &T::map_uint64_uint64),
      field(60, "map_sint32_sint32", &T::map_sint32_sint32, {.key_type = sint32, .type = sint32}),
      field(61, "map_sint64_sint64", &T::map_sint64_sint64, {.key_type = sint64, .type = sint64}),
      field(62,
            "map_fixed32_fixed32",
            &T::map_fixed32_fixed32,
            {.key_type = fixed32, .type = fixed32}),
      field(63,
            "map_fixed64_fixed64",
            &T::map_fixed64_fixed64,
            {.key_type = fixed64, .type = fixed64}),
      field(64,
            "map_sfixed32_sfixed32",
            &T::map_sfixed32_sfixed32,
            {.key_type = sfixed32, .type = sfixed32}),
      field(65,
            "map_sfixed64_sfixed64",
            &T::map_sfixed64_sfixed64,
            {.key_type = sfixed64, .type = sfixed64}),
      field(66, "map_int32_float", &T::map_int32_float),
      field(67, "map_int32_double", &T::map_int32_double),
      field(68, "map_bool_bool", &T::map_bool_bool),
      field(69, "map_string_string", &T::map_string_string),
      field(70, "map_string_bytes", &T::map_string_bytes, {.type = bytes}),
      field(71, "map_string_nested_message", &T::map_string_nested_message),
      field(72, "map_string_foreign_message", &T::map_string_foreign_message),
      field(73, "map_string_nested_enum", &T::map_string_nested_enum),
      field(74, "map_string_foreign_enum", &T::map_string_foreign_enum),
      field(201, "optional_bool_wrapper", &T::optional_bool_wrapper),
      field(202, "optional_int32_wrapper", &T::optional_int32_wrapper),
      field(203, "optional_int64_wrapper", &T::optional_int64_wrapper),
      field(204, "optional_uint32_wrapper", &T::optional_uint32_wrapper),
      field(205, "optional_uint64_wrapper", &T::optional_uint64_wrapper),
      field(206, "optional_float_wrapper", &T::optional_float_wrapper),
      field(207, "optional_double_wrapper", &T::optional_double_wrapper),
      field(208, "optional_string_wrapper", &T::optional_string_wrapper),
      field(209, "optional_bytes_wrapper", &T::optional_bytes_wrapper),
      field(211, "repeated_bool_wrapper", &T::repeated_bool_wrapper),
      field(212, "repeated_int32_wrapper", &T::repeated_int32_wrapper),
      field(213, "repeated_int64_wrapper", &T::repeated_int64_wrapper),
      field(214, "repeated_uint32_wrapper", &T::repeated_uint32_wrapper),
      field(215, "repeated_uint64_wrapper", &T::repeated_uint64_wrapper),
      field(216, "repeated_float_wrapper", &T::repeated_float_wrapper),
      field(217, "repeated_double_wrapper", &T::repeated_double_wrapper),
      field(218, "repeated_string_wrapper", &T::repeated_string_wrapper),
      field(219, "repeated_bytes_wrapper", &T::repeated_bytes_wrapper),
      field(301, "optional_duration", &T::optional_duration),
      field(302, "optional_timestamp", &T::optional_timestamp),
      field(303, "optional_field_mask", &T::optional_field_mask),
      field(304, "optional_struct", &T::optional_struct),
      field(305, "optional_any", &T::optional_any),
      field(306, "optional_value", &T::optional_value),
      field(307, "optional_null_value", &T::optional_null_value),
      field(311, "repeated_duration", &T::repeated_duration),
      field(312, "repeated_timestamp", &T::repeated_timestamp),
      field(313, "repeated_fieldmask", &T::repeated_fieldmask),
      field(324, "repeated_struct", &T::repeated_struct),
      field(315, "repeated_any", &T::repeated_any),
      field(316, "repeated_value", &T::repeated_value),
      field(317, "repeated_list_value", &T::repeated_list_value),
      field(401, "fieldname1", &T::name_1),
      field(402, "field_name2", &T::name_2),
      field(403, "_field_name3", &T::name_3),
      field(404, "field__name4_", &T::name_4),
      field(405, "field0name5", &T::name_5),
      field(406, "field_0_name6", &T::name_6),
      field(407, "fieldName7", &T::name_7),
      field(408, "FieldName8", &T::name_8),
      field(409, "field_Name9", &T::name_9),
      field(410, "Field_Name10", &T::name_10),
      field(411, "FIELD_NAME11", &T::name_11),
      field(412, "FIELD_name12", &T::name_12),
      field(413, "__field_name13", &T::name_13),
      field(414, "__Field_name14", &T::name_14),
      field(415, "field__name15", &T::name_15),
      field(416, "field__Name16", &T::name_16),
      field(417, "field_name17__", &T::name_17),
      field(418, "Field_name18__", &T::name_18),
      oneof("oneof_field",
            &T::oneof_field,
            alternative(111, "oneof_uint32"),
            alternative(112, "oneof_nested_message"),
            alternative(113, "oneof_string"),
            alternative(114, "oneof_bytes", {.type = bytes}),
            alternative(115, "oneof_bool"),
            alternative(116, "oneof_uint64"),
            alternative(117, "oneof_float"),
            alternative(118, "oneof_double"),
            alternative(119, "oneof_enum"),
            alternative(120, "oneof_null_value")),
      reserved(501, 510),
      reserved(999999),
      reserved("reserved_field"));
}

}  // namespace conformance
