#pragma once

// Binary input that no writer with the same schema makes. It tells a closed enum from an open one,
// and a checked string from an unchecked one.

#include <google/protobuf/unknown_field_set.h>

#include <cstdint>
#include <string>
#include <vector>

#include "plugin/proof/peer.hpp"

namespace proof {

inline std::string bytes_of(const protobuf::UnknownFieldSet& fields) {
  std::string bytes;
  if (!fields.SerializeToString(&bytes)) throw std::runtime_error("cannot write a field");
  return bytes;
}

inline std::string varint_field(int number, std::uint64_t value) {
  protobuf::UnknownFieldSet fields;
  fields.AddVarint(number, value);
  return bytes_of(fields);
}

inline std::string payload_field(int number, const std::string& payload) {
  protobuf::UnknownFieldSet fields;
  fields.AddLengthDelimited(number, payload);
  return bytes_of(fields);
}

inline bool has_required_field(const Descriptor* type) {
  for (int i = 0; type != nullptr && i < type->field_count(); ++i) {
    if (type->field(i)->is_required()) return true;
  }
  return false;
}

inline std::vector<std::string> oddities_of(const FieldDescriptor& field) {
  const int number = field.number();
  // For an enum, the numbers 77 and 101 are most likely unnamed. For a string, 0xff is no UTF-8.
  std::vector<std::string> inputs{varint_field(number, 77)};
  if (field.is_map()) {
    // An old dynamic message, unlike a generated one, finds nothing missing in an absent value.
    const std::string value = has_required_field(field.message_type()->map_value()->message_type())
                                  ? payload_field(2, "")
                                  : "";
    for (const FieldDescriptor* part :
         {field.message_type()->map_key(), field.message_type()->map_value()}) {
      if (part->type() != FieldDescriptor::TYPE_STRING) continue;
      inputs.push_back(payload_field(number, payload_field(part->number(), "\xff") + value));
    }
  } else {
    inputs.push_back(payload_field(number, "\xff"));
    inputs.push_back(payload_field(number, "\x01\x65\x02\x03"));
  }
  return inputs;
}

}  // namespace proof
