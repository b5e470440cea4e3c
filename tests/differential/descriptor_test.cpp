// Descriptors against those of libprotobuf's generated classes.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "differential/reference.hpp"
#include "support/everything.hpp"
#include "support/probe.hpp"
#include "tfmem/messages.hpp"
#include "tfmem/reflection.hpp"

namespace {

namespace protobuf = google::protobuf;

void compare(const tfmem::EnumDescriptor& ours, const protobuf::EnumDescriptor& theirs) {
  EXPECT_EQ(std::string(ours.full_name), theirs.full_name());
  ASSERT_EQ(ours.values.size(), static_cast<std::size_t>(theirs.value_count()));
  int index = 0;
  for (const tfmem::EnumValue& value : ours.values) {
    EXPECT_EQ(std::string(value.name), theirs.value(index)->name());
    EXPECT_EQ(value.number, theirs.value(index++)->number());
  }
}

void compare(const tfmem::FieldDescriptor& ours, const protobuf::FieldDescriptor& theirs) {
  EXPECT_EQ(std::string(ours.name), theirs.name());
  EXPECT_EQ(std::string(ours.json_name), theirs.json_name());
  EXPECT_EQ(ours.repeated, theirs.is_repeated());
  EXPECT_EQ(ours.packed, theirs.is_packed());
  EXPECT_EQ(ours.deprecated, theirs.options().deprecated());
  EXPECT_EQ(!ours.repeated && ours.shape != tfmem::Shape::plain, theirs.has_presence());
  const protobuf::OneofDescriptor* const oneof = theirs.real_containing_oneof();
  EXPECT_EQ(ours.oneof, oneof != nullptr ? std::string(oneof->name()) : std::string());

  ASSERT_EQ(ours.shape == tfmem::Shape::map, theirs.is_map());
  const protobuf::FieldDescriptor* value = &theirs;
  if (theirs.is_map()) {
    EXPECT_EQ(static_cast<int>(ours.key_type), theirs.message_type()->map_key()->type());
    value = theirs.message_type()->map_value();
  }
  ASSERT_EQ(static_cast<int>(ours.type), value->type());
  if (value->enum_type() != nullptr) compare(*ours.enum_type, *value->enum_type());
  if (value->message_type() != nullptr) {
    EXPECT_EQ(std::string(ours.message_type()->full_name), value->message_type()->full_name());
  }
}

void compare(const tfmem::MessageDescriptor& ours) {
  const protobuf::Descriptor& theirs = *reference::make(ours.full_name)->GetDescriptor();
  EXPECT_EQ(ours.fields.size(), static_cast<std::size_t>(theirs.field_count())) << ours.full_name;
  for (const tfmem::FieldDescriptor& field : ours.fields) {
    SCOPED_TRACE(std::string(ours.full_name) + "." + std::string(field.name));
    const auto* const twin = theirs.FindFieldByNumber(static_cast<int>(field.number));
    ASSERT_NE(twin, nullptr);
    compare(field, *twin);
  }
}

TEST(LibprotobufDescriptors, DescribeEveryMessageInTheSameWay) {
  using tfmem::descriptor;
  std::vector pending{&descriptor<tfmem::TensorMemoryStats>(),
                      &descriptor<tfmem::RunMetadata>(),
                      &descriptor<tfmem::MemoryDump>(),
                      &descriptor<tfmem::XSpace>(),
                      &descriptor<tfmem::MemoryLogStep>(),
                      &descriptor<tfmem::MemoryLogTensorAllocation>(),
                      &descriptor<tfmem::MemoryLogTensorDeallocation>(),
                      &descriptor<tfmem::MemoryLogTensorOutput>(),
                      &descriptor<tfmem::MemoryLogRawAllocation>(),
                      &descriptor<tfmem::MemoryLogRawDeallocation>(),
                      &descriptor<support::Probe>(),
                      &descriptor<support::Everything>()};
  std::set<const tfmem::MessageDescriptor*> compared;
  while (!pending.empty()) {
    const tfmem::MessageDescriptor* const type = pending.back();
    pending.pop_back();
    if (type == nullptr || !compared.insert(type).second) continue;
    compare(*type);
    for (const tfmem::FieldDescriptor& field : type->fields) {
      pending.push_back(field.message_type());
    }
  }
  EXPECT_GE(compared.size(), 35U);
}

}  // namespace
