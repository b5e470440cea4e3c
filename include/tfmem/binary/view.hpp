#pragma once

#include <string_view>

#include "tfmem/detail/binary/view_index.hpp"
#include "tfmem/detail/binary/view_whole.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE {

namespace detail {
struct ViewAccess;
}  // namespace detail

/// A `T` that is read in place, from checked bytes which must outlive it and all that it gives.
/// `view<T>` makes one, and `get` reads its fields. It holds a word or two for each member.
template <class T>
class View {
 public:
  /// A view of a message with no field present.
  View() = default;
  TFMEM_INLINE ~View() = default;

  /// The message's own encoding, as it stands in the input. For a submessage that arrived in
  /// pieces it is a copy that joins them, and lasts as long as this view or a copy of it.
  [[nodiscard]] std::string_view bytes() const {
    return source_.pieces.get() != nullptr ? source_.pieces.get()->joined() : source_.bytes;
  }

  /// A copy of the fields that the field list does not name.
  [[nodiscard]] UnknownFields unknown_fields() const {
    return detail::unknown_fields_in<T>(source_);
  }

  /// What `decode` would give, with no limit on its memory.
  [[nodiscard]] T to_message() const { return detail::decode_source<T>(source_); }
  explicit operator T() const { return to_message(); }

 private:
  friend struct detail::ViewAccess;

  TFMEM_INLINE explicit View(const detail::ViewSource& source) : source_(source) {
    detail::fill_slots(slots_, source_);
  }

  detail::ViewSource source_;
  detail::ViewSlots<T> slots_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
