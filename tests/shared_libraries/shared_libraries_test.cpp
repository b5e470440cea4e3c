#include <dlfcn.h>
#include <gtest/gtest.h>

#include <vector>

#include <tfmem/messages/step_stats.hpp>

#include "shared_libraries/plugin.hpp"

namespace {

struct Private {
  std::int32_t value = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Private>) {
  return tfmem::message("test.Private", tfmem::field(1, "value", &Private::value));
}

}  // namespace

// Clang leaves the inline namespace out of this type's name.
namespace versioned::inline v1 {

struct Pair {
  std::int32_t first = 0;
  std::int32_t second = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Pair>) {
  return tfmem::message("test.Pair", tfmem::field(1, "first", &Pair::first),
                        tfmem::field(2, "second", &Pair::second));
}

}  // namespace versioned::inline v1

namespace {

using shared::Kind, shared::Node;

/// The parameter is the plugin's path.
class FromAPlugin : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    void* const library = dlopen(GetParam(), RTLD_NOW | RTLD_LOCAL);
    ASSERT_NE(library, nullptr) << dlerror();
    reinterpret_cast<shared::MakeMessages*>(dlsym(library, "make_messages"))(messages);
  }

  std::vector<tfmem::AnyMessage> messages;
};

INSTANTIATE_TEST_SUITE_P(, FromAPlugin, testing::Values(TFMEM_DEFAULT_PLUGIN, TFMEM_HIDDEN_PLUGIN));

TEST_P(FromAPlugin, AMessageCastsComparesAndMerges) {
  ASSERT_NE(messages[0].as<Node>(), nullptr);
  EXPECT_EQ(messages[0].as<Node>()->kind, Kind::branch);
  EXPECT_NE(tfmem::reflect(messages[1]).as<tfmem::AllocationRecord>(), nullptr);
  EXPECT_EQ(messages[1], tfmem::AnyMessage(tfmem::AllocationRecord{.alloc_bytes = 8}));
  EXPECT_TRUE(tfmem::merge(tfmem::AnyMessage(Node{}), messages[0]));
}

TEST_P(FromAPlugin, ReflectionTakesThisProgramsValuesAndDescriptors) {
  const tfmem::MessageRef node = tfmem::reflect(messages[0]);
  EXPECT_TRUE(node.set(tfmem::descriptor<Node>().fields[0], Kind::leaf));
  EXPECT_TRUE(node.add("children", Node{.kind = Kind::branch}));
  EXPECT_EQ(node.get<Node>("children", 0).value().kind, Kind::branch);
}

TEST_P(FromAPlugin, AnotherTypeWithTheSameFullNameIsNotConfusedWithIt) {
  EXPECT_EQ(messages[0].as<shared::Twin>(), nullptr);
  EXPECT_FALSE(tfmem::reflect(messages[0]).add("children", shared::Twin{}));
  EXPECT_FALSE(tfmem::reflect(messages[0]).has(tfmem::descriptor<shared::Twin>().fields[0]));
  EXPECT_EQ(messages[2].as<Private>(), nullptr);
  EXPECT_EQ(messages[3].as<versioned::Pair>(), nullptr);
}

}  // namespace
