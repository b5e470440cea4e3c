// Mistakes with a `WideVariant`. check.py says how this file is read.

#include <cstdint>
#include <type_traits>

#include <tfmem/schema.hpp>

namespace user {

struct Node {
#if BOX_IN_WIDE_VARIANT  // a WideVariant keeps its value on the heap, so leave out the Box
  struct Kinds : tfmem::Alternatives<std::int64_t, tfmem::Box<Node>> {};
#else
  struct Kinds : tfmem::Alternatives<std::int64_t, Node> {};
#endif
  tfmem::WideVariant<Kinds> kind;
};

constexpr auto tfmem_schema(tfmem::Type<Node>) {
  return tfmem::message("user.Node", tfmem::oneof("kind", &Node::kind, tfmem::alternative(1, "id"),
                                                  tfmem::alternative(2, "inner")));
}

std::int64_t id_of(const Node& node) {
  if (tfmem::has<"inner">(node)) return -1;
  return node.kind.visit([]<class T>(const T& value) {
    if constexpr (std::is_integral_v<T>) {
      return value;
    } else {
#if VISITOR_OF_TWO_TYPES  // a visitor must give one type of result for every alternative
      return 0;
#else
      return std::int64_t{0};
#endif
    }
  });
}

}  // namespace user
