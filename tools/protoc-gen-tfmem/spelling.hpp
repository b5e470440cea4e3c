#pragma once

// How a header refers to types.

#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include "model.hpp"

namespace generator {

struct TypeSpelling {
  /// The enumerator of `tfmem::FieldType`, where it does not follow from the member's type.
  std::string_view option;
  std::string_view member;
  std::string_view initializer;
};

inline TypeSpelling spelling_of(FieldType type) {
  static constexpr std::array<TypeSpelling, 19> by_number{{
      {"", "", ""},
      {"", "double", " = 0"},
      {"", "float", " = 0"},
      {"", "std::int64_t", " = 0"},
      {"", "std::uint64_t", " = 0"},
      {"", "std::int32_t", " = 0"},
      {"fixed64", "std::uint64_t", " = 0"},
      {"fixed32", "std::uint32_t", " = 0"},
      {"", "bool", " = false"},
      {"", "std::string", "{}"},
      {"", "", ""},    // A group.
      {"", "", "{}"},  // A message.
      {"bytes", "std::string", "{}"},
      {"", "std::uint32_t", " = 0"},
      {"", "", "{}"},  // An enum.
      {"sfixed32", "std::int32_t", " = 0"},
      {"sfixed64", "std::int64_t", " = 0"},
      {"sint32", "std::int32_t", " = 0"},
      {"sint64", "std::int64_t", " = 0"},
  }};
  return by_number.at(static_cast<std::size_t>(type));
}

/// The name of `type` in the namespace of `file`, at a place where `hidden` mean something else.
inline std::string name_in(const File& file, const Type& type, const Names& hidden) {
  if (type.file->space == file.space && !hidden.contains(type.name)) return type.name;
  return "::" + nest(type.file->space, "::", type.name);
}

/// The name of `type` inside the struct `owner`.
inline std::string name_in(const Type& owner, const Type& type) {
  if (&type == &owner) return type.name;
  if (type.parent == &owner) return type.alias;
  return name_in(*owner.file, type, owner.scope.claimed());
}

}  // namespace generator
