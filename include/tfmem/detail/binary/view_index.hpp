#pragma once

// One shallow scan of a checked message, which notes the value or the place of each field.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/binary/view_source.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct NumberSlot {
  std::uint64_t value = 0;
};

/// For a number, its bits. For a string or a submessage, its size and its bytes. For a list or a
/// map, how often it occurs and where its first value starts. `at` is null if the field is absent.
struct ViewSlot {
  std::uint64_t value = 0;
  const char* at = nullptr;
};

/// Of a submessage that has further pieces, and of a list whose first occurrence is packed.
inline constexpr std::uint64_t slot_mark = std::uint64_t{1} << 63;

struct OneofSlot : ViewSlot {
  std::size_t alternative = 0;
};

template <std::size_t line, class SlotType>
struct SlotAt {
  SlotType slot;
};

template <class F>
using SlotOf =
    SlotAt<F::line,
           std::conditional_t<is_plain_number<F>, NumberSlot,
                              std::conditional_t<F::shape == Shape::oneof, OneofSlot, ViewSlot>>>;

/// One slot for each member of `T`.
template <class T, class Fields = FieldsOf<T>>
struct ViewSlots;

template <class T, class... Fields>
struct ViewSlots<T, FieldList<Fields...>>
    : std::conditional_t<leads_member<Fields>, SlotOf<Fields>, Type<Fields>>... {};

template <class F>
TFMEM_INLINE auto& slot_of(SlotOf<F>& slots) {
  return slots.slot;
}
template <class F>
TFMEM_INLINE const auto& slot_of(const SlotOf<F>& slots) {
  return slots.slot;
}

/// Whether an optional or oneof field is present.
template <class F>
TFMEM_INLINE bool is_set(const ViewSlots<typename F::Owner>& slots) {
  if constexpr (F::shape == Shape::oneof) {
    return slot_of<F>(slots).alternative == F::alternative;
  } else {
    return slot_of<F>(slots).at != nullptr;
  }
}

/// The handler that fills the slots.
template <class T>
struct Indexer : Skipper<T> {
  ViewSlots<T>& slots;

  template <class F, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    auto& slot = slot_of<F>(slots);
    if constexpr (F::repeated) {
      if (slot.value == 0) slot = {packed ? slot_mark : 0, reader.at};
      ++slot.value;
      return Skipper<T>::template read<F, packed>(reader);
    } else if constexpr (is_numeric(F::type)) {
      if constexpr (has_presence<F>) slot.at = reader.at;
      if (!read_number<F::type>(reader, slot.value)) return false;
    } else {
      std::string_view body;
      if (!reader.payload(body)) return false;
      if (F::type == FieldType::message && is_set<F>(slots)) {
        slot.value |= slot_mark;
      } else {
        slot.value = body.size();
        slot.at = body.data();
      }
    }
    if constexpr (F::shape == Shape::oneof) slot.alternative = F::alternative;
    return true;
  }

  template <class F>
  TFMEM_INLINE void number(bool, std::uint64_t bits) {
    slot_of<F>(slots).value = bits;
  }
};

/// Scans a message that is `bytes`, unless it has a list of pieces.
template <class H>
void scan_pieces(H handler, const std::string_view& bytes, const PieceList* list) {
  for (const std::string_view piece :
       list != nullptr ? std::span(list->pieces) : std::span<const std::string_view>(&bytes, 1)) {
    Input input(piece, no_limits, nullptr);
    Scan<H>::any_order(handler, input.begin(), input.end(), input);
  }
}

template <class T>
TFMEM_NOINLINE ViewSlots<T> index_any_order(std::string_view bytes, const PieceList* list) {
  ViewSlots<T> slots;
  scan_pieces(Indexer<T>{{}, slots}, bytes, list);
  return slots;
}

/// This is inlined into the program's own loop, where a value that is never used is never worked
/// out. For the same reason, the rare path starts again and takes nothing from the usual one.
template <class T>
TFMEM_INLINE void fill_slots(ViewSlots<T>& slots, const ViewSource& source) {
  const char* const end = source.bytes.data() + source.bytes.size();
  if (!TFMEM_RARELY(source.pieces.get() != nullptr || source.input_end - end < read_padding)) {
    CheckedInput input(source.input_end);
    Reader<Padded<PortableBuild>, CheckedInput> reader{source.bytes.data(), end, input};
    Indexer<T> indexer{{}, slots};
    scan_in_order(indexer, reader, FoldOf<T>{});
    if (!TFMEM_RARELY(!reader.done())) return;
  }
  slots = index_any_order<T>(source.bytes, source.pieces.get());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
