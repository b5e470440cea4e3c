#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

// JSON with no schema, as messages. In JSON each is written as what it holds.

enum class NullValue : std::int32_t { NULL_VALUE = 0 };

struct Struct;
struct ListValue;

/// Any JSON value. JSON has no form for a number that is not finite.
struct Value {
  std::variant<std::monostate, NullValue, double, std::string, bool, Box<Struct>, Box<ListValue>>
      kind{};
  UnknownFields unknown_fields{};
};

/// A JSON object.
struct Struct {
  std::map<std::string, Value> fields{};
  UnknownFields unknown_fields{};
};

/// A JSON list.
struct ListValue {
  std::vector<Value> values{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<NullValue>) {
  return enumeration<NullValue>("google.protobuf.NullValue",
                                {{"NULL_VALUE", NullValue::NULL_VALUE}});
}

constexpr auto tfmem_schema(Type<Value>) {
  return message("google.protobuf.Value",
                 oneof("kind",
                       &Value::kind,
                       alternative(1, "null_value"),
                       alternative(2, "number_value"),
                       alternative(3, "string_value"),
                       alternative(4, "bool_value"),
                       alternative(5, "struct_value"),
                       alternative(6, "list_value")));
}

constexpr auto tfmem_schema(Type<Struct>) {
  return message("google.protobuf.Struct", field(1, "fields", &Struct::fields));
}

constexpr auto tfmem_schema(Type<ListValue>) {
  return message("google.protobuf.ListValue", field(1, "values", &ListValue::values));
}

}  // namespace tfmem::inline TFMEM_RELEASE
