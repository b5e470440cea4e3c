#pragma once

// Writing a message forwards, in one pass.

#include <cstddef>
#include <cstdint>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/binary/builds.hpp"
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

/// Writes the value at `value`. For a message that is only its fields, and `tag` is not used.
using WriteErased = char* (*)(const void* value, char* at, Output& output, OpenField* outer,
                              std::uint32_t tag);

/// A submessage whose type is known only at run time.
struct ErasedFields {
  const void* message;
  WriteErased write;
};

template <class W, class Tag, class Inner>
TFMEM_INLINE bool write_submessage(W& writer, Tag tag, const Inner& inner, std::size_t width) {
  OpenField field;
  if (!writer.open(tag, field, width) || !writer.output.enter()) return false;
  using Build = typename W::Build;
  if constexpr (std::is_same_v<Inner, ErasedFields>) {
    writer.at = inner.write(inner.message, writer.at, writer.output, &field, tag);
  } else if constexpr (is_sole<Build> && stays_fast<Inner>()) {
    writer.at = run_best<WriteMessage<Inner>>(&inner, writer.at, &writer.output, &field);
  } else if constexpr (is_sole<Build> || (is_fast<Build> && is_small<Inner>)) {
    writer.at = WriteMessage<Inner>::template run<Build>(&inner, writer.at, &writer.output, &field);
  } else {
    writer.at =
        run_outlined<WriteMessage<Inner>>(Build{}, &inner, writer.at, &writer.output, &field);
  }
  if (writer.at == nullptr) return false;
  writer.output.leave();
  return writer.close(field);
}

/// `write_submessage` as a function, which all the fields of one type share.
template <class Build, class Inner>
TFMEM_ONE_COPY char* write_submessage_apart(const Inner& inner, char* at, Output& output,
                                            OpenField* outer, std::uint32_t tag,
                                            std::size_t width) {
  Writer<Build> writer{at, output, outer};
  return write_submessage(writer, tag, inner, width) ? writer.at : nullptr;
}

template <class Work, class W, class Held>
TFMEM_INLINE bool write_apart(W& writer, std::uint32_t tag, const Held& held) {
  return writer.resume(
      run_outlined<Work>(typename W::Build{}, &held, writer.at, &writer.output, writer.outer, tag));
}

/// With this much room, a guess that a length needs two bytes cannot make a message that would fit
/// overflow.
TFMEM_INLINE bool may_guess_long(const Output& output, const char* at) {
  return output.room(at) > 512;
}

/// The most bytes that a leaf touches with its tag and length, but for those of its strings.
template <class T>
inline constexpr std::size_t leaf_reach = []<class... Fields>(FieldList<Fields...>) {
  return sum_of({max_tag_size + max_varint_size, number_reach<TagOf<Fields>>...});
}(FieldsOf<T>{});

/// `write_submessage` as a job, for a leaf that has unknown fields, a long string or an error, or
/// that comes near the end of the buffer.
struct WriteUnusualLeaf {
  using Outcome = char*;

  template <class Build, class Leaf>
  TFMEM_INLINE static char* run(const Leaf* leaf, char* at, Output* output, OpenField* outer,
                                std::uint32_t tag) {
    // With room to spare and no unknown field, it is here for a long string.
    const bool is_long = may_guess_long(*output, at) && !has_unknown_fields(*leaf);
    Writer<Build> writer{at, *output, outer};
    return write_submessage(writer, tag, *leaf, is_long ? 2 : 1) ? writer.at : nullptr;
  }
};

/// `write_submessage`, with one test of room for all its numbers, and no code for a failure.
template <class W, class Tag, class Leaf>
TFMEM_INLINE bool write_leaf(W& writer, Tag tag, const Leaf& leaf) {
  using Build = Roomy<typename W::Build, leaf_reach<Leaf>>;
  Output& output = writer.output;
  if (!TFMEM_RARELY(output.room(writer.at) < leaf_reach<Leaf>) &&
      !TFMEM_RARELY(!output.can_enter()) && !TFMEM_RARELY(has_unknown_fields(leaf))) {
    Writer<Build> roomy{writer.at, output, writer.outer};
    OpenField field;
    const bool written =
        roomy.open(tag, field) &&
        roomy.resume(WriteMessage<Leaf>::template run<Build>(&leaf, roomy.at, &output, nullptr));
    if (!TFMEM_RARELY(!written)) return roomy.close(field) && writer.resume(roomy.at);
  }
  return write_apart<WriteUnusualLeaf>(writer, tag, leaf);
}

