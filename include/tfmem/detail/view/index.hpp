#pragma once

// One shallow scan of a checked message, which notes the value or the place of each field.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/view/source.hpp"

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

/// In the value of a submessage that has further pieces. The rest is then its index in
/// `PieceList::inner`.
inline constexpr std::uint64_t in_pieces_bit = std::uint64_t{1} << 63;
/// In the value of a list whose first occurrence is packed.
inline constexpr std::uint64_t packed_bit = std::uint64_t{1} << 63;

struct OneofSlot : ViewSlot {
  std::size_t alternative = 0;
};

template <std::size_t part, class SlotType>
struct SlotAt {
  SlotType slot;
};

template <class K>
using SlotFor =
    std::conditional_t<is_plain_number<K>, NumberSlot,
                       std::conditional_t<K::shape == Shape::oneof, OneofSlot, ViewSlot>>;

template <class F>
using SlotOf = SlotAt<F::part, SlotFor<F>>;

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

template <class K>
TFMEM_INLINE bool slot_is_set(const SlotFor<K>& slot) {
  if constexpr (K::shape == Shape::oneof) {
    return slot.alternative == K::alternative;
  } else {
    return slot.at != nullptr;
  }
}

/// Whether an optional or oneof field is present.
template <class F>
TFMEM_INLINE bool is_set(const ViewSlots<typename F::Owner>& slots) {
  return slot_is_set<F>(slot_of<F>(slots));
}

/// Its `place` is the field's slot.
template <class K>
struct IndexValues : SkipValues<K> {
  template <class R>
  TFMEM_INLINE static bool read(void* place, R& reader, std::size_t, std::uint32_t) {
    auto& slot = *static_cast<SlotFor<K>*>(place);
    if constexpr (K::repeated) {
      note_occurrence(slot, 0, reader.at);
      return SkipValues<K>::read(place, reader, 0, 0);
    } else if constexpr (is_numeric(K::type)) {
      if constexpr (has_presence<K>) slot.at = reader.at;
      if (!read_number<K>(reader, slot.value)) return false;
    } else {
      std::string_view body;
      if (!reader.payload(body)) return false;
      if (K::type == FieldType::message && slot_is_set<K>(slot)) {
        slot.value |= in_pieces_bit;
      } else {
        slot.value = body.size();
        slot.at = body.data();
      }
    }
    if constexpr (K::shape == Shape::oneof) slot.alternative = K::alternative;
    return true;
  }

  template <class R>
  TFMEM_INLINE static bool read_packed(void* place, R& reader, std::size_t) {
    note_occurrence(*static_cast<ViewSlot*>(place), packed_bit, reader.at);
    return SkipValues<K>::read_packed(place, reader, 0);
  }

 private:
  TFMEM_INLINE static void note_occurrence(ViewSlot& slot, std::uint64_t form, const char* at) {
    if (slot.value == 0) slot = {form, at};
    ++slot.value;
  }
};

/// The handler that fills the slots.
template <class T>
struct Indexer : Skipper<T> {
  template <class F>
  using For = IndexValues<KindOf<F>>;

  ViewSlots<T>& slots;

  template <class F>
  TFMEM_INLINE void* member() {
    return &slot_of<F>(slots);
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
    scan_any_order<SoleBuild>(handler, input.begin(), input.end(), input);
  }
}

struct IsSingularMessage {
  template <class F>
  static constexpr bool accepts = F::type == FieldType::message && !F::repeated;
};

template <class T>
struct ViewIndex {
  ViewSlots<T> slots;
  /// A new list that the caller owns, if a submessage is in pieces.
  PieceList* pieces = nullptr;
};

template <class T>
TFMEM_NOINLINE ViewIndex<T> index_any_order(std::string_view bytes, const PieceList* list) {
  ViewSlots<T> slots;
  scan_pieces(Indexer<T>{{}, slots}, bytes, list);
  // `list` is shared, so the pieces of submessages go into a copy.
  SharedPieces own;
  all_fields<T>([&]<class F>(F) {
    if constexpr (IsSingularMessage::accepts<F>) {
      auto& slot = slot_of<F>(slots);
      if (!is_set<F>(slots) || slot.value < in_pieces_bit) return true;
      const std::string_view first(slot.at, static_cast<std::size_t>(slot.value - in_pieces_bit));
      if (own.get() == nullptr) own = copy_pieces(bytes, list);
      slot.value = in_pieces_bit | collect_pieces(first, tag_for<F>, *own.get());
    }
    return true;
  });
  return {slots, own.take()};
}

/// Fills the slots if the fields stand in number order.
template <class T>
TFMEM_INLINE bool index_in_order(ViewSlots<T>& slots, std::string_view bytes,
                                 const char* input_end) {
  CheckedInput input(input_end);
  Reader<Padded<PortableBuild>, CheckedInput> reader{bytes.data(), bytes.data() + bytes.size(),
                                                     input};
  Indexer<T> indexer{{}, slots};
  scan_in_order(indexer, reader, FoldOf<T>{});
  return reader.done();
}

template <class T>
TFMEM_NOINLINE bool index_wide_in_order(ViewSlots<T>& slots, std::string_view bytes,
                                        const char* input_end) {
  return index_in_order(slots, bytes, input_end);
}

/// For most messages this is inlined into the program's own loop, where a value that is never used
/// is never worked out. For the same reason, the rare path starts again from nothing.
template <class T>
TFMEM_INLINE void fill_slots(ViewSlots<T>& slots, ViewSource& source) {
  constexpr std::size_t most_inlined = 32;
  const char* const end = source.bytes.data() + source.bytes.size();
  if (!TFMEM_RARELY(source.pieces.get() != nullptr || source.input_end - end < read_padding)) {
    if constexpr (field_count<T> <= most_inlined) {
      if (!TFMEM_RARELY(!index_in_order(slots, source.bytes, source.input_end))) return;
    } else if (index_wide_in_order(slots, source.bytes, source.input_end)) {
      return;
    }
  }
  const ViewIndex<T> index = index_any_order<T>(source.bytes, source.pieces.get());
  slots = index.slots;
  if constexpr (any_field<IsSingularMessage>(FieldsOf<T>{})) {
    if (index.pieces != nullptr) source.pieces = SharedPieces(index.pieces);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
