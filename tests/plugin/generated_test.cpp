// Generated headers as a program uses them. proof/ checks what they read and write.

#include <gtest/gtest.h>

#include <cerrno>
#include <optional>
#include <sstream>
#include <type_traits>

// As <windows.h> has them.
#define ERROR 0
#define ERROR_TIMEOUT 1460
#define IN
#define STATUS_PENDING (0x103)
#define interface struct  // NOLINT(readability-identifier-naming)

#include "hard/names.tfmem.hpp"

static_assert(ERROR_TIMEOUT == 1460 && STATUS_PENDING == 0x103);
#undef ERROR
#undef ERROR_TIMEOUT
#undef IN
#undef STATUS_PENDING
#undef interface

#include "hard/proto2.tfmem.hpp"
#include "hard/recursion.tfmem.hpp"
#include "hard/well_known.tfmem.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/text.hpp"

namespace {

namespace hard = generated::hard;

TEST(Generated, ATakenNameGetsAnUnderscoreInCppAlone) {
  namespace names = hard::new_::std_::tfmem;
  const names::class_ message{.new_ = 1, .errno_ = 2, .std = 3, .union_ = names::ERROR_};
  EXPECT_EQ(tfmem::to_text(message), "new: 1\nerrno: 2\nstd: 3\ndefault: ERROR\n");
  EXPECT_EQ(names::ERROR_TIMEOUT, 3);
}

TEST(Generated, NestedNamesAreAsInTheSchema) {
  const hard::Left::Part part{.side = hard::Right::FAR_EAST};
  EXPECT_EQ(part.side, hard::Right::Side::FAR_EAST);
  EXPECT_EQ(hard::base::LEVEL_SMALL, hard::base::Level::LEVEL_LOW);
}

TEST(Generated, OnlyRecursionAndOneofsTakeABox) {
  using hard::Tree;
  testing::StaticAssertTypeEq<decltype(Tree::next), tfmem::Box<Tree>>();
  testing::StaticAssertTypeEq<decltype(Tree::after), std::optional<hard::Later>>();
  testing::StaticAssertTypeEq<decltype(hard::Right::left), tfmem::Box<hard::Left>>();
  testing::StaticAssertTypeEq<std::variant_alternative_t<2, decltype(Tree::content)>,
                              tfmem::Box<hard::Later>>();
  testing::StaticAssertTypeEq<decltype(hard::WellKnown::any), std::optional<tfmem::Any>>();
}

TEST(Generated, MessagesCompareAndPrint) {
  const hard::Tree tree{.by_name = {{"a", {.content = hard::Later{}}}}};
  EXPECT_EQ(tfmem::decode<hard::Tree>(tfmem::encode(tree).value()).value(), tree);
  EXPECT_NE(tree, hard::Tree{});
  std::ostringstream line;
  line << tree;
  EXPECT_EQ(line.str(), R"(by_name { key: "a" value { later { } } })");
}

TEST(Generated, AFieldIsReachedByItsName) {
  EXPECT_EQ(tfmem::get<"implied">(hard::Defaults{}), hard::SECOND);
  EXPECT_EQ(tfmem::get<"seven">(hard::Defaults{}), 7);
  hard::Tree tree;
  tfmem::set<"later">(tree, hard::Later{.bare = generated::Bare{}});
  EXPECT_TRUE(tfmem::has<"later">(tree) && tfmem::get<"later">(tree).bare);
}

TEST(Generated, TextInputSkipsAReservedName) {
  EXPECT_EQ(tfmem::from_text<hard::base::Point>("z: 1 x: 2").value(), hard::base::Point{.x = 2});
}

}  // namespace