template <FieldType type, bool is_text, OneByte one_byte = one_byte_in(type), class W, class Tag,
          class Value>
TFMEM_INLINE bool write_value(W& writer, Tag tag, const Value& value,
                              [[maybe_unused]] std::size_t width = 1) {
  if constexpr (is_string_like(type)) {
    return writer.template payload<is_text>(tag, Bytes(value).view());
  } else if constexpr (type != FieldType::message) {
    return writer.template number<wire_type_for(type), one_byte>(tag, to_wire<type>(value));
  } else if constexpr (is_sole<typename W::Build>) {
    return writer.resume(write_submessage_apart<SoleBuild>(value, writer.at, writer.output,
                                                           writer.outer, tag, width));
  } else if constexpr (is_fast<typename W::Build> && is_leaf<Value>) {
    return write_leaf(writer, tag, value);
  } else {
    return write_submessage(writer, tag, value, width);
  }
}

template <class K, class W, class Tag>
TFMEM_INLINE bool write_entry(W& writer, Tag tag, const typename K::Member::value_type& entry) {
  OpenField field;
  if (!writer.open(tag, field) || !writer.output.enter()) return false;
  W inner{writer.at, writer.output, &field};
  if (!write_value<K::key_type, must_be_utf8<EntryKeyKind<K>>, one_byte_in(K::key_type, true)>(
          inner, EncodedTag<key_tag<K>>{}, entry.first) ||
      !write_value<K::type, must_be_utf8<K>>(inner, EncodedTag<value_tag<K>>{}, entry.second)) {
    return false;
  }
  writer.output.leave();
  return writer.resume(inner.at) && writer.close(field);
}

template <class K, class W, class Tag>
TFMEM_INLINE bool write_elements(W& writer, Tag tag, const typename K::Member& elements) {
  std::size_t index = 0;
  [[maybe_unused]] bool was_long = false;
  for (const typename K::Member::value_type& element : elements) {
    bool written = false;
    if constexpr (K::shape == Shape::map) {
      written = write_entry<K>(writer, tag, element);
    } else if constexpr (K::type == FieldType::message) {
      // An element is likely to be as long as the one before it.
      const char* const start = writer.at;
      const bool guess_long =
          !is_small<typename K::Value> && was_long && may_guess_long(writer.output, start);
      if constexpr (is_sole<typename W::Build> && is_leaf<typename K::Value>) {
        written = write_submessage(writer, tag, element, 1);
      } else {
        written = write_value<K::type, false>(writer, tag, element, guess_long ? 2 : 1);
      }
      was_long = address_of(writer.at) - address_of(start) > 0x81;
    } else {
      written = write_value<K::type, must_be_utf8<K>>(writer, tag, element);
    }
    if (!written) [[unlikely]] {
      writer.output.blame_element(index);
      return false;
    }
    ++index;
  }
  return true;
}

/// `write_value` as a job, which all the fields of one type share.
template <FieldType type, bool is_text>
struct WriteValue {
  using Outcome = char*;

  template <class Build, class Value>
  TFMEM_INLINE static char* run(const Value* value, char* at, Output* output, OpenField* outer,
                                std::uint32_t tag) {
    Writer<Build> writer{at, *output, outer};
    return write_value<type, is_text>(writer, tag, *value) ? writer.at : nullptr;
  }
};

/// `write_elements` as a job, which all the fields of the kind `K` share.
template <class K>
struct WriteElements {
  using Outcome = char*;

  template <class Build>
  TFMEM_INLINE static char* run(const typename K::Member* elements, char* at, Output* output,
                                OpenField* outer, std::uint32_t tag) {
    Writer<Build> writer{at, *output, outer};
    return write_elements<K>(writer, tag, *elements) ? writer.at : nullptr;
  }
};

