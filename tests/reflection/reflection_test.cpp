#include "tfmem/reflection.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <variant>
#include <vector>

#include "support/everything.hpp"
#include "support/probe.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/messages/memory_stats.hpp"

namespace {

using support::code_of, support::outcome_of;
using support::Color, support::Everything, support::Lists, support::Probe, support::Scalars;
using tfmem::descriptor, tfmem::ErrorCode, tfmem::MemoryStats, tfmem::reflect;
using tfmem::MessageRef, tfmem::MessageView;

static_assert(descriptor<MemoryStats>().full_name == "tensorflow.MemoryStats");
static_assert(descriptor<MemoryStats>().fields[1].json_name == "deviceTempMemorySize");
static_assert(descriptor<MemoryStats>().fields[1].deprecated);
static_assert(!std::is_constructible_v<MessageView, MemoryStats>);
static_assert(!std::is_constructible_v<MessageRef, const MemoryStats&>);

TEST(Descriptor, FindsAFieldByNameJsonNameOrNumber) {
  const tfmem::MessageDescriptor& type = descriptor<Everything>();
  const tfmem::FieldDescriptor* const field = type.find("renamed");
  ASSERT_NE(field, nullptr);
  EXPECT_EQ(type.find("otherName"), field);
  EXPECT_EQ(type.find(2048), field);
  EXPECT_EQ(type.find("retired"), nullptr);
  EXPECT_EQ(type.find(std::uint32_t{0}), nullptr);
  EXPECT_EQ(type.find(17), nullptr);
}

TEST(Descriptor, LeadsToTheTypesOfItsFieldsAndBackToItself) {
  const tfmem::MessageDescriptor& type = descriptor<Everything>();
  EXPECT_EQ(type.find("children")->message_type(), &type);
  EXPECT_EQ(type.find("scalars_by_string")->message_type(), &descriptor<Scalars>());
  EXPECT_EQ(type.find("renamed")->message_type(), nullptr);
  EXPECT_EQ(type.find("maybe_color")->enum_type, &descriptor<Color>());
}

TEST(Descriptor, KnowsAnEnumsAliasesAndPrefersTheFirstName) {
  EXPECT_EQ(descriptor<Color>().find("GREY")->number, 2);
  EXPECT_EQ(descriptor<Color>().find(2)->name, "GRAY");
  EXPECT_EQ(descriptor<Color>().find(7), nullptr);
}

/// Uses nothing but reflection.
void copy(MessageView from, MessageRef to) {
  for (const tfmem::FieldDescriptor* field : from.present_fields()) {
    const auto copy_one = [&](const auto&... place) {
      const tfmem::FieldValue value = from.get(*field, place...).value();
      const auto* const inner = std::get_if<MessageView>(&value);
      if (field->shape == tfmem::Shape::list) {
        inner ? copy(*inner, to.add(*field).value()) : to.add(*field, value).value();
      } else {
        inner ? copy(*inner, to.edit(*field, place...).value())
              : to.set(*field, place..., value).value();
      }
    };
    if (field->shape == tfmem::Shape::map) {
      for (const tfmem::FieldValue& key : from.keys(*field).value()) copy_one(key);
    } else if (field->repeated) {
      for (std::size_t i = 0; i < from.size(*field).value(); ++i) copy_one(i);
    } else {
      copy_one();
    }
  }
}

TEST(Reflection, CopiesAndClearsEveryKindOfField) {
  support::Random random(1);
  for (int round = 0; round < 100; ++round) {
    const auto original = support::random_message<Everything>(random);
    Everything copied;
    copy(original, copied);
    ASSERT_TRUE(copied == original) << round;
    for (const auto& field : descriptor<Everything>().fields) {
      reflect(copied).clear(field.number).value();
    }
    ASSERT_TRUE(copied == Everything{}) << round;
  }
}

TEST(Reflection, GetsAFieldAsItsOwnType) {
  const Scalars scalars{.one_sint64 = -5,
                        .one_float = 0.5F,
                        .one_bool = true,
                        .one_bytes = "\xff",
                        .one_color = Color::infrared};
  const MessageView view = reflect(scalars);
  EXPECT_EQ(view.get<std::int64_t>("one_sint64").value(), -5);
  EXPECT_EQ(view.get<std::int64_t>("oneSint64").value(), -5);
  EXPECT_EQ(view.get<float>(11).value(), 0.5F);
  EXPECT_TRUE(view.get<bool>("one_bool").value());
  EXPECT_EQ(view.get<std::string>("one_bytes").value(), "\xff");
  EXPECT_EQ(view.get<std::string_view>("one_bytes")->data(), scalars.one_bytes.data());
  EXPECT_EQ(view.get<Color>("one_color").value(), Color::infrared);
  EXPECT_EQ(view.get<tfmem::EnumValue>("one_color")->name, "INFRARED");
}

TEST(Reflection, AnAbsentFieldReadsAsItsDefaultAndStaysAbsent) {
  Everything message;
  const MessageRef ref = reflect(message);
  EXPECT_EQ(ref.get<std::int32_t>("chosen_sint32").value(), 0);
  EXPECT_EQ(ref.get<std::string>("maybe_string").value(), "");
  EXPECT_EQ(ref.get<MessageView>("chosen_child")->get<double>("maybe_double").value(), 0);
  EXPECT_TRUE(ref.get<Scalars>("scalars").value() == Scalars{});
  EXPECT_TRUE(ref.present_fields().empty());
}

TEST(Reflection, HasFollowsPresence) {
  const Everything message{.maybe_int32 = 0, .color_by_bool = {{true, Color::none}}};
  EXPECT_TRUE(reflect(message).has("maybe_int32").value());
  EXPECT_FALSE(reflect(message).has("last_number").value());
  EXPECT_TRUE(reflect(message).has("color_by_bool", true).value());
  EXPECT_FALSE(reflect(message).has("color_by_bool", false).value());
  EXPECT_FALSE(reflect(message).has("children", 0).value());
}

TEST(Reflection, SetsThroughSubmessagesListsAndMaps) {
  Probe probe;
  const MessageRef ref = reflect(probe);
  const MessageRef stats = ref.edit("child")->edit("im", -3).value();
  stats.add("persistent_tensor_alloc_ids", 7).value();
  stats.add(5, 8).value();
  stats.set(5, 0, 9).value();
  ref.set("si", "a", 1).value();
  ref.set("si", std::string("b"), 2U).value();
  ref.erase("si", "a").value();
  ref.set("kind", "K2").value();
  ref.add("kinds", 99).value();
  ref.set("oi", 4).value();
  ref.set("om", MemoryStats{.temp_memory_size = 6}).value();
  const Probe expected{.si = {{"b", 2}},
                       .kind = support::Kind::k2,
                       .kinds = {support::Kind{99}},
                       .child = Probe{.im = {{-3, {.persistent_tensor_alloc_ids = {9, 8}}}}},
                       .o = MemoryStats{.temp_memory_size = 6}};
  EXPECT_TRUE(probe == expected);
  EXPECT_EQ(stats.as<MemoryStats>(), &probe.child->im.at(-3));
  EXPECT_EQ(stats.as<Probe>(), nullptr);
  EXPECT_EQ(ref.unknown_fields(), &probe.unknown_fields);
}

TEST(Reflection, AWrongTypeOrShapeIsAnErrorThatChangesNothing) {
  Probe probe;
  const MessageRef ref = reflect(probe);
  EXPECT_EQ(outcome_of(ref.get<std::int64_t>("i32")),
            "i32: takes a 32-bit integer, not a 64-bit integer");
  EXPECT_EQ(outcome_of(ref.set("sub", Probe{})),
            "sub: takes tensorflow.MemoryStats, not tfmem.test.Probe");
  for (const std::optional<ErrorCode> code : {code_of(ref.set("i32", "1")),
                                              code_of(ref.set("i32", true)),
                                              code_of(ref.set("i32", 1.0)),
                                              code_of(ref.set("dbl", 1)),
                                              code_of(ref.set("kind", Color::red)),
                                              code_of(ref.set("kinds", 1)),
                                              code_of(ref.set("i32", 0, 1)),
                                              code_of(ref.set("si", 1, 1)),
                                              code_of(ref.set("si", "a", "b")),
                                              code_of(ref.set("sub", 1)),
                                              code_of(ref.add("si", 1)),
                                              code_of(ref.add("kinds")),
                                              code_of(ref.edit("i32")),
                                              code_of(ref.edit("si", "a")),
                                              code_of(ref.erase("kinds", 0)),
                                              code_of(ref.size("sub")),
                                              code_of(ref.keys("kinds")),
                                              code_of(ref.get("kinds")),
                                              code_of(ref.get<Color>("kind")),
                                              code_of(ref.get<MessageView>("raw")),
                                              code_of(ref.get<Probe>("sub")),
                                              code_of(ref.set("sub", ref.get("sub").value()))}) {
    EXPECT_EQ(code, ErrorCode::wrong_type);
  }
  EXPECT_TRUE(probe == Probe{});
}

TEST(Reflection, RefusesAValueThatTheFieldCannotHoldExactly) {
  Scalars scalars;
  const MessageRef ref = reflect(scalars);
  EXPECT_EQ(code_of(ref.set("one_int32", std::int64_t{1} << 31)), ErrorCode::bad_value);
  EXPECT_EQ(code_of(ref.set("one_uint64", -1)), ErrorCode::bad_value);
  EXPECT_EQ(code_of(ref.set("one_int64", UINT64_MAX)), ErrorCode::bad_value);
  EXPECT_EQ(code_of(ref.set("one_float", 0.1)), ErrorCode::bad_value);
  EXPECT_EQ(code_of(ref.set("one_float", 1e300)), ErrorCode::bad_value);
  EXPECT_EQ(code_of(ref.set("one_string", "\xff")), ErrorCode::invalid_utf8);
  EXPECT_EQ(code_of(ref.set("one_color", "BLUE")), ErrorCode::unknown_name);
  EXPECT_TRUE(scalars == Scalars{});
  ref.set("one_float", std::numeric_limits<double>::infinity()).value();
  ref.set("one_double", 0.25F).value();
  EXPECT_TRUE(std::isinf(scalars.one_float));
  EXPECT_EQ(scalars.one_double, 0.25);
}

TEST(Reflection, NamesWhatIsMissing) {
  Probe probe;
  const MessageRef ref = reflect(probe);
  EXPECT_EQ(outcome_of(ref.has("nope")), R"(tfmem.test.Probe has no field "nope")");
  EXPECT_EQ(outcome_of(ref.clear((std::int64_t{1} << 32) + 1)),
            "tfmem.test.Probe has no field 4294967297");
  EXPECT_EQ(code_of(ref.has(descriptor<MemoryStats>().fields[0])), ErrorCode::unknown_name);
  EXPECT_EQ(outcome_of(ref.get("si", "a")), R"(si["a"]: no such key)");
  EXPECT_EQ(outcome_of(ref.set("kinds", 0, 1)), "kinds[0]: no such element");
  EXPECT_EQ(code_of(ref.get("kinds", -1)), ErrorCode::bad_value);
}

TEST(Reflection, StoresAValueThatIsPartOfTheSameMessage) {
  Lists lists{.string_list = {"short"}};
  for (int i = 0; i < 9; ++i) reflect(lists).add("string_list", lists.string_list[0]).value();
  EXPECT_EQ(lists.string_list, std::vector<std::string>(10, "short"));

  Everything message{.renamed = "outer"};
  const std::string long_text(100, 'x');
  reflect(message).set("chosen_bytes", long_text).value();
  reflect(message).set("chosen_string", std::get<3>(message.choice)).value();
  reflect(message).add("children", message).value();
  EXPECT_EQ(std::get<2>(message.children.at(0).choice), long_text);
  EXPECT_TRUE(message.children[0].children.empty());
}

struct Label {
  std::string_view text{};
};

constexpr auto tfmem_schema(tfmem::Type<Label>) {
  return tfmem::message("test.Label", tfmem::field(1, "text", &Label::text));
}

TEST(Reflection, OnlyReadsAMessageThatBorrows) {
  Label label{"borrowed"};
  static_assert(std::is_same_v<decltype(reflect(label)), MessageView>);
  EXPECT_EQ(reflect(label).get<std::string>(1).value(), "borrowed");
  EXPECT_EQ(reflect(label).unknown_fields(), nullptr);
}

}  // namespace
