// Descriptor sets, read and written through the header generated from descriptor.proto.

#include <gtest/gtest.h>

#include <algorithm>
#include <cstdlib>
#include <string>

#include "google/protobuf/descriptor.tfmem.hpp"
#include "support/data.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace {

using generated::google::protobuf::FileDescriptorSet;

/// Unknown fields would come back too, so this also looks for a file that the set must have.
void expect_same_descriptors(const std::string& path, const std::string& file_name) {
  const std::string bytes = support::read_file(path);
  const auto set = tfmem::decode<FileDescriptorSet>(bytes);
  ASSERT_EQ(support::outcome_of(set), "ok");
  EXPECT_TRUE(std::ranges::any_of(set->file, [&](const auto& file) {
    return file.name == file_name && !file.message_type.empty();
  }));
  EXPECT_TRUE(tfmem::encode(*set).value() == bytes);
}

TEST(DescriptorSet, ProtocsComesBackByteForByte) {
  expect_same_descriptors(TFMEM_OWN_DESCRIPTORS, "google/protobuf/descriptor.proto");
}

TEST(DescriptorSet, TensorFlowsComesBackByteForByte) {
  const char* const path = std::getenv("TFMEM_TENSORFLOW_DESCRIPTORS");
  if (path == nullptr) GTEST_SKIP() << "TFMEM_TENSORFLOW_DESCRIPTORS is not set";
  expect_same_descriptors(path, "tensorflow/core/protobuf/config.proto");
}

TEST(DescriptorSet, ANamePartNeedsItsFields) {
  FileDescriptorSet set;
  auto& options = set.file.emplace_back().options.emplace();
  options.uninterpreted_option.emplace_back().name.emplace_back().name_part = "a";
  EXPECT_EQ(support::outcome_of(tfmem::encode(set)),
            "file[0].options.uninterpreted_option[0].name[0].is_extension: a required field is "
            "missing");
}

}  // namespace
