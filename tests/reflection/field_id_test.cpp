#include <gtest/gtest.h>

#include <cstdint>
#include <string>
#include <type_traits>

#include "tfmem/messages/step_stats.hpp"
#include "tfmem/reflection.hpp"

namespace {

static_assert(!std::is_convertible_v<double, tfmem::FieldId>);
static_assert(!std::is_convertible_v<tfmem::DeviceStepStats, tfmem::IndexOrKey>);

std::string text_at(tfmem::MessageView message, tfmem::FieldId field, tfmem::IndexOrKey place) {
  return message.get<std::string>(field, place).value();
}

TEST(FieldId, CanBePassedOnByAProgramsOwnFunction) {
  const tfmem::DeviceStepStats device{.thread_names = {{7, "worker"}}};
  const tfmem::FieldDescriptor& field = *tfmem::descriptor<tfmem::DeviceStepStats>().find(3U);
  const tfmem::FieldValue key = tfmem::reflect(device).keys(field).value().front();

  EXPECT_EQ(text_at(device, "thread_names", 7), "worker");
  EXPECT_EQ(text_at(device, std::string("threadNames"), std::uint64_t{7}), "worker");
  EXPECT_EQ(text_at(device, 3, key), "worker");
  EXPECT_EQ(text_at(device, field, 7), "worker");
}

}  // namespace
