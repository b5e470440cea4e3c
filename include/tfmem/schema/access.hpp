#pragma once

// Reaching fields through the field list, with every name checked at compile time.
//
//   tfmem::set<"str_value">(stat, "GPU_0_bfc");
//   if (tfmem::has<"ref_value">(stat)) use(tfmem::get<"ref_value">(stat));

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/arena.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/fields.hpp"
#include "tfmem/schema/edit.hpp"
#include "tfmem/schema/holder.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The C++ type of one value of the field with this name.
template <class T, FieldName name>
using ValueType = typename detail::FieldNamed<T, name>::Value;

/// Whether the field with this name would be written. It may be an alternative of a oneof.
template <FieldName name, Message T>
[[nodiscard]] bool has(const T& message) {
  return detail::FieldNamed<T, name>::has(message);
}

/// A field's value or, if it is absent, its default. A number comes by value, a string or bytes as
/// a `std::string_view`, and a submessage, list or map by reference.
template <FieldName name, Message T>
[[nodiscard]] decltype(auto) get(const T& message TFMEM_LIFETIME_BOUND) {
  using F = detail::FieldNamed<T, name>;
  if constexpr (F::repeated) {
    return F::get(message);
  } else if constexpr (F::type == FieldType::message) {
    return F::has(message) ? F::get(message) : default_instance<typename F::Value>();
  } else if constexpr (detail::is_string_like(F::type)) {
    return F::has(message) ? Bytes(F::get(message)).view() : detail::default_of<F>();
  } else {
    return F::has(message) ? typename F::Value{F::get(message)} : detail::default_of<F>();
  }
}

/// What points into a temporary would dangle.
template <FieldName name, Message T>
  requires(detail::FieldNamed<T, name>::repeated ||
           !detail::is_numeric(detail::FieldNamed<T, name>::type))
void get(const T&&) = delete;

/// A call of this does not compile, and the error says why.
template <FieldName name, MessageHolder T>
bool has(const T&) {
  return detail::refuse_holder<T, bool>();
}

/// A call of this does not compile, and the error says why.
template <FieldName name, MessageHolder T>
decltype(auto) get(const T& holder) {
  detail::refuse_holder<T>();
  return get<name>(*holder);
}

/// Sets a singular field. In a oneof, it takes the place of any other alternative.
template <FieldName name, Message T>
  requires(!detail::FieldNamed<T, name>::repeated)
void set(T& message, ValueType<T, name> value) {
  detail::FieldNamed<T, name>::ensure(message) = std::move(value);
}

/// The same, from bytes that do not convert to the field's own type, as a `std::string_view`.
template <FieldName name, Message T, ByteRange Range>
  requires(!std::is_convertible_v<const Range&, ValueType<T, name>>)
void set(T& message, const Range& bytes) {
  using F = detail::FieldNamed<T, name>;
  if constexpr (std::is_same_v<typename F::Value, std::string>) {
    // The string keeps its capacity, and `bytes` may be part of it.
    if (F::has(message)) return detail::assign_bytes(F::get(message), bytes);
  }
  typename F::Value value;
  detail::assign_bytes(value, bytes);
  set<name>(message, std::move(value));
}

/// `set` for a message that owns nothing. A value that is boxed is made in `arena`.
template <FieldName name, Message T>
  requires(!detail::FieldNamed<T, name>::repeated)
void set(T& message, ValueType<T, name> value, [[maybe_unused]] Arena& arena) {
  using F = detail::FieldNamed<T, name>;
  if constexpr (F::borrowed) {
    detail::KindOf<F>::emplace(message.*F::member, detail::ArenaMemory::of(arena)) = value;
  } else {
    tfmem::set<name>(message, std::move(value));
  }
}

/// A member that borrows would point into the temporary.
template <FieldName name, Message T, ByteRange Range>
  requires(detail::is_byte_view<ValueType<T, name>> && !detail::outlives_call<Range>)
void set(T&, Range&&) = delete;

/// The same with an arena, since `set` does not copy a string there. `Arena::copy` does.
template <FieldName name, Message T, ByteRange Range>
  requires(detail::is_byte_view<ValueType<T, name>> && !detail::outlives_call<Range>)
void set(T&, Range&&, Arena&) = delete;

/// A call of this does not compile, and the error says why.
template <FieldName name, MessageHolder T, class Value>
void set(const T&, const Value&) {
  detail::refuse_holder<T>();
}

/// A singular submessage, to be changed. If it is absent it is first made, with no field present,
/// in place of any other alternative of its oneof.
template <FieldName name, Message T>
auto& ensure(T& message TFMEM_LIFETIME_BOUND) {
  using F = detail::FieldNamed<T, name>;
  static_assert(F::type == FieldType::message && !F::repeated,
                "tfmem: ensure is for a single submessage; use set, or the member itself");
  if (!F::has(message)) tfmem::clear(F::ensure(message));
  return F::get(message);
}

/// The same for a message that owns nothing. A submessage that is boxed is made in `arena`.
template <FieldName name, Message T>
auto& ensure(T& message, [[maybe_unused]] Arena& arena) {
  using F = detail::FieldNamed<T, name>;
  if constexpr (F::borrowed && F::type == FieldType::message && !F::repeated) {
    if (!F::has(message) || detail::is_empty_box<F>(message)) {
      tfmem::clear(detail::KindOf<F>::emplace(message.*F::member, detail::ArenaMemory::of(arena)));
    }
    return F::get(message);
  } else {
    return tfmem::ensure<name>(message);
  }
}

/// A call of this does not compile, and the error says why.
template <FieldName name, MessageHolder T>
auto& ensure(const T& holder) {
  detail::refuse_holder<T>();
  return ensure<name>(const_cast<std::remove_cvref_t<decltype(*holder)>&>(*holder));
}

/// The number of the field that the oneof with this name holds, or `no_case`.
///
///   switch (tfmem::which<"value">(stat)) {
///     case tfmem::case_of<XStat, "str_value">: ...
template <FieldName name, Message T>
[[nodiscard]] std::uint32_t which(const T& message) {
  using Oneof = detail::FindOneof<T, name>;
  return Oneof::number_at((message.*Oneof::First::member).index());
}

/// A call of this does not compile, and the error says why.
template <FieldName name, MessageHolder T>
std::uint32_t which(const T&) {
  return detail::refuse_holder<T, std::uint32_t>();
}

/// What `which` gives while the field with this name is set: its number.
template <class T, FieldName name>
inline constexpr std::uint32_t case_of = detail::FieldNamed<T, name>::number;

inline constexpr std::uint32_t no_case = 0;

/// Calls `visit(field)` with each `Field` of `T`, in number order.
template <class T, class Visit>
TFMEM_INLINE constexpr void for_each_field(Visit&& visit) {
  detail::all_fields<T>([&](auto field) TFMEM_INLINE_LAMBDA {
    visit(field);
    return true;
  });
}

/// Calls `visit(field, value)` for each field that is present, with what `Field::get` gives.
template <class T, class Visit>
constexpr void for_each_present_field(T& message, Visit&& visit) {
  detail::each_present_field(message, visit);
}

/// The number of the field that a member holds: `field_number<&MemoryStats::temp_memory_size>`.
template <auto member>
inline constexpr std::uint32_t field_number =
    detail::FieldOfMember<typename detail::Pointee<decltype(member)>::Owner, member>::number;

}  // namespace tfmem::inline TFMEM_RELEASE
