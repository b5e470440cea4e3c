#pragma once

// A schema with its references resolved and its C++ names chosen.

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <tfmem/schema.hpp>

#include "descriptors.hpp"
#include "features.hpp"
#include "names.hpp"

namespace generator {

using tfmem::FieldType;
using tfmem::Shape;

struct File;
struct Type;

struct Field {
  const FieldProto* proto = nullptr;
  Path path{};
  Features features{};
  Shape shape = Shape::plain;
  /// The member's name, which the fields of a oneof share.
  std::string member{};
  /// In a oneof, the index of that among the message's oneofs.
  std::size_t oneof_index = 0;
  /// In a oneof that is a `WideVariant`, the name of the struct that lists its types.
  std::string wide_list{};
  FieldType key_type = FieldType::deduced;
  /// Of the value, a list's elements or a map's values.
  FieldType type = FieldType::deduced;
  /// The message or enum that `type` stands for, if any.
  const Type* target = nullptr;

  [[nodiscard]] std::string json_name() const {
    return proto->json_name.value_or(camel_case(proto->name));
  }
};

/// A message or an enum. A nested one is defined outside its parent, which has an alias for it, so
/// that any type can be declared ahead of any other.
struct Type {
  const MessageProto* message = nullptr;
  const EnumProto* enumeration = nullptr;
  const File* file = nullptr;
  const Type* parent = nullptr;
  Path path{};
  Features features{};
  /// As in `package.Outer.Inner`.
  std::string full_name{};
  /// As in `Outer_Inner`.
  std::string name{};
  /// As in `Inner`.
  std::string alias{};

  std::vector<std::string> enumerators{};

  std::vector<Type*> nested{};
  std::vector<Field> fields{};
  /// Every name inside the struct.
  Scope scope{};

  /// The fields that each member holds: one, or those of a oneof, which protoc keeps together.
  [[nodiscard]] std::vector<std::vector<const Field*>> members() const {
    std::vector<std::vector<const Field*>> groups;
    for (const Field& field : fields) {
      if (groups.empty() || groups.back()[0]->member != field.member) groups.emplace_back();
      groups.back().push_back(&field);
    }
    return groups;
  }
};

struct File {
  const FileProto* proto = nullptr;
  /// The library has this file's types, written by hand.
  bool is_well_known = false;
  /// Whether its messages own nothing.
  bool in_arena = false;
  /// The namespace of its types.
  std::string space{};
  /// What follows `#include`.
  std::string include{};
  /// In the schema's order, each after those nested in it.
  std::vector<Type*> types{};
  /// The files whose headers this one's includes, by name. An import that only brings options, or
  /// that nothing uses, is not among them.
  std::map<std::string, const File*> imports{};
  /// Why the file cannot be generated, a line for each reason.
  std::vector<std::string> refusals{};
  Scope scope{};
};

/// The path of the element `index` in the list `member` of what `path` leads to.
template <auto member>
Path step(Path path, std::size_t index) {
  path.push_back(static_cast<std::int32_t>(tfmem::field_number<member>));
  path.push_back(static_cast<std::int32_t>(index));
  return path;
}

}  // namespace generator
