// What may and may not be done with the content of a temporary `Result`.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tfmem/any/by_name.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/files/load_profile.hpp"

namespace temporary {
namespace {

using tfmem::Result;

struct Link {
  std::vector<std::int64_t> list{};
  tfmem::Box<Link> next{};
};

constexpr auto tfmem_schema(tfmem::Type<Link>) {
  return tfmem::message("Link", tfmem::field(1, "list", &Link::list),
                        tfmem::field(2, "next", &Link::next));
}

struct Borrowing {
  std::string_view text{};
  std::span<const std::byte> data{};
};

[[maybe_unused]] constexpr auto tfmem_schema(tfmem::Type<Borrowing>) {
  return tfmem::message("Borrowing", tfmem::field(1, "text", &Borrowing::text),
                        tfmem::field(2, "data", &Borrowing::data));
}

/// Whether `Use` takes a `Result<T>` that has a name, and refuses a temporary one, `const` or not.
template <class T, class Use>
constexpr bool needs_a_name(Use) {
  return std::is_invocable_v<Use, Result<T>&> && std::is_invocable_v<Use, const Result<T>&> &&
         !std::is_invocable_v<Use, Result<T>> && !std::is_invocable_v<Use, const Result<T>>;
}

/// Only for unevaluated code: a `Result` with the value category that `R&&` was deduced from.
template <class R>
R&& result();

TEST(TemporaryResult, LendsNothingOfALoadedProfile) {
  using T = tfmem::LoadedProfile;
  static_assert(needs_a_name<T>([]<class R>(R&&) -> decltype(void(result<R>()->view())) {}));
  static_assert(needs_a_name<T>([]<class R>(R&&) -> decltype(void(result<R>()->bytes())) {}));
  static_assert(needs_a_name<T>([]<class R>(R&&) -> decltype(void((*result<R>()).view())) {}));
  static_assert(
      needs_a_name<T>([]<class R>(R&&) -> decltype(void(result<R>().value().bytes())) {}));
}

TEST(TemporaryResult, LendsOnlyTheDescriptorOfAnAnyMessage) {
  using T = tfmem::AnyMessage;
  static_assert(
      needs_a_name<T>([]<class R>(R&&) -> decltype(void(result<R>()->template as<Link>())) {}));
  static_assert(
      needs_a_name<T>([]<class R>(R&&) -> decltype(void((*result<R>()).template as<Link>())) {}));
  static_assert(needs_a_name<T>([]<class R>(R&&) -> decltype(void(reflect(*result<R>()))) {}));
  EXPECT_EQ(tfmem::make_one_of<Link>("Link")->descriptor().full_name, "Link");
}

TEST(TemporaryResult, LendsNoPartOfAMessage) {
  using tfmem::get, tfmem::MessageView, tfmem::reflect;
  static_assert(
      needs_a_name<Link>([]<class R>(R&&) -> decltype(void(get<"list">(*result<R>()))) {}));
  static_assert(
      needs_a_name<Link>([]<class R>(R&&) -> decltype(void(reflect(result<R>().value()))) {}));
  static_assert(
      needs_a_name<Link>([]<class R>(R&&) -> decltype(void(get<"list">(*(*result<R>()).next))) {}));
  static_assert(needs_a_name<Link>(
      []<class R>(R&&) -> decltype(void(MessageView((*result<R>()).next.value()))) {}));
}

TEST(TemporaryResult, LendsNoBytesToABorrowingMember) {
  using tfmem::set;
  Borrowing message;
  static_assert(needs_a_name<std::string>(
      []<class R>(R&&) -> decltype(set<"text">(std::declval<Borrowing&>(), *result<R>())) {}));
  static_assert(needs_a_name<std::string>(
      []<class R>(R&&) -> decltype(set<"data">(std::declval<Borrowing&>(), *result<R>())) {}));
  set<"text">(message, "literal");
  set<"data">(message, std::string_view("view"));
  EXPECT_EQ(message.text, "literal");
  EXPECT_EQ(message.data.size(), 4U);
}

TEST(TemporaryResult, GivesValuesThatALoopKeepsAlive) {
  static_assert(std::is_same_v<decltype(result<Result<Link>>().error()), tfmem::Error>);
  static_assert(std::is_same_v<decltype(*result<Result<Link>>().value().next), Link>);
  const std::string bytes = tfmem::encode(Link{{1, 2}, Link{{30, 40}}}).value();
  std::int64_t sum = 0;
  for (const std::int64_t number : tfmem::decode<Link>(bytes).value().list) sum += number;
  for (const std::int64_t number : (*tfmem::decode<Link>(bytes).value().next).list) sum += number;
  EXPECT_EQ(sum, 73);
  const std::string& path = tfmem::decode<Link>(bytes.substr(0, bytes.size() - 1)).error().path;
  EXPECT_EQ(path, "next");
}

TEST(TemporaryResult, GivesItsMembersWithinOneExpression) {
  const std::string bytes = tfmem::encode(Link{{1, 2}, Link{{30}}}).value();
  EXPECT_EQ(tfmem::decode<Link>(bytes)->next->list.front(), 30);
  EXPECT_EQ(std::exchange(tfmem::decode<Link>(bytes)->list, {}).size(), 2U);
  EXPECT_EQ(tfmem::encode(Link{{1}})->size(), 3U);
  EXPECT_EQ(tfmem::view<Link>(bytes)->bytes(), bytes);
}

}  // namespace
}  // namespace temporary
