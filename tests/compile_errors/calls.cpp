// Input with no size, and routes that for_each cannot take. check.py says how this file is read.

#include <map>
#include <optional>
#include <string_view>
#include <variant>
#include <vector>

#include <tfmem/binary.hpp>

namespace user {

struct Leaf {};

constexpr auto tfmem_schema(tfmem::Type<Leaf>) { return tfmem::message("user.Leaf"); }

void decode([[maybe_unused]] const char* pointer) {
#if POINTER_INPUT  // no matching function
  (void)tfmem::decode<Leaf>(pointer);
#elif LITERAL_INPUT  // no matching function
  (void)tfmem::decode<Leaf>("\x08\x00");
#else
  (void)tfmem::decode<Leaf>(std::string_view(pointer, 2));
#endif
}

/// Has a map, a oneof and a recursive type, none of which leads to a `Leaf` unless it is the
/// mistake.
struct Root {
  struct Branch {
    tfmem::Box<Branch> next{};
#if ROUTE_THROUGH_RECURSION  // for_each cannot go through a map, a oneof or a recursive type
    std::optional<Leaf> end{};
#else
    std::optional<int> end{};
#endif
  };

  std::optional<Branch> branch{};
#if ROUTE_THROUGH_MAP  // for_each cannot go through a map, a oneof or a recursive type
  std::map<int, Leaf> map{};
#else
  std::map<int, int> map{};
#endif
#if ROUTE_THROUGH_ONEOF  // for_each cannot go through a map, a oneof or a recursive type
  std::variant<std::monostate, Leaf> choice{};
#else
  std::variant<std::monostate, int> choice{};
#endif
#if NO_ROUTE  // for_each's Root has no Target anywhere inside it
  std::vector<int> list{};
#else
  std::vector<Leaf> list{};
#endif
};

constexpr auto tfmem_schema(tfmem::Type<Root::Branch>) {
  return tfmem::message("user.Root.Branch", tfmem::field(1, "next", &Root::Branch::next),
                        tfmem::field(2, "end", &Root::Branch::end));
}

constexpr auto tfmem_schema(tfmem::Type<Root>) {
  return tfmem::message("user.Root", tfmem::field(1, "branch", &Root::branch),
                        tfmem::field(2, "map", &Root::map),
                        tfmem::oneof("choice", &Root::choice, tfmem::alternative(3, "only")),
                        tfmem::field(4, "list", &Root::list));
}

void walk(std::string_view bytes) {
  (void)tfmem::for_each<Leaf, Root>(bytes, [](const Leaf&) {});
}

}  // namespace user
