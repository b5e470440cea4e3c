#pragma once

// Writing a message forwards, in one pass.

#include <cstddef>
#include <cstdint>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/binary/write_packed.hpp"
#include "tfmem/detail/binary/write_unknown.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/detail/simd/kernel.hpp"
#include "tfmem/detail/wire/writer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The job that writes the fields of a `T` from `at`, and returns their end or null.
template <class T, class Fold = FoldOf<T>>
struct WriteMessage;

template <std::uint32_t tag, class W, class Inner>
TFMEM_INLINE bool write_submessage(W& writer, const Inner& inner, std::size_t width) {
  OpenField field;
  if (!writer.template open<tag>(field, width) || !writer.output.enter()) return false;
  using Build = typename W::Build;
  if constexpr (is_small<Inner> && is_fast<Build>) {
    writer.at = WriteMessage<Inner>::template run<Build>(&inner, writer.at, &writer.output, &field);
  } else {
    writer.at =
        run_outlined<WriteMessage<Inner>>(Build{}, &inner, writer.at, &writer.output, &field);
  }
  if (writer.at == nullptr) return false;
  writer.output.leave();
  return writer.close(field);
}

template <std::uint32_t tag, class Leaf>
TFMEM_NOINLINE char* write_unusual_leaf(const Leaf& leaf, char* at, Output& output,
                                        OpenField* outer) {
  Writer<> writer{at, output, outer};
  return write_submessage<tag>(writer, leaf, 1) ? writer.at : nullptr;
}

/// The most bytes that a leaf touches with its tag and length, but for those of its strings.
template <class T>
inline constexpr std::size_t leaf_reach = []<class... Fields>(FieldList<Fields...>) {
  return sum_of({max_tag_size + max_varint_size, number_reach<tag_for<Fields>>...});
}(FieldsOf<T>{});

/// `write_submessage`, with one test of room for all its numbers, and no code for a failure.
template <std::uint32_t tag, class W, class Leaf>
TFMEM_INLINE bool write_leaf(W& writer, const Leaf& leaf) {
  using Build = Roomy<typename W::Build, leaf_reach<Leaf>>;
  Output& output = writer.output;
  if (!TFMEM_RARELY(output.room(writer.at) < leaf_reach<Leaf>) &&
      !TFMEM_RARELY(!output.can_enter()) && !TFMEM_RARELY(has_unknown_fields(leaf))) {
    Writer<Build> roomy{writer.at, output, writer.outer};
    OpenField field;
    const bool written =
        roomy.template open<tag>(field) &&
        roomy.resume(WriteMessage<Leaf>::template run<Build>(&leaf, roomy.at, &output, nullptr));
    if (!TFMEM_RARELY(!written)) return roomy.close(field) && writer.resume(roomy.at);
  }
  return writer.resume(write_unusual_leaf<tag>(leaf, writer.at, output, writer.outer));
}

template <class F, class W, class Value>
TFMEM_INLINE bool write_value(W& writer, const Value& value,
                              [[maybe_unused]] std::size_t width = 1) {
  constexpr FieldType type = F::type;
  constexpr std::uint32_t tag = tag_for<F, false>;
  if constexpr (is_leaf<Value> && is_fast<typename W::Build>) {
    return write_leaf<tag>(writer, value);
  } else if constexpr (type == FieldType::message) {
    return write_submessage<tag>(writer, value, width);
  } else if constexpr (is_string_like(type)) {
    return writer.template payload<tag, must_be_utf8<F>>(Bytes(value).view());
  } else {
    return writer.template number<tag, wire_type_for(type), one_byte_for<F>>(to_wire<type>(value));
  }
}

template <class F>
struct WriteMapEntry {
  using Outcome = char*;

  template <class Build>
  TFMEM_INLINE static char* run(const typename F::Member::value_type* entry, char* at,
                                Output* output, OpenField* outer) {
    Writer<Build> writer{at, *output, outer};
    OpenField field;
    if (!writer.template open<tag_for<F>>(field) || !output->enter()) return nullptr;
    writer.outer = &field;
    if (!write_value<Field<MapEntry<F>, 0>>(writer, entry->first) ||
        !write_value<Field<MapEntry<F>, 1>>(writer, entry->second)) {
      return nullptr;
    }
    output->leave();
    return writer.close(field) ? writer.at : nullptr;
  }
};

template <class F, class W>
TFMEM_INLINE bool write_elements(W& writer, const typename F::Member& elements) {
  std::size_t index = 0;
  [[maybe_unused]] bool was_long = false;
  for (const typename F::Member::value_type& element : elements) {
    bool written = false;
    if constexpr (F::shape == Shape::map) {
      written = writer.resume(run_outlined<WriteMapEntry<F>>(
          typename W::Build{}, &element, writer.at, &writer.output, writer.outer));
    } else if constexpr (F::type == FieldType::message) {
      // An element is likely to be as long as the one before it. With this much room, a guess that
      // is too wide cannot make a message that would fit overflow.
      const char* const start = writer.at;
      const bool guess_long =
          !is_small<typename F::Value> && was_long && writer.output.room(start) > 512;
      written = write_value<F>(writer, element, guess_long ? 2 : 1);
      was_long = address_of(writer.at) - address_of(start) > 0x81;
    } else {
      written = write_value<F>(writer, element);
    }
    if (!written) [[unlikely]] {
      writer.output.blame_element(index);
      return false;
    }
    ++index;
  }
  return true;
}

