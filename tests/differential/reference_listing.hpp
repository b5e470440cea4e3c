#pragma once

// `support::listing_of` for libprotobuf's messages, by reflection.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/message.h>
#include <google/protobuf/unknown_field_set.h>

#include <cstdint>
#include <string>
#include <vector>

#include "support/listing.hpp"

namespace reference {

namespace protobuf = google::protobuf;

inline std::string listing_of(const protobuf::UnknownFieldSet& fields) {
  using tfmem::WireType;
  std::string listing;
  for (int i = 0; i < fields.field_count(); ++i) {
    const protobuf::UnknownField& field = fields.field(i);
    const auto add = [&](WireType type, const std::string& value) {
      listing += support::listed(
          support::unknown_name(static_cast<std::uint32_t>(field.number()), type), value);
    };
    switch (field.type()) {
      case protobuf::UnknownField::TYPE_VARINT:
        add(WireType::varint, std::to_string(field.varint()));
        break;
      case protobuf::UnknownField::TYPE_FIXED32:
        add(WireType::fixed32, std::to_string(field.fixed32()));
        break;
      case protobuf::UnknownField::TYPE_FIXED64:
        add(WireType::fixed64, std::to_string(field.fixed64()));
        break;
      case protobuf::UnknownField::TYPE_LENGTH_DELIMITED:
        add(WireType::length_delimited, support::to_hex(field.length_delimited()));
        break;
      case protobuf::UnknownField::TYPE_GROUP:
        add(WireType::start_group, support::braced(listing_of(field.group())));
        break;
    }
  }
  return listing;
}

inline std::string listing_of(const protobuf::Message& message);

/// The value of a singular field, or element `index` of a repeated one.
inline std::string listing_of(const protobuf::Message& message,
                              const protobuf::FieldDescriptor* field, int index = 0) {
  using Field = protobuf::FieldDescriptor;
  using Reflection = protobuf::Reflection;
  const Reflection& reflection = *message.GetReflection();
  const auto scalar = [&](auto singular, auto repeated) {
    return support::listing_of(field->is_repeated() ? (reflection.*repeated)(message, field, index)
                                                    : (reflection.*singular)(message, field));
  };
  switch (field->cpp_type()) {
    case Field::CPPTYPE_INT32:
      return scalar(&Reflection::GetInt32, &Reflection::GetRepeatedInt32);
    case Field::CPPTYPE_INT64:
      return scalar(&Reflection::GetInt64, &Reflection::GetRepeatedInt64);
    case Field::CPPTYPE_UINT32:
      return scalar(&Reflection::GetUInt32, &Reflection::GetRepeatedUInt32);
    case Field::CPPTYPE_UINT64:
      return scalar(&Reflection::GetUInt64, &Reflection::GetRepeatedUInt64);
    case Field::CPPTYPE_FLOAT:
      return scalar(&Reflection::GetFloat, &Reflection::GetRepeatedFloat);
    case Field::CPPTYPE_DOUBLE:
      return scalar(&Reflection::GetDouble, &Reflection::GetRepeatedDouble);
    case Field::CPPTYPE_BOOL:
      return scalar(&Reflection::GetBool, &Reflection::GetRepeatedBool);
    case Field::CPPTYPE_ENUM:
      return scalar(&Reflection::GetEnumValue, &Reflection::GetRepeatedEnumValue);
    case Field::CPPTYPE_STRING:
      return scalar(&Reflection::GetString, &Reflection::GetRepeatedString);
    default:
      return listing_of(field->is_repeated() ? reflection.GetRepeatedMessage(message, field, index)
                                             : reflection.GetMessage(message, field));
  }
}

inline std::string listing_of(const protobuf::Message& message) {
  const protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const protobuf::FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  std::string listing;
  for (const protobuf::FieldDescriptor* field : fields) {
    std::vector<std::string> entries;
    for (int i = 0; i < (field->is_repeated() ? reflection.FieldSize(message, field) : 1); ++i) {
      if (field->is_map()) {
        const protobuf::Message& entry = reflection.GetRepeatedMessage(message, field, i);
        entries.push_back(listing_of(entry, field->message_type()->map_key()) + ':' +
                          listing_of(entry, field->message_type()->map_value()));
      } else {
        listing += support::listed(field->name(), listing_of(message, field, i));
      }
    }
    listing += support::listed_entries(field->name(), entries);
  }
  return support::braced(listing + listing_of(reflection.GetUnknownFields(message)));
}

}  // namespace reference
