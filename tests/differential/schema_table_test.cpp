// Holds proto/ against TensorFlow's own schemas.

#include "support/schema_table.hpp"

#include <gmock/gmock.h>
#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <gtest/gtest.h>

#include <algorithm>
#include <string>

#include "tensorflow/core/framework/log_memory.pb.h"
#include "tensorflow/core/protobuf/config.pb.h"
#include "tsl/profiler/protobuf/xplane.pb.h"
#include "xla/tsl/protobuf/bfc_memory_map.pb.h"

namespace {

using google::protobuf::Descriptor;
using google::protobuf::FieldDescriptor;
using google::protobuf::FileDescriptor;
using support::row;

std::string value_type_of(const FieldDescriptor& field) {
  if (const auto* message = field.message_type()) return std::string(message->full_name());
  if (const auto* enumeration = field.enum_type()) return std::string(enumeration->full_name());
  return std::string(field.type_name());
}

std::string type_of(const FieldDescriptor& field) {
  if (!field.is_map()) return value_type_of(field);
  const Descriptor& entry = *field.message_type();
  return value_type_of(*entry.map_key()) + "," + value_type_of(*entry.map_value());
}

std::string label_of(const FieldDescriptor& field) {
  if (field.is_map()) return "map";
  if (field.is_repeated()) return field.is_packed() ? "packed" : "repeated";
  return field.containing_oneof() == nullptr ? "singular" : "optional";
}

void add_rows(const Descriptor& message, support::Rows& rows) {
  if (message.options().map_entry()) return;
  for (int i = 0; i < message.nested_type_count(); ++i) add_rows(*message.nested_type(i), rows);
  for (int i = 0; i < message.field_count(); ++i) {
    const FieldDescriptor& field = *message.field(i);
    rows.insert(row(message.full_name(), field.name(), field.number(), type_of(field),
                    label_of(field) + (field.options().deprecated() ? " deprecated" : "")));
  }
}

void add_rows(const FileDescriptor& file, support::Rows& rows) {
  for (int i = 0; i < file.dependency_count(); ++i) add_rows(*file.dependency(i), rows);
  for (int i = 0; i < file.message_type_count(); ++i) add_rows(*file.message_type(i), rows);
  for (int i = 0; i < file.enum_type_count(); ++i) {
    const auto& enumeration = *file.enum_type(i);
    for (int j = 0; j < enumeration.value_count(); ++j) {
      const auto& value = *enumeration.value(j);
      rows.insert(row(enumeration.full_name(), value.name(), value.number()));
    }
  }
}

TEST(SchemaTable, ProtoFilesAreTensorFlows) {
  support::Rows declared;
  add_rows(*tensorflow::RunMetadata::descriptor()->file(), declared);
  add_rows(*tensorflow::MemoryLogStep::descriptor()->file(), declared);
  add_rows(*tensorflow::MemoryDump::descriptor()->file(), declared);
  add_rows(*tensorflow::profiler::XSpace::descriptor()->file(), declared);

  support::Rows expected = support::tensorflow_schema();
  std::erase_if(expected, [](const std::string& line) {
    return line.starts_with("tensorflow.RunMetadata\t") &&
           std::count(line.begin(), line.end(), '\t') == 2;
  });
  EXPECT_THAT(declared, testing::ContainerEq(expected));
}

}  // namespace
