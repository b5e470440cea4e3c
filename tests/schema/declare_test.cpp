// What a user's own declarations can do, beyond the messages that every test goes over.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <unordered_set>
#include <variant>
#include <vector>

#include "support/bytes.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"

namespace {

using support::from_hex, support::group_field, support::payload_field, support::varint_field;
using tfmem::alternative, tfmem::field, tfmem::message, tfmem::Type;
using tfmem::operator==;

struct Nothing {};

constexpr auto tfmem_schema(Type<Nothing>) { return message("Nothing"); }

/// Has no `unknown_fields`, a member that is no field, and an initializer that is not zero.
struct Retry {
  int attempts = 3;
  int not_a_field = 0;
};

constexpr auto tfmem_schema(Type<Retry>) {
  return message("Retry", field(2, "attempts", &Retry::attempts));
}

struct Job {
  std::optional<Retry> retry{};
  std::vector<Retry> history{};
  std::map<int, Retry> by_step{};
  std::variant<std::monostate, Retry> choice{};
};

constexpr auto tfmem_schema(Type<Job>) {
  return message("Job", field(1, "retry", &Job::retry), field(2, "history", &Job::history),
                 field(3, "by_step", &Job::by_step),
                 tfmem::oneof("choice", &Job::choice, alternative(4, "chosen")));
}

struct Borrower {
  std::string_view name{};
  std::span<const std::byte> blob{};
  std::vector<std::string_view> labels{};
  std::map<std::string_view, std::string_view> notes{};
};

constexpr auto tfmem_schema(Type<Borrower>) {
  return message("Borrower", field(1, "name", &Borrower::name), field(2, "blob", &Borrower::blob),
                 field(3, "labels", &Borrower::labels), field(4, "notes", &Borrower::notes));
}

TEST(Declaring, AStructSkipsTheFieldsThatItLeavesOut) {
  const std::string bytes = payload_field(1, "\xff") + varint_field(2, 5) +
                            group_field(3, varint_field(2, 6)) + payload_field(2, "x");
  EXPECT_EQ(tfmem::encode(tfmem::decode<Retry>(bytes).value()).value(), varint_field(2, 5));
  EXPECT_EQ(tfmem::encode(tfmem::decode<Nothing>(bytes).value()).value(), "");
  EXPECT_EQ(support::code_of(tfmem::decode<Nothing>(from_hex("0a05"))),
            tfmem::ErrorCode::truncated);
}

TEST(Declaring, AMemberThatIsNoFieldIsLeftAlone) {
  Retry retry{.not_a_field = 9};
  tfmem::decode_into(varint_field(2, 5), retry).value();
  EXPECT_EQ(retry.not_a_field, 9);
  EXPECT_TRUE(retry == Retry{.attempts = 5});
}

TEST(Declaring, AMessageCanBeAKeyOfAHashTable) {
  EXPECT_EQ((std::unordered_set<Retry>{{1}, {2}, {1}}.size()), 2U);
}

TEST(Declaring, AnAbsentFieldIsZeroWhateverItsInitializerSays) {
  const Retry zero{.attempts = 0};
  EXPECT_TRUE(tfmem::default_instance<Retry>() == zero);
  EXPECT_TRUE(tfmem::decode<Retry>(std::string()).value() == zero);
  EXPECT_TRUE(tfmem::decode<Retry>(varint_field(1, 1)).value() == zero);

  const Job job{zero, {zero}, {{0, zero}}, zero};
  const std::string bytes = from_hex("0a00 1200 1a00 2200");
  EXPECT_TRUE(tfmem::decode<Job>(bytes).value() == job);
  Job from_bytes;
  tfmem::merge_from(bytes, from_bytes).value();
  EXPECT_TRUE(from_bytes == job);
  Job from_message;
  tfmem::merge(job, from_message);
  EXPECT_TRUE(from_message == job);
}

TEST(Borrowing, ViewsPointIntoTheInput) {
  const std::string bytes = payload_field(1, "name") + payload_field(2, "\xff") +
                            payload_field(3, "label") +
                            payload_field(4, payload_field(1, "key") + payload_field(2, "value"));
  const auto place_of = [&bytes](std::string_view text) -> const void* {
    return &bytes[bytes.find(text)];
  };
  Borrower merged;
  tfmem::merge_from(bytes, merged).value();
  for (const Borrower& borrower : {tfmem::decode<Borrower>(bytes).value(), merged}) {
    EXPECT_EQ(borrower.name.data(), place_of("name"));
    EXPECT_EQ(borrower.blob.data(), place_of("\xff"));
    EXPECT_EQ(borrower.labels.at(0).data(), place_of("label"));
    EXPECT_EQ(borrower.notes.begin()->first.data(), place_of("key"));
    EXPECT_EQ(borrower.notes.at("key").data(), place_of("value"));
    EXPECT_EQ(tfmem::encode(borrower).value(), bytes);
  }
}

TEST(Borrowing, ViewsAreCheckedForUtf8AndComparedByContent) {
  const std::string bad = payload_field(1, "a\xff");
  EXPECT_EQ(support::outcome_of(tfmem::decode<Borrower>(bad)), "name: invalid UTF-8 at byte 3");
  const std::vector<std::byte> one(3);
  const std::vector<std::byte> other(3);
  EXPECT_TRUE(Borrower{.blob = one} == Borrower{.blob = other});
  EXPECT_EQ(std::hash<Borrower>{}({.blob = one}), std::hash<Borrower>{}({.blob = other}));
}

TEST(Borrowing, AUsedMessageKeepsNoViewOfItsEarlierInput) {
  Borrower borrower{.name = "old", .labels = {"old", "older"}, .notes = {{"old", "old"}}};
  const std::string bytes = payload_field(3, "new");
  tfmem::decode_into(bytes, borrower).value();
  EXPECT_TRUE(borrower == Borrower{.labels = {"new"}});
}

TEST(Borrowing, DelimitedMessagesInMemoryPointIntoIt) {
  const std::string bytes = from_hex("03 0a0161 03 0a0162");
  std::vector<const void*> names;
  for (const auto& record : tfmem::delimited<Borrower>(bytes))
    names.push_back(record.value().name.data());
  EXPECT_EQ(names, (std::vector<const void*>{&bytes[3], &bytes[7]}));
}

}  // namespace
