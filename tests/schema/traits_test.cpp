// What a message can contain, in trees and through cycles.

#include "tfmem/detail/schema/traits.hpp"

#include <string_view>
#include <vector>

#include "tfmem/schema.hpp"

namespace schema_traits {
namespace {

using tfmem::detail::borrows, tfmem::detail::can_contain, tfmem::detail::is_recursive;

template <class First, class Second = int>
struct Pair {
  std::vector<First> first{};
  std::vector<Second> second{};
};

template <class First, class Second>
constexpr auto tfmem_schema(tfmem::Type<Pair<First, Second>>) {
  using T = Pair<First, Second>;
  return tfmem::message("Pair", tfmem::field(1, "first", &T::first),
                        tfmem::field(2, "second", &T::second));
}

/// It leads back to itself before it leads to a `Tail`.
template <class Tail>
struct Loop {
  tfmem::Box<Pair<Loop, Tail>> next{};
};

template <class Tail>
constexpr auto tfmem_schema(tfmem::Type<Loop<Tail>>) {
  return tfmem::message("Loop", tfmem::field(1, "next", &Loop<Tail>::next));
}

using Owning = Pair<int>;
using Borrowing = Pair<std::string_view>;
template <class T>
using ThreeDeep = Pair<Pair<Pair<T>>>;
using TooDeepToCount = ThreeDeep<ThreeDeep<ThreeDeep<Borrowing>>>;

static_assert(borrows<Pair<Owning, Borrowing>> && !borrows<Pair<Owning, Owning>>);
static_assert(borrows<Loop<Borrowing>> && !borrows<Loop<Owning>>);
static_assert(borrows<Pair<Loop<Owning>, Loop<Borrowing>>>);
static_assert(borrows<Pair<Loop<Borrowing>, Loop<Owning>>>);
static_assert(borrows<TooDeepToCount> && !is_recursive<TooDeepToCount>);

static_assert(is_recursive<Loop<Owning>> && !is_recursive<Pair<Loop<Owning>>>);
static_assert(can_contain<Loop<Owning>, Owning> && !can_contain<Loop<Owning>, Borrowing>);
static_assert(!can_contain<Owning, Owning> && !can_contain<Owning, int>);

static_assert(tfmem::detail::tree_size<Pair<Owning, Owning>> == 6);
static_assert(tfmem::detail::tree_size<TooDeepToCount> == tfmem::detail::unbounded_size);

}  // namespace
}  // namespace schema_traits