/// The reach of the plain numbers from the field at `index` to the end of their run, or 0 if that
/// is not one. Runs are cut to `max_numbers_in_run`.
template <class T, std::size_t index>
constexpr std::size_t reach_from() {
  if constexpr (index < field_count<T>) {
    if constexpr (is_plain_number<Field<T, index>>) {
      return number_reach<tag_for<Field<T, index>>> +
             ((index + 1) % max_numbers_in_run == 0 ? 0 : reach_from<T, index + 1>());
    }
  }
  return 0;
}

/// Neighbouring plain numbers share one test for room.
template <bool is_outermost, class W, class F>
  requires(F::shape == Shape::plain && is_plain_number<F>)
TFMEM_INLINE bool write_field(W& writer, const typename F::Owner& message, F) {
  constexpr std::size_t reach = reach_from<typename F::Owner, F::index>();
  if constexpr (F::index % max_numbers_in_run == 0 ||
                reach_from<typename F::Owner, F::index - 1>() == 0)
    writer.template begin_numbers<reach>();
  if constexpr (is_flag<F>) {
    writer.template put_flag<tag_for<F>>(F::get(message));
  } else if constexpr (is_outermost && is_fast<typename W::Build> && !F::deprecated) {
    // Which fields it has is hard to predict for a lone message, and easy for a list's elements.
    writer.template put<tag_for<F>, wire_type_for(F::type), true>(
        to_wire<F::type>(F::get(message)));
  } else if (!TFMEM_RARELY(!F::has(message))) {
    writer.template put<tag_for<F>, wire_type_for(F::type), false, one_byte_for<F>>(
        to_wire<F::type>(F::get(message)));
  }
  return reach != number_reach<tag_for<F>> || writer.end_numbers();
}

/// Writes the `chosen` alternative, if it is `F` or follows it in their run.
template <class F, class W>
TFMEM_INLINE bool write_alternative(W& writer, const typename F::Owner& message,
                                    std::size_t chosen) {
  if (chosen == F::alternative) {
    if (write_value<F>(writer, F::get(message))) return true;
    writer.blame(F::name);
    return false;
  }
  if constexpr (continues_oneof<typename F::Owner, F::index + 1>) {
    return write_alternative<Field<typename F::Owner, F::index + 1>>(writer, message, chosen);
  } else {
    return true;
  }
}

template <bool, class W, class F>
  requires(F::shape == Shape::oneof)
TFMEM_INLINE bool write_field([[maybe_unused]] W& writer,
                              [[maybe_unused]] const typename F::Owner& message, F) {
  if constexpr (continues_oneof<typename F::Owner, F::index>) {
    return true;
  } else {
    return write_alternative<F>(writer, message, (message.*F::member).index());
  }
}

template <bool, class W, class F>
  requires(F::shape != Shape::oneof && !is_plain_number<F>)
TFMEM_INLINE bool write_field(W& writer, const typename F::Owner& message, F) {
  if (!F::has(message)) [[unlikely]] {
    return true;
  }
  const auto& held = F::get(message);
  bool written = false;
  if constexpr (F::packed) {
    written = writer.resume(run_outlined<WritePacked<F>>(typename W::Build{}, &held, writer.at,
                                                         &writer.output, writer.outer));
  } else if constexpr (F::repeated) {
    written = write_elements<F>(writer, held);
  } else {
    written = write_value<F>(writer, held);
  }
  if (!written) writer.blame(F::name);
  return written;
}

template <bool is_outermost, class W, class T, class... Fields>
TFMEM_INLINE bool write_field(W& writer, const T& message, FieldList<Fields...>) {
  return (write_field<is_outermost>(writer, message, Fields{}) && ...);
}

template <class T, class... Fields>
struct WriteMessage<T, FieldList<Fields...>> {
  using Outcome = char*;

  template <class Build, bool is_outermost = false>
  TFMEM_INLINE static char* run([[maybe_unused]] const T* message, char* at, Output* output,
                                OpenField* outer) {
    Writer<Build> writer{at, *output, outer};
    if (!(write_field<is_outermost>(writer, *message, Fields{}) && ...)) return nullptr;
    if constexpr (KeepsUnknownFields<T> && !Writer<Build>::is_roomy) {
      if (!message->unknown_fields.empty()) [[unlikely]] {
        return write_unknown<T>(message->unknown_fields, writer.at, *output);
      }
    }
    return writer.at;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
