#pragma once

// What a program and its plugin both declare.

#include <cstdint>
#include <vector>

#include <tfmem/any/any_message.hpp>

namespace shared {

enum class Kind : std::int32_t { leaf, branch };

constexpr auto tfmem_schema(tfmem::Type<Kind>) {
  return tfmem::enumeration<Kind>("test.Kind", {{"LEAF", Kind::leaf}, {"BRANCH", Kind::branch}});
}

struct Node {
  Kind kind{};
  std::vector<Node> children{};
};

constexpr auto tfmem_schema(tfmem::Type<Node>) {
  return tfmem::message("test.Node", tfmem::field(1, "kind", &Node::kind),
                        tfmem::field(2, "children", &Node::children));
}

/// Another C++ type with the same full name and layout.
struct Twin {
  Kind kind{};
  std::vector<Twin> children{};
};

constexpr auto tfmem_schema(tfmem::Type<Twin>) {
  return tfmem::message("test.Node", tfmem::field(1, "kind", &Twin::kind),
                        tfmem::field(2, "children", &Twin::children));
}

/// Appends a `Node`, an `AllocationRecord`, a `Private` and a `Pair`.
using MakeMessages = void(std::vector<tfmem::AnyMessage>& messages);

}  // namespace shared
