#define TFMEM_RECURSIVE_SCHEMA

#include "graph.tfmem.hpp"
#include "peers/peers.hpp"
#include "peers/protozero_fields.hpp"

namespace bench::by_fields {

// These are recursive or rare. A node with its ordinary attributes is flattened whole.
template <>
inline constexpr bool is_outlined<declared::graph::NameAttrList> = true;
template <>
inline constexpr bool is_outlined<declared::graph::FullTypeDef> = true;
template <>
inline constexpr bool is_outlined<declared::graph::TensorProto> = true;
template <>
inline constexpr bool is_outlined<declared::graph::FunctionDef> = true;

}  // namespace bench::by_fields

void bench::add_protozero_graph(const Pool& pool) {
  // Flattened reading would also inline the recursive destructors, which takes GCC over 14 GB.
  add_protozero_fields<declared::graph::GraphDef, Inlining::usual>(pool);
}
