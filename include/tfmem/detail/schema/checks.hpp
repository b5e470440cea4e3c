#pragma once

// Reads a field list, and refuses a faulty one at compile time.

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/schema/holder.hpp"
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

/// FNV-1a of a name, or of its lowerCamelCase form.
constexpr std::uint64_t fingerprint(std::string_view name, bool as_camel_case) {
  char* const camel_case = new char[name.size() + 1];
  if (as_camel_case) name = {camel_case, to_camel_case(name, camel_case)};
  std::uint64_t hash = 0xcbf2'9ce4'8422'2325;
  for (const char letter : name)
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0000'01b3;
  delete[] camel_case;
  return hash;
}

/// Up to `count` keys. Comparing every pair would pass a compiler's limit on a long field list.
template <std::size_t count>
class KeySet {
 public:
  constexpr bool contains(std::uint64_t key) const { return used_[place_of(key)]; }

  /// Gives false if the set already has `key`.
  constexpr bool insert(std::uint64_t key) {
    const std::size_t at = place_of(key);
    keys_[at] = key;
    return !std::exchange(used_[at], true);
  }

 private:
  constexpr std::size_t place_of(std::uint64_t key) const {
    auto at = static_cast<std::size_t>(key % size);
    while (used_[at] && keys_[at] != key) at = (at + 1) % size;
    return at;
  }

  static constexpr std::size_t size = 2 * count + 1;
  std::uint64_t keys_[size]{};
  bool used_[size]{};
};

struct Mistakes {
  bool number_out_of_range = false;
  bool duplicate_number = false;
  bool reserved_number = false;
  bool duplicate_name = false;
  bool duplicate_json_name = false;
  bool former_name_without_field = false;
};

template <std::size_t count>
constexpr Mistakes find_mistakes(const std::array<Entry, count>& entries) {
  Mistakes found;
  KeySet<count> numbers;
  KeySet<count> names;
  KeySet<count> json_names;
  for (const Entry& entry : entries) {
    if (!has_json_name(entry)) continue;
    const std::string_view custom = entry.options.json_name;
    found.number_out_of_range |= !is_field_number(entry.number);
    found.reserved_number |= entry.number >= 19000 && entry.number <= 19999;
    found.duplicate_number |= owns_number(entry) && !numbers.insert(entry.number);
    if (!names.insert(fingerprint(entry.name, false))) {
      found.duplicate_name = true;
    } else if (!json_names.insert(
                   fingerprint(custom.empty() ? entry.name : custom, custom.empty()))) {
      found.duplicate_json_name = true;
    }
  }
  for (const Entry& note : entries) {
    if (note.role == Role::former_name) {
      found.former_name_without_field |= !numbers.contains(note.number);
    } else if (note.role == Role::reserved_name) {
      found.duplicate_name |= names.contains(fingerprint(note.name, false));
    } else if (note.role == Role::reserved_numbers) {
      for (const Entry& entry : entries) {
        found.reserved_number |=
            has_json_name(entry) && note.number <= entry.number && entry.number <= note.last_number;
      }
    }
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
  static_assert((refuse_holder<T>(), true));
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

template <class Pointer, class PartType>
constexpr Pointer member_if(const PartType& part) {
  if constexpr (std::is_same_v<decltype(part.member), Pointer>) {
    return part.member;
  } else {
    return nullptr;
  }
}

/// A `std::array` for each type of member would take much longer to compile.
template <class Pointer, std::size_t count>
struct MemberList {
  static constexpr std::size_t size = count;
  Pointer at[count + 1];
};

template <class Pointer, class... Parts, std::size_t... indices>
constexpr MemberList<Pointer, sizeof...(Parts)> list_members(
    const PartList<std::index_sequence<indices...>, Parts...>& parts) {
  return {{member_if<Pointer>(static_cast<const PartAt<indices, Parts>&>(parts).part)...}};
}

/// For each part of a field list, its member if that is a `Pointer`, or else null.
template <class T, class Pointer>
inline constexpr auto members_of = list_members<Pointer>(declaration_of<T>.parts);

/// The first part of a field list that has `member`, or `SIZE_MAX`.
template <class T, class Pointer>
constexpr std::size_t part_with(Pointer member) {
  const auto& members = members_of<T, Pointer>;
  for (std::size_t part = 0; part != members.size; ++part) {
    if (members.at[part] == member) return part;
  }
  return SIZE_MAX;
}

/// Naming this, or `field_count`, checks the field list.
template <class T>
inline constexpr auto fields_of = (Schema<T>{}, sorted_fields<declaration_of<T>>());

template <class T>
inline constexpr std::size_t field_count = fields_of<T>.size();

}  // namespace tfmem::inline TFMEM_RELEASE::detail
