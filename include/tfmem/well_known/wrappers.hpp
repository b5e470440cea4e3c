#pragma once

#include <cstdint>
#include <string>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

// One value as a message, so that it can be absent. In JSON each is written as its bare value.

struct DoubleValue {
  double value = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<DoubleValue>) {
  return message("google.protobuf.DoubleValue", field(1, "value", &DoubleValue::value));
}

struct FloatValue {
  float value = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<FloatValue>) {
  return message("google.protobuf.FloatValue", field(1, "value", &FloatValue::value));
}

struct Int64Value {
  std::int64_t value = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<Int64Value>) {
  return message("google.protobuf.Int64Value", field(1, "value", &Int64Value::value));
}

struct UInt64Value {
  std::uint64_t value = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<UInt64Value>) {
  return message("google.protobuf.UInt64Value", field(1, "value", &UInt64Value::value));
}

struct Int32Value {
  std::int32_t value = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<Int32Value>) {
  return message("google.protobuf.Int32Value", field(1, "value", &Int32Value::value));
}

struct UInt32Value {
  std::uint32_t value = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<UInt32Value>) {
  return message("google.protobuf.UInt32Value", field(1, "value", &UInt32Value::value));
}

struct BoolValue {
  bool value = false;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<BoolValue>) {
  return message("google.protobuf.BoolValue", field(1, "value", &BoolValue::value));
}

struct StringValue {
  std::string value{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<StringValue>) {
  return message("google.protobuf.StringValue", field(1, "value", &StringValue::value));
}

struct BytesValue {
  std::string value{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<BytesValue>) {
  return message("google.protobuf.BytesValue",
                 field(1, "value", &BytesValue::value, {.type = FieldType::bytes}));
}

}  // namespace tfmem::inline TFMEM_RELEASE
