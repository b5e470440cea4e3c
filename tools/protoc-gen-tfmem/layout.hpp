#pragma once

// The order in which a file's structs can be defined, and how they hold one another. Imports have
// no cycles, so every recursion lies within one file.

#include <cstddef>
#include <map>
#include <set>
#include <vector>

#include "model.hpp"

namespace generator {

class Layout {
 public:
  explicit Layout(const File& file) : file_(&file) {
    for (const Type* type : file.types) {
      if (type->message != nullptr && !nodes_.contains(type)) find_cycles(*type);
    }
    for (const Type* type : file.types) {
      if (type->message != nullptr) place(*type);
    }
  }

  [[nodiscard]] const std::vector<const Type*>& structs() const { return order_; }

  /// A submessage that can contain its parent has to be boxed. A oneof's is boxed too, or else the
  /// variant would take the room of its largest message to hold a number. A `WideVariant` needs no
  /// box.
  [[nodiscard]] bool is_boxed(const Type& owner, const Field& field) const {
    if (field.type != FieldType::message || !field.wide_list.empty()) return false;
    return field.shape == Shape::oneof ||
           (field.shape == Shape::optional && is_recursive(owner, field));
  }

  /// Whether a list's elements are, or hold lists of, a struct that is defined after `owner`. Clang
  /// refuses a default initializer for such a list.
  [[nodiscard]] bool looks_ahead(const Type& owner, const Field& field) const {
    std::set<const Type*> seen;
    return looks_ahead(owner, field, nodes_.at(&owner).position, seen);
  }

 private:
  struct Node {
    /// Equal for messages that can contain one another.
    std::size_t cycle = 0;
    bool is_open = true;
    bool is_placed = false;
    std::size_t position = 0;
  };

  [[nodiscard]] bool is_local(const Field& field) const {
    return field.type == FieldType::message && field.target->file == file_;
  }

  [[nodiscard]] bool is_recursive(const Type& owner, const Field& field) const {
    return is_local(field) && nodes_.at(&owner).cycle == nodes_.at(field.target).cycle;
  }

  /// Tarjan's search for strongly connected components.
  void find_cycles(const Type& type) {
    const std::size_t index = nodes_.size();
    const std::size_t depth = open_.size();
    Node& node = nodes_[&type];
    node.cycle = index;
    open_.push_back(&node);
    for (const Field& field : type.fields) {
      if (!is_local(field)) continue;
      if (!nodes_.contains(field.target)) find_cycles(*field.target);
      const Node& held = nodes_.at(field.target);
      if (held.is_open && held.cycle < node.cycle) node.cycle = held.cycle;
    }
    if (node.cycle != index) return;
    for (; open_.size() > depth; open_.pop_back()) {
      *open_.back() = {.cycle = index, .is_open = false};
    }
  }

  /// Puts a struct after those that it holds. Only lists steer the order within a cycle, since a
  /// box or a map can hold a struct that is merely declared.
  void place(const Type& type) {
    Node& node = nodes_.at(&type);
    if (node.is_placed) return;
    node.is_placed = true;
    for (const Field& field : type.fields) {
      if (is_local(field) && (field.shape == Shape::list || !is_recursive(type, field))) {
        place(*field.target);
      }
    }
    node.position = order_.size();
    order_.push_back(&type);
  }

  bool looks_ahead(const Type& owner, const Field& field, std::size_t position,
                   std::set<const Type*>& seen) const {
    if (field.shape != Shape::list || !is_recursive(owner, field)) return false;
    if (nodes_.at(field.target).position > position) return true;
    if (!seen.insert(field.target).second) return false;
    for (const Field& inner : field.target->fields) {
      if (looks_ahead(*field.target, inner, position, seen)) return true;
    }
    return false;
  }

  const File* file_;
  std::map<const Type*, Node> nodes_;
  std::vector<Node*> open_;
  std::vector<const Type*> order_;
};

}  // namespace generator
