#pragma once

// What a field list is made of.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <utility>

#include "tfmem/schema/field_options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

enum class Role : std::uint8_t { field, former_name, unmodelled, reserved_name, reserved_numbers };

/// A field, an alternative or a note of a field list, without its member pointer.
struct Entry {
  Role role = Role::field;
  std::uint32_t number = 0;
  std::uint32_t last_number = 0;
  std::string_view name{};
  FieldOptions options{};
  std::string_view oneof{};
  /// The index in the oneof's variant; 0 outside a oneof.
  std::size_t alternative = 0;
  /// Which argument of `message` this came from.
  std::size_t part = 0;
};

/// One argument of `message`.
template <class MemberPointer, std::size_t count = 1>
struct Part {
  static constexpr std::size_t size = count;
  MemberPointer member;
  std::array<Entry, count> entries;
};

using Note = Part<std::nullptr_t>;

template <std::size_t index, class PartType>
struct PartAt {
  PartType part;
};

template <class Indices, class... Parts>
struct PartList;
template <std::size_t... indices, class... Parts>
struct PartList<std::index_sequence<indices...>, Parts...> : PartAt<indices, Parts>... {};

template <std::size_t index, class PartType>
constexpr const PartType& part_at(const PartAt<index, PartType>& at) {
  return at.part;
}

// Here and elsewhere, an array stands for a fold over all fields, which Clang ends at 256.
template <std::size_t count>
constexpr std::size_t sum_of(const std::size_t (&terms)[count]) {
  std::size_t sum = 0;
  for (const std::size_t term : terms) sum += term;
  return sum;
}

template <class... Parts>
struct MessageDeclaration {
  std::string_view full_name;
  PartList<std::index_sequence_for<Parts...>, Parts...> parts;
  std::array<Entry, sum_of({0, Parts::size...})> entries{};

  constexpr explicit MessageDeclaration(std::string_view name, const Parts&... each)
      : full_name(name), parts{{each}...} {
    const Entry* const firsts[] = {each.entries.data()..., nullptr};
    const std::size_t sizes[] = {Parts::size..., 0};
    Entry* next = entries.data();
    for (std::size_t part = 0; part != sizeof...(Parts); ++part) {
      for (std::size_t i = 0; i < sizes[part]; ++i, ++next) {
        *next = firsts[part][i];
        next->part = part;
      }
    }
  }
};

template <std::size_t count>
struct EnumDeclaration {
  std::string_view full_name;
  std::array<EnumValue, count> values{};
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
