#pragma once

// What a view gives for each shape of field.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "tfmem/core/codec.hpp"
#include "tfmem/core/forward.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/view/whole.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct ViewAccess {
  template <class T>
  TFMEM_INLINE static View<T> make(const ViewSource& source) {
    return View<T>(source);
  }
  template <class T>
  TFMEM_INLINE static const ViewSource& source(const View<T>& view) {
    return view.source_;
  }
  template <class T>
  TFMEM_INLINE static const ViewSlots<T>& slots(const View<T>& view) {
    return view.slots_;
  }
};

template <class T>
TFMEM_INLINE View<T> view_of_checked(Bytes bytes) {
  return ViewAccess::make<T>({bytes.view(), bytes.data() + bytes.size()});
}

template <class T>
Result<View<T>> make_view(Bytes bytes, const Limits& limits) {
  if (Result<void> outcome = Codec<T>::check_for_view(bytes, limits); !outcome)
    return std::move(outcome).error();
  return view_of_checked<T>(bytes);
}

/// What a view gives for a `Value`.
template <class Value>
using Viewed = std::conditional_t<Message<Value>, View<Value>,
                                  std::conditional_t<ByteRange<Value>, std::string_view, Value>>;

/// The value of a singular field that is present or plain.
template <class F>
TFMEM_INLINE Viewed<typename F::Value> singular_value(const View<typename F::Owner>& view) {
  const auto& slot = slot_of<F>(ViewAccess::slots(view));
  if constexpr (is_numeric(F::type)) {
    return from_wire<F::type, typename F::Value>(slot.value);
  } else if constexpr (is_string_like(F::type)) {
    return {slot.at, static_cast<std::size_t>(slot.value)};
  } else {
    const ViewSource& source = ViewAccess::source(view);
    const bool in_pieces = TFMEM_RARELY(slot.value >= in_pieces_bit);
    const auto value = static_cast<std::size_t>(slot.value & ~in_pieces_bit);
    const SharedPieces pieces = in_pieces ? source.pieces.get()->inner[value] : SharedPieces();
    return ViewAccess::make<typename F::Value>(
        {in_pieces ? pieces.get()->pieces.front() : std::string_view(slot.at, value),
         source.input_end, pieces});
  }
}

template <class F>
TFMEM_INLINE Viewed<typename F::Value> value_or_default(const View<typename F::Owner>& view) {
  if constexpr (has_presence<F>) {
    if (!is_set<F>(ViewAccess::slots(view))) {
      if constexpr (F::type == FieldType::message) {
        return {};
      } else {
        return default_of<F>();
      }
    }
  }
  return singular_value<F>(view);
}

template <class Variant>
struct ViewedOneof;
template <class... Alternatives>
struct ViewedOneof<std::variant<std::monostate, Alternatives...>> {
  using Variant =
      std::variant<std::monostate, Viewed<typename AlternativeTraits<Alternatives>::Value>...>;
};

/// The oneof of which `F` is an alternative, if it holds `F` or a later one.
template <class F>
TFMEM_INLINE typename ViewedOneof<typename F::Member>::Variant oneof_value(
    const View<typename F::Owner>& view) {
  if (is_set<F>(ViewAccess::slots(view))) {
    return typename ViewedOneof<typename F::Member>::Variant(std::in_place_index<F::alternative>,
                                                             singular_value<F>(view));
  }
  if constexpr (F::alternative + 1 < std::variant_size_v<typename F::Member>) {
    return oneof_value<FieldOfMember<typename F::Owner, F::member, F::alternative + 1>>(view);
  } else {
    return {};
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
Result<T> Codec<T>::to_message(const View<T>& view, const Limits& limits) {
  detail::require_no_arena_in_codec<T>();
  return detail::decode_source<T>(detail::ViewAccess::source(view), limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
