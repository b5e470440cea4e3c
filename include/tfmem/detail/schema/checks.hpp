#pragma once

// Reads a field list, and refuses a faulty one at compile time.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/wire/tag.hpp"
#include "tfmem/schema/declare.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Writes the lowerCamelCase form of `name` to `out`, and returns its length.
constexpr std::size_t to_camel_case(std::string_view name, char* out) {
  std::size_t size = 0;
  bool starts_word = false;
  for (const char letter : name) {
    if (letter != '_') {
      const bool raise = starts_word && letter >= 'a' && letter <= 'z';
      out[size] = raise ? static_cast<char>(letter - 'a' + 'A') : letter;
      ++size;
    }
    starts_word = letter == '_';
  }
  return size;
}

constexpr bool owns_number(const Entry& entry) {
  return entry.role == Role::field || entry.role == Role::unmodelled;
}

constexpr bool has_json_name(const Entry& entry) {
  return owns_number(entry) || entry.role == Role::former_name;
}

/// FNV-1a of a name, so that comparing every pair of names costs the compiler little.
constexpr std::uint64_t fingerprint(std::string_view name, bool as_camel_case) {
  char* const camel_case = new char[name.size() + 1];
  if (as_camel_case) name = {camel_case, to_camel_case(name, camel_case)};
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
  for (const char letter : name)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01b3;
  delete[] camel_case;
  return hash;
}

struct Mistakes {
  bool number_out_of_range = false;
  bool duplicate_number = false;
  bool reserved_number = false;
  bool duplicate_name = false;
  bool duplicate_json_name = false;
  bool former_name_without_field = false;
};

template <std::size_t count>
constexpr Mistakes find_mistakes(const std::array<Entry, count>& list) {
  const Entry* const entries = list.data();
  std::uint64_t names[count + 1]{};
  std::uint64_t json_names[count + 1]{};
  for (std::size_t i = 0; i < count; ++i) {
    const std::string_view custom = entries[i].options.json_name;
    names[i] = fingerprint(entries[i].name, false);
    json_names[i] = fingerprint(custom.empty() ? entries[i].name : custom, custom.empty());
  }
  Mistakes found;
  for (std::size_t i = 0; i < count; ++i) {
    const Entry& entry = entries[i];
    if (!has_json_name(entry)) continue;
    found.number_out_of_range |= !is_field_number(entry.number);
    found.reserved_number |= entry.number >= 19000 && entry.number <= 19999;
    std::size_t owners = 0;
    for (std::size_t j = 0; j < count; ++j) {
      const Entry& other = entries[j];
      if (other.number == entry.number && owns_number(other)) ++owners;
      if (other.number <= entry.number && entry.number <= other.last_number) {
        found.reserved_number |= other.role == Role::reserved_numbers;
      }
      if (names[i] == names[j] && i != j) {
        found.duplicate_name = true;
      } else if (json_names[i] == json_names[j] && i != j) {
        found.duplicate_json_name |= has_json_name(other);
      }
    }
    found.duplicate_number |= owners > 1;
    found.former_name_without_field |= owners == 0;
  }
  return found;
}

/// The entries of `declaration` that are fields, in number order.
template <const auto& declaration>
constexpr auto sorted_fields() {
  constexpr std::size_t count = [] {
    std::size_t fields = 0;
    for (const Entry& entry : declaration.entries) fields += entry.role == Role::field ? 1 : 0;
    return fields;
  }();
  std::array<Entry, count> sorted{};
  std::size_t size = 0;
  for (const Entry& entry : declaration.entries) {
    if (entry.role != Role::field) continue;
    std::size_t at = size++;
    for (; at > 0 && sorted[at - 1].number > entry.number; --at) sorted[at] = sorted[at - 1];
    sorted[at] = entry;
  }
  return sorted;
}

/// The empty stand-in keeps the compiler's report on an undeclared type to `Schema`'s one line.
template <class T>
inline constexpr auto declaration_of = [] {
  if constexpr (Message<T> || Enumeration<T>) {
    return tfmem_schema(Type<T>{});
  } else {
    return message("");
  }
}();

template <class T>
struct Schema {
  static_assert(
      Message<T>,
      "tfmem: this type has no field list; declare tfmem_schema(tfmem::Type<T>) beside it");

  static constexpr Mistakes mistakes = find_mistakes(declaration_of<T>.entries);
  static_assert(!mistakes.number_out_of_range, "tfmem: a field number must be from 1 to 536870911");
  static_assert(!mistakes.duplicate_number, "tfmem: two fields have the same number");
  static_assert(!mistakes.reserved_number,
                "tfmem: a field has a reserved number (protobuf itself reserves 19000 to 19999)");
  static_assert(!mistakes.duplicate_name,
                "tfmem: two fields have the same name, or a field has a reserved name");
  static_assert(!mistakes.duplicate_json_name, "tfmem: two fields have the same JSON name");
  static_assert(!mistakes.former_name_without_field,
                "tfmem: a former name has the number of no field");
};

/// Naming this, or `field_count`, checks the field list.
template <class T>
inline constexpr auto fields_of = (Schema<T>{}, sorted_fields<declaration_of<T>>());

template <class T>
inline constexpr std::size_t field_count = fields_of<T>.size();

}  // namespace tfmem::inline TFMEM_RELEASE::detail
