// The field lists that the plugin writes for proto/ are those that the library has by hand.

#include <gtest/gtest.h>

#include <map>
#include <string>
#include <string_view>

#include "plugin/proof/field_line.hpp"
#include "support/messages.hpp"
#include "tensorflow/core/framework/log_memory.tfmem.hpp"
#include "tensorflow/core/protobuf/config.tfmem.hpp"
#include "tfmem/tensor_memory_stats.tfmem.hpp"
#include "tsl/profiler/protobuf/xplane.tfmem.hpp"
#include "xla/tsl/protobuf/bfc_memory_map.tfmem.hpp"

namespace {

using Listings = std::map<std::string_view, std::string>;

void add_listing(const tfmem::MessageDescriptor& type, Listings& listings) {
  const auto [listing, is_new] = listings.try_emplace(type.full_name);
  if (!is_new) return;
  for (const tfmem::FieldDescriptor& field : type.fields) {
    listing->second += proof::declaration_of(field) + "\n";
    if (const auto* held = field.message_type()) add_listing(*held, listings);
  }
}

/// The fields of these messages and of all that they hold.
template <class... Types>
Listings listings_of(support::TypeList<Types...>) {
  Listings listings;
  (add_listing(tfmem::descriptor<Types>(), listings), ...);
  return listings;
}

TEST(Generated, FieldListsEqualTheHandWrittenOnes) {
  namespace tf = generated::tensorflow;
  using Roots =
      support::TypeList<tf::RunMetadata, tf::MemoryDump, tf::profiler::XSpace, tf::MemoryLogStep,
                        tf::MemoryLogTensorAllocation, tf::MemoryLogTensorDeallocation,
                        tf::MemoryLogTensorOutput, tf::MemoryLogRawAllocation,
                        tf::MemoryLogRawDeallocation, generated::tfmem::TensorMemoryStats>;
  EXPECT_EQ(listings_of(Roots{}), listings_of(support::BuiltInMessages{}));
}

}  // namespace
