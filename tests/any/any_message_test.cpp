#include <gtest/gtest.h>

#include <cstdint>
#include <functional>
#include <string>
#include <utility>
#include <vector>

#include "support/messages.hpp"
#include "support/results.hpp"
#include "tfmem/any.hpp"

namespace {

using support::code_of, support::outcome_of;
using tfmem::AllocationDescription, tfmem::AnyMessage, tfmem::ErrorCode, tfmem::MemoryStats;

struct Counter {
  std::int32_t step = 1;
};

constexpr auto tfmem_schema(tfmem::Type<Counter>) {
  return tfmem::message("test.Counter", tfmem::field(1, "step", &Counter::step));
}

MemoryStats stats() { return {.temp_memory_size = 5, .persistent_tensor_alloc_ids = {1, 2}}; }

TEST(AnyMessage, CastsBackToItsOwnTypeOnly) {
  AnyMessage any = stats();
  EXPECT_EQ(&any.descriptor(), &tfmem::descriptor<MemoryStats>());
  EXPECT_EQ(*std::as_const(any).as<MemoryStats>(), stats());
  EXPECT_EQ(any.as<AllocationDescription>(), nullptr);
}

TEST(AnyMessage, CopiesAreDeepAndAssignmentChangesTheType) {
  const AnyMessage original = stats();
  AnyMessage copy = original;
  EXPECT_EQ(copy, original);
  copy.as<MemoryStats>()->temp_memory_size = 6;
  EXPECT_NE(copy, original);
  copy = Counter{};
  EXPECT_EQ(copy.descriptor().full_name, "test.Counter");
}

TEST(AnyMessage, IsBlankAndUsableAfterAMove) {
  std::vector<AnyMessage> messages{stats()};
  const AnyMessage taken = std::move(messages[0]);
  EXPECT_EQ(taken, AnyMessage(stats()));
  EXPECT_EQ(messages[0], AnyMessage(MemoryStats{}));
  tfmem::reflect(messages[0]).set(1, 9).value();
  EXPECT_EQ(tfmem::to_text(messages[0]), "temp_memory_size: 9\n");
  EXPECT_EQ(tfmem::default_instance<MemoryStats>(), MemoryStats{});
}

TEST(AnyMessage, ComparesTypesAndHashesLikeItsMessage) {
  EXPECT_NE(AnyMessage(MemoryStats{}), AnyMessage(AllocationDescription{}));
  EXPECT_EQ(std::hash<AnyMessage>{}(stats()), std::hash<MemoryStats>{}(stats()));
}

TEST(AnyMessage, WritesEachFormatLikeItsMessage) {
  AnyMessage any = stats();
  EXPECT_EQ(tfmem::encode(any).value(), tfmem::encode(stats()).value());
  EXPECT_EQ(tfmem::encoded_size(any), tfmem::encoded_size(stats()));
  EXPECT_EQ(tfmem::to_json(any, {.indent = 1}).value(),
            tfmem::to_json(stats(), {.indent = 1}).value());
  EXPECT_EQ(testing::PrintToString(any), tfmem::to_text(stats(), {.single_line = true}));
  EXPECT_EQ(code_of(tfmem::encode(any, {.max_bytes = 1})), ErrorCode::size_limit);
#ifdef __cpp_lib_format
  EXPECT_EQ(std::format("{:#}", any), tfmem::to_text(stats()));
#endif
}

TEST(AnyMessage, ReadingReplacesItsContentAndAnErrorClearsIt) {
  AnyMessage any = MemoryStats{.persistent_memory_size = 3};
  tfmem::decode_into(tfmem::encode(stats()).value(), any).value();
  EXPECT_EQ(any, AnyMessage(stats()));
  tfmem::from_json_into(R"({"tempMemorySize":1})", any).value();
  EXPECT_EQ(tfmem::to_text(any), "temp_memory_size: 1\n");
  tfmem::from_text_into("persistent_memory_size: 2", any).value();
  EXPECT_EQ(tfmem::to_text(any), "persistent_memory_size: 2\n");
  EXPECT_EQ(code_of(tfmem::from_text_into("temp_memory_size: 1 x: 2", any)),
            ErrorCode::unknown_name);
  EXPECT_EQ(any, AnyMessage(MemoryStats{}));
}

TEST(AnyMessage, ReadsTextThatItHolds) {
  AnyMessage any = AllocationDescription{.allocator_name = "allocator_name: 'a name of some size'"};
  tfmem::from_text_into(any.as<AllocationDescription>()->allocator_name, any).value();
  EXPECT_EQ(any.as<AllocationDescription>()->allocator_name, "a name of some size");
}

TEST(AnyMessage, MergesBytesAndMessagesOfItsOwnType) {
  AnyMessage any = stats();
  tfmem::merge(any, any).value();
  tfmem::merge_from(tfmem::encode(stats()).value(), any).value();
  EXPECT_EQ(outcome_of(tfmem::merge(AnyMessage(Counter{}), any)),
            "cannot merge test.Counter into tensorflow.MemoryStats");
  EXPECT_EQ(any.as<MemoryStats>()->persistent_tensor_alloc_ids,
            (std::vector<std::int64_t>{1, 2, 1, 2, 1, 2}));
  tfmem::clear(any);
  EXPECT_EQ(tfmem::encoded_size(any), 0U);
}

TEST(MakeMessage, KnowsEveryBuiltInTypeByItsFullName) {
  support::for_each_type(support::BuiltInMessages{}, []<class T>(tfmem::Type<T>) {
    EXPECT_EQ(tfmem::make_message(support::full_name<T>).value(), AnyMessage(T{}));
  });
  EXPECT_EQ(outcome_of(tfmem::make_message("MemoryStats")),
            R"(no message type has the full name "MemoryStats")");
}

TEST(MakeMessage, MakesTheCallersOwnTypesBlank) {
  const AnyMessage any = tfmem::make_message<Counter>("test.Counter").value();
  EXPECT_EQ(any.as<Counter>()->step, 0);
  EXPECT_EQ(code_of(tfmem::make_one_of<Counter>("tensorflow.MemoryStats")),
            ErrorCode::unknown_name);
}

TEST(AnyMessage, IsReflectedWhenConst) {
  const tfmem::AnyMessage any = tfmem::MemoryStats{.temp_memory_size = 3};
  EXPECT_EQ(tfmem::reflect(any).descriptor().full_name, "tensorflow.MemoryStats");
  EXPECT_EQ(tfmem::reflect(any).get<std::int64_t>(1).value(), 3);
}

}  // namespace
