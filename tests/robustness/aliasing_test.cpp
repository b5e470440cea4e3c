// A call whose input and output share memory works or is refused. It never corrupts.

#include <gtest/gtest.h>

#include <cstddef>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "robustness/heap.hpp"
#include "support/bytes.hpp"
#include "support/results.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace {

using support::code_of, support::payload_field;
using tfmem::ErrorCode, tfmem::field;
using tfmem::operator==, tfmem::operator<<;

/// Has a string in every shape of field.
struct Holder {
  std::string plain{};
  std::optional<std::string> maybe{};
  std::vector<std::string> list{};
  std::map<int, std::string> map{};
  std::variant<std::monostate, std::string, int> choice{};
  tfmem::Box<Holder> child{};
  std::vector<Holder> children{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Holder>) {
  constexpr tfmem::FieldOptions bytes{.type = tfmem::FieldType::bytes};
  using T = Holder;
  return tfmem::message("Holder", field(1, "plain", &T::plain, bytes),
                        field(2, "maybe", &T::maybe, bytes), field(3, "list", &T::list, bytes),
                        field(4, "map", &T::map, bytes),
                        tfmem::oneof("choice", &T::choice, tfmem::alternative(5, "chosen", bytes),
                                     tfmem::alternative(6, "number")),
                        field(7, "child", &T::child), field(8, "children", &T::children));
}

using Place = std::string& (*)(Holder&);

constexpr Place places[] = {
    [](Holder& holder) -> std::string& { return holder.plain; },
    [](Holder& holder) -> std::string& { return holder.maybe.emplace(); },
    [](Holder& holder) -> std::string& { return holder.list.emplace_back(); },
    [](Holder& holder) -> std::string& { return holder.map[1]; },
    [](Holder& holder) -> std::string& { return holder.choice.emplace<1>(); },
    [](Holder& holder) -> std::string& { return holder.child.emplace().plain; },
    [](Holder& holder) -> std::string& { return holder.children.emplace_back().plain; },
    [](Holder& holder) -> std::string& { return holder.children.emplace_back().map[2]; }};

/// Between them they overwrite, grow, drop and switch each place, from short and from long input.
std::vector<Holder> contents() {
  const std::string text(300, 'x');
  const Holder full{text, text, {text, "b", "c"}, {{1, text}}, text};
  return {{.plain = "a"},
          {.list = {"a", "b", "c"}},
          {.choice = 5},
          {.children = {{}, {}, {}}},
          {.choice = 5, .children = {{.plain = text}}},
          full,
          {.child = full, .children = {full, full}}};
}

/// Calls `check(holder, own, content)`, where `own` is a string inside `holder`, in every place.
template <class Check>
void for_each_place(Check check) {
  for (const Holder& content : contents()) {
    for (const Place& place : places) {
      for (Holder holder : {Holder{}, contents().back()}) {
        SCOPED_TRACE(testing::Message() << "place " << &place - places << ", " << content);
        check(holder, place(holder), content);
      }
    }
  }
}

TEST(Aliasing, DecodingIntoAMessageFromItsOwnStringWorks) {
  for_each_place([](Holder& holder, std::string& own, const Holder& content) {
    own = tfmem::encode(content).value();
    tfmem::decode_into(own, holder).value();
    EXPECT_EQ(holder, content);
  });
}

TEST(Aliasing, DecodingIntoAMessageFromItsOwnBadStringClearsIt) {
  for_each_place([](Holder& holder, std::string& own, const Holder& content) {
    own = tfmem::encode(content).value() + "\x0f";
    EXPECT_EQ(code_of(tfmem::decode_into(own, holder)), ErrorCode::bad_tag);
    EXPECT_EQ(holder, Holder{});
  });
}

TEST(Aliasing, DecodingIntoAMessageFromItsOwnUnknownFieldWorks) {
  for (Holder content : contents()) {
    content.unknown_fields.add_bytes(20, std::string(200, 'u')).value();
    Holder holder;
    holder.unknown_fields.add_bytes(20, tfmem::encode(content).value()).value();
    tfmem::decode_into(holder.unknown_fields.begin()->bytes, holder).value();
    EXPECT_EQ(holder, content);
  }
}

TEST(Aliasing, ParsingIntoAMessageFromItsOwnStringWorks) {
  for_each_place([](Holder& holder, std::string& own, const Holder& content) {
    own = tfmem::to_json(content).value();
    tfmem::from_json_into(own, holder).value();
    EXPECT_EQ(holder, content);
  });
  for_each_place([](Holder& holder, std::string& own, const Holder& content) {
    own = tfmem::to_text(content);
    tfmem::from_text_into(own, holder).value();
    EXPECT_EQ(holder, content);
  });
}

TEST(Aliasing, MergingIntoAMessageFromItsOwnStringWorks) {
  for_each_place([](Holder& holder, std::string& own, const Holder& content) {
    own = tfmem::encode(content).value();
    Holder expected = holder;
    tfmem::merge(content, expected);
    tfmem::merge_from(own, holder).value();
    EXPECT_EQ(holder, expected);
  });
}

TEST(Aliasing, AppendingAMessageToItsOwnStringWorks) {
  for_each_place([](Holder& holder, std::string& own, const Holder& content) {
    own = tfmem::encode(content).value();
    const std::string expected = own + tfmem::encode(holder).value();
    tfmem::append(holder, own).value();
    EXPECT_EQ(own, expected);
  });
}

TEST(Aliasing, MergingAMessageIntoItselfIsLikeMergingACopy) {
  for (const support::SampleSet& set : support::sample_sets()) {
    for (const support::Sample& sample : set.random) {
      const auto expected = sample.message->copy();
      expected->merge(*sample.message);
      const auto message = sample.message->copy();
      message->merge(*message);
      ASSERT_TRUE(message->equals(*expected)) << sample.message->listing();
    }
  }
}

TEST(Aliasing, MergingAPartIntoTheWholeOrTheReverseIsLikeMergingACopy) {
  Holder holder{.children = {contents().back()}};
  Holder expected = holder;
  tfmem::merge(Holder(expected.children[0]), expected);
  tfmem::merge(holder.children[0], holder);
  EXPECT_EQ(holder, expected);
  tfmem::merge(Holder(expected), expected.children[0]);
  tfmem::merge(holder, holder.children[0]);
  EXPECT_EQ(holder, expected);
}

struct Viewer {
  std::string owned{};
  std::string_view view{};
};

constexpr auto tfmem_schema(tfmem::Type<Viewer>) {
  return tfmem::message("Viewer", field(1, "owned", &Viewer::owned),
                        field(2, "view", &Viewer::view));
}

TEST(Aliasing, AMessageThatBorrowsRefusesItsOwnStringAsInput) {
  Viewer viewer{.owned = payload_field(2, std::string(40, 'x'))};
  EXPECT_EQ(code_of(tfmem::merge_from(viewer.owned, viewer)), ErrorCode::aliased);
  EXPECT_EQ(code_of(tfmem::decode_into(viewer.owned, viewer)), ErrorCode::aliased);
}

TEST(Aliasing, ADelimitedSourceInsideTheMessageIsRefused) {
  Viewer viewer;
  tfmem::write_delimited(Viewer{.owned = std::string(40, 'x')}, viewer.owned).value();
  Holder holder{.plain = viewer.owned};
  std::string_view source = holder.plain;
  EXPECT_EQ(code_of(tfmem::read_delimited_into(source, holder)), ErrorCode::aliased);
}

TEST(Aliasing, ADelimitedSourceInsideTheMessageOutlivesAnyError) {
  // The next message is empty, holds a field, or is longer than the source.
  for (const auto& [first_bytes, code] :
       {std::pair{"00", ErrorCode::aliased}, std::pair{"020a00", ErrorCode::aliased},
        std::pair{"7f", ErrorCode::truncated}}) {
    const std::string bytes = support::from_hex(first_bytes) + std::string(40, '\0');
    Holder holder{.list = {bytes}};
    std::string_view source = holder.list[0];
    EXPECT_EQ(code_of(tfmem::read_delimited_into(source, holder)), code);
    ASSERT_EQ(holder.list, std::vector{bytes});
    EXPECT_EQ(source.data(), holder.list[0].data());
  }
}

TEST(Aliasing, ADelimitedSourceThatIsTheMessagesLastByteIsRefused) {
  Holder holder{.list = {std::string(40, '\0')}};
  std::string_view source = std::string_view(holder.list[0]).substr(39);
  EXPECT_EQ(code_of(tfmem::read_delimited_into(source, holder)), ErrorCode::aliased);
  EXPECT_EQ(holder.list.size(), 1U);
}

TEST(Aliasing, EncodingOverTheMessagesOwnStringIsRefused) {
  Holder holder{.plain = std::string(40, 'x')};
  EXPECT_EQ(code_of(tfmem::encode_to(holder, holder.plain)), ErrorCode::aliased);
}

struct Viewers {
  std::vector<Viewer> list{};
};

constexpr auto tfmem_schema(tfmem::Type<Viewers>) {
  return tfmem::message("Viewers", field(1, "list", &Viewers::list));
}

TEST(Aliasing, AMergeDoesNotMoveTheElementThatItBorrowsFrom) {
  Viewers viewers{.list = {{.owned = payload_field(1, payload_field(2, "x"))}}};
  EXPECT_EQ(code_of(tfmem::merge_from(viewers.list[0].owned, viewers)), ErrorCode::aliased);
  EXPECT_EQ(viewers.list.size(), 1U);
}

TEST(Aliasing, RepeatedMergesDoNotSearchAGrowingList) {
  // Quadratic work would not end within the watch's time limit.
  const heap::Watch watch;
  const std::string bytes = payload_field(1, payload_field(2, "x"));
  Viewers viewers;
  for (int i = 0; i < 300'000; ++i) tfmem::merge_from(bytes, viewers).value();
  EXPECT_EQ(viewers.list.size(), 300'000U);
}

TEST(Aliasing, AppendingToTheStringThatAMessageViewsWorks) {
  for (const std::size_t size : {40U, 4000U}) {
    std::string text(size, 'x');
    const std::string expected = text + payload_field(2, text);
    tfmem::append(Viewer{.view = text}, text).value();
    EXPECT_EQ(text, expected);
  }
}

TEST(Aliasing, EncodingOverAnyOfTheBytesThatAMessageViewsIsRefused) {
  for (const std::size_t size : {20U, 600U}) {
    const std::string text(size, 'x');
    for (std::size_t at = 0; at <= 4 * size; at += size / 20) {
      // The view slides from just before the buffer to just after it.
      std::string memory(5 * size, 'x');
      const std::span buffer(&memory[size], 3 * size);
      const auto written = tfmem::encode_to(Viewer{.view = {&memory[at], size}}, buffer);
      if (at == 0 || at == 4 * size) {
        ASSERT_EQ(std::string_view(buffer.data(), written.value()), payload_field(2, text));
      } else {
        ASSERT_EQ(code_of(written), ErrorCode::aliased) << at;
      }
    }
  }
}

}  // namespace
