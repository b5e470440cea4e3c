#pragma once

// Turns a field list into its descriptor, at compile time.

#include <array>
#include <cstddef>
#include <string_view>
#include <utility>

#include "tfmem/detail/reflection/access.hpp"
#include "tfmem/detail/reflection/forms.hpp"
#include "tfmem/detail/reflection/identity.hpp"
#include "tfmem/detail/schema/checks.hpp"
#include "tfmem/reflection/descriptor.hpp"
#include "tfmem/schema/field.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Input cannot hold such a letter without an escape, but names are matched as they are.
constexpr bool is_barred_from_names(char letter) {
  return static_cast<unsigned char>(letter) < ' ' || letter == '"' || letter == '\\';
}

/// Whether `name` has a character that libprotobuf's JSON may escape, though it need not.
constexpr bool is_unusual(std::string_view name) {
  for (const char letter : name) {
    if (letter == '<' || letter == '>' || static_cast<unsigned char>(letter) >= 0x7f) return true;
  }
  return false;
}

/// The names and JSON names of a list of entries, each in the form that `as_key` gives.
template <std::size_t capacity, std::size_t count>
struct KeyText {
  char text[capacity]{};
  std::size_t starts[2 * count + 1]{};
  bool needs_escape = false;

  constexpr explicit KeyText(const std::array<Entry, count>& entries) {
    std::size_t keys = 0;
    for (const Entry& entry : entries) {
      const std::string_view custom = entry.options.json_name;
      add(keys++, entry.name, false);
      add(keys++, custom.empty() ? entry.name : custom, custom.empty());
    }
  }

  constexpr void add(std::size_t key, std::string_view spelling, bool as_camel_case) {
    char* at = text + starts[key];
    *at++ = '"';
    if (as_camel_case) at += to_camel_case(spelling, at);
    for (const char letter : spelling) {
      if (!as_camel_case) *at++ = letter;
      needs_escape |= is_barred_from_names(letter);
    }
    *at++ = '"';
    *at++ = ':';
    starts[key + 1] = static_cast<std::size_t>(at - text);
  }

  [[nodiscard]] constexpr std::string_view unquoted(std::size_t key) const {
    return {text + starts[key] + 1, starts[key + 1] - starts[key] - 3};
  }
  [[nodiscard]] constexpr std::string_view name(std::size_t entry) const {
    return unquoted(2 * entry);
  }
  [[nodiscard]] constexpr std::string_view json_name(std::size_t entry) const {
    return unquoted(2 * entry + 1);
  }
};

template <std::size_t count>
constexpr std::size_t key_capacity(const std::array<Entry, count>& entries) {
  std::size_t size = name_padding;
  for (const Entry& entry : entries) {
    size += 2 * (entry.name.size() + 3) + entry.options.json_name.size();
  }
  return size;
}

template <const auto& entries>
inline constexpr KeyText<key_capacity(entries), entries.size()> keys_of{entries};

constexpr bool is_other_name(const Entry& entry) {
  return entry.role != Role::field && entry.role != Role::reserved_numbers;
}

template <class T>
inline constexpr auto notes_of = [] {
  constexpr std::size_t count = [] {
    std::size_t notes = 0;
    for (const Entry& entry : declaration_of<T>.entries) notes += is_other_name(entry) ? 1U : 0U;
    return notes;
  }();
  std::array<Entry, count> notes{};
  std::size_t size = 0;
  for (const Entry& entry : declaration_of<T>.entries) {
    if (is_other_name(entry)) notes[size++] = entry;
  }
  return notes;
}();

template <class T>
inline constexpr auto other_names_of = [] {
  constexpr const auto& keys = keys_of<notes_of<T>>;
  std::array<OtherName, notes_of<T>.size()> names{};
  std::size_t size = 0;
  for (const Entry& note : notes_of<T>) {
    names[size] = {keys.name(size), keys.json_name(size), note.number, note.role};
    ++size;
  }
  return names;
}();

template <class Enum>
inline constexpr EnumDescriptor enum_descriptor_of = [] {
  const auto& [full_name, values] = declaration_of<Enum>;
  std::size_t counted = 0;
  while (counted < values.size() && std::cmp_equal(values[counted].number, counted)) ++counted;
  return ReflectionAccess::make<EnumDescriptor>(
      full_name, values,
      EnumAccess{counted, full_name == "google.protobuf.NullValue", signature_of<Enum>()});
}();

/// A copy, so that the program need not hold the whole field list.
template <class F>
inline constexpr DefaultValue default_value_of = F::default_value;

template <class F>
constexpr FieldDescriptor describe_field() {
  constexpr const auto& keys = keys_of<fields_of<typename F::Owner>>;
  static_assert(!keys.needs_escape,
                "tfmem: a name may hold no quote, backslash or control character");
  FieldAccess access = field_access<F>();
  access.has_unusual_name = is_unusual(keys.name(F::index)) || is_unusual(keys.json_name(F::index));
  auto field = ReflectionAccess::make<FieldDescriptor>(access);
  field.name = keys.name(F::index);
  field.json_name = keys.json_name(F::index);
  field.number = F::number;
  field.type = F::type;
  field.key_type = F::key_type;
  field.shape = F::shape;
  field.repeated = F::repeated;
  field.packed = F::packed;
  field.deprecated = F::deprecated;
  field.closed_enum = F::closed_enum;
  field.check_utf8 = F::check_utf8;
  field.required = F::required;
  field.oneof = F::oneof;
  if constexpr (F::default_value.is_declared) field.default_value = &default_value_of<F>;
  if constexpr (Enumeration<typename F::Value>) {
    field.enum_type = &enum_descriptor_of<typename F::Value>;
  }
  return field;
}

template <class... Fields>
constexpr std::array<FieldDescriptor, sizeof...(Fields)> describe_fields(FieldList<Fields...>) {
  return {describe_field<Fields>()...};
}

template <class T>
inline constexpr auto field_descriptors_of = describe_fields(FieldsOf<T>{});

template <class T, std::size_t... groups>
constexpr std::array<FieldGroup, sizeof...(groups)> group_fields(std::index_sequence<groups...>) {
  [[maybe_unused]] constexpr std::size_t size = FieldGroup::size;
  return {field_group<T, groups * size>(
      std::make_index_sequence<(groups < field_count<T> / size ? size
                                                               : field_count<T> % size)>{})...};
}

template <class T>
inline constexpr auto field_groups_of = group_fields<T>(
    std::make_index_sequence<(field_count<T> + FieldGroup::size - 1) / FieldGroup::size>{});

template <class T>
inline constexpr Form message_form = form_of(declaration_of<T>.full_name, field_descriptors_of<T>);

template <class T>
constexpr decltype(MessageAccess::release) release_of() {
  if constexpr (message_form<T> == Form::any) {
    return [](void* message) { detail::release_memory(*static_cast<T*>(message)); };
  } else {
    return nullptr;
  }
}

template <class T>
inline constexpr MessageDescriptor descriptor_of = ReflectionAccess::make<MessageDescriptor>(
    declaration_of<T>.full_name, field_descriptors_of<T>,
    MessageAccess{message_form<T>, field_groups_of<T>, other_names_of<T>, &unknown_fields_of<T>,
                  !BorrowsUnknownFields<T>, &default_instance_of<T>, release_of<T>(),
                  signature_of<T>(), sizeof(T)});

template <class T>
const MessageDescriptor& describe_later() {
  return descriptor_of<T>;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