/// Writes a field that is present. The sole build calls a job for all but a single number.
template <class F, class W, class Held>
TFMEM_INLINE bool write_present(W& writer, const Held& held) {
  constexpr bool is_shared = is_sole<typename W::Build>;
  constexpr TagOf<F> tag;
  bool written = false;
  if constexpr (F::packed) {
    written = write_apart<WritePacked<F::type, Held>>(writer, tag, held);
  } else if constexpr (F::shape == Shape::map || (F::repeated && is_shared)) {
    written = write_apart<WriteElements<KindOf<F>>>(writer, tag, held);
  } else if constexpr (F::repeated) {
    written = write_elements<KindOf<F>>(writer, tag, held);
  } else if constexpr (is_shared && is_string_like(F::type)) {
    written = write_apart<WriteValue<F::type, must_be_utf8<F>>>(writer, tag, held);
  } else {
    written = write_value<F::type, must_be_utf8<F>, one_byte_for<F>>(writer, tag, held);
  }
  if (!written) writer.blame(F::name);
  return written;
}

/// The reach of the plain numbers from the field at `index` to the end of their run, or 0 if that
/// is not one. Runs are cut to `max_numbers_in_run`.
template <class T, std::size_t index>
constexpr std::size_t reach_from() {
  if constexpr (index < field_count<T>) {
    if constexpr (is_plain_number<Field<T, index>>) {
      return number_reach<TagOf<Field<T, index>>> +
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
  const std::uint64_t bits = to_wire<F::type>(message.*F::member);
  if constexpr (is_flag<F>) {
    writer.template put_flag<tag_for<F>>(bits != 0);
  } else if constexpr (is_outermost && is_fast<typename W::Build> && !F::deprecated) {
    // Which fields it has is hard to predict for a lone message, and easy for a list's elements.
    writer.template put<wire_type_for(F::type), true>(TagOf<F>{}, bits);
  } else if (!TFMEM_RARELY(bits == 0)) {
    writer.template put<wire_type_for(F::type), false, one_byte_for<F>>(TagOf<F>{}, bits);
  }
  return reach != number_reach<TagOf<F>> || writer.end_numbers();
}

/// Writes the `chosen` alternative, if it is `F` or follows it in their run.
template <class F, class W>
TFMEM_INLINE bool write_alternative(W& writer, const typename F::Owner& message,
                                    std::size_t chosen) {
  if (chosen == F::alternative) return write_present<F>(writer, KindOf<F>::get(message.*F::member));
  if constexpr (continues_choice<typename F::Owner, F::index + 1>) {
    return write_alternative<Field<typename F::Owner, F::index + 1>>(writer, message, chosen);
  } else {
    return true;
  }
}

template <bool, class W, class F>
  requires(F::shape == Shape::oneof && !is_wide_alternative<F>)
TFMEM_INLINE bool write_field([[maybe_unused]] W& writer,
                              [[maybe_unused]] const typename F::Owner& message, F) {
  if constexpr (continues_choice<typename F::Owner, F::index>) {
    return true;
  } else {
    return write_alternative<F>(writer, message, (message.*F::member).index());
  }
}

/// Writes the alternative of a wide oneof, if it is among the run of them that `First` starts.
template <class First>
char* write_wide_run(const typename First::Member& oneof, char* at, Output& output,
                     OpenField* outer);

template <bool, class W, class F>
  requires(F::shape == Shape::oneof && is_wide_alternative<F>)
TFMEM_INLINE bool write_field([[maybe_unused]] W& writer,
                              [[maybe_unused]] const typename F::Owner& message, F) {
  if constexpr (continues_oneof<typename F::Owner, F::index>) {
    return true;
  } else {
    return writer.resume(
        write_wide_run<F>(message.*F::member, writer.at, writer.output, writer.outer));
  }
}

template <bool, class W, class F>
  requires(F::shape != Shape::oneof && !is_plain_number<F>)
TFMEM_INLINE bool write_field(W& writer, const typename F::Owner& message, F) {
  if (!KindOf<F>::has(message.*F::member)) [[unlikely]] {
    return true;
  }
  return write_present<F>(writer, KindOf<F>::get(message.*F::member));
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
    if constexpr (Writer<Build>::is_roomy) {
      return writer.at;
    } else {
      return write_unknown_of(*message, writer.at, *output);
    }
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
