#pragma once

// Writing a message forwards, in one pass.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>

#include "tfmem/binary/layout.hpp"
#include "tfmem/core/attributes.hpp"
#include "tfmem/core/bytes.hpp"
#include "tfmem/schema/traits.hpp"
#include "tfmem/wire/kernel.hpp"
#include "tfmem/wire/packed.hpp"
#include "tfmem/wire/writer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Writes the fields of `*message` from `at`, and returns their end or null.
struct WriteMessage {
  using Outcome = char*;

  template <class Bits, class T, class... Fields>
  TFMEM_INLINE static char* run(const T* message, char* at, Output* output, OpenField* outer,
                                FieldList<Fields...> fields);
};

template <std::uint32_t tag, class W, class Inner>
TFMEM_INLINE bool write_submessage(W& writer, const Inner& inner, std::size_t width) {
  OpenField field;
  if (!writer.template open<tag>(field, width) || !writer.output.enter()) return false;
  if (!writer.resume(run_nested<WriteMessage, typename W::Bits, is_small<Inner>>(
          &inner, writer.at, &writer.output, &field, FieldsOf<Inner>{})))
    return false;
  writer.output.leave();
  return writer.close(field);
}

template <std::uint32_t number, FieldType type, class W, class Value>
TFMEM_INLINE bool write_value(W& writer, const Value& value) {
  constexpr std::uint32_t tag = make_tag(number, wire_type_for(type));
  if constexpr (type == FieldType::message) {
    return write_submessage<tag>(writer, value, 1);
  } else if constexpr (is_string_like(type)) {
    return writer.template payload < tag, type == FieldType::string > (Bytes(value).view());
  } else if constexpr (is_mostly_small(type)) {
    return writer.template small_varint<tag>(to_wire<type>(value));
  } else {
    return writer.template number<tag>(to_wire<type>(value));
  }
}

/// Writes as many elements as the packed kernel takes, and returns how many that was.
template <FieldType type, class List>
std::size_t write_varints(char*& at, Output& output, const List& list) {
  if constexpr (is_kernel_type(type)) {
    const Progress done = encode_varints(list.data(), list.size(), at, output.room(at));
    at += done.bytes;
    return done.values;
  } else {
    constexpr std::size_t batch_size = 256;
    std::uint64_t batch[batch_size];
    for (std::size_t next = 0;;) {
      const std::size_t count = list.size() - next < batch_size ? list.size() - next : batch_size;
      for (std::size_t i = 0; i < count; ++i) {
        batch[i] = to_wire<type, typename List::value_type>(list[next + i]);
      }
      const Progress done = encode_varints(batch, count, at, output.room(at));
      at += done.bytes;
      next += done.values;
      if (done.values < batch_size || next == list.size()) return next;
    }
  }
}

template <class F>
struct WritePacked {
  using Outcome = char*;

  template <class Bits>
  TFMEM_INLINE static char* run(const typename F::Member* list, char* at, Output* output,
                                OpenField* outer) {
    constexpr WireType wire_type = wire_type_for(F::type);
    constexpr std::size_t least_size =
        wire_type == WireType::varint ? 1 : sizeof(typename F::Value);
    Writer<Bits> writer{at, *output, outer};
    OpenField field;
    if (!writer.template open<tag_for<F>>(field, varint_size(list->size() * least_size))) {
      return nullptr;
    }
    std::size_t next = 0;
    if (wire_type == WireType::varint && list->size() >= 16) {
      at = writer.at;
      next = write_varints<F::type>(at, *output, *list);
      writer.at = at;
    }
    for (; next < list->size(); ++next) {
      const std::uint64_t bits = to_wire<F::type, typename F::Value>((*list)[next]);
      if (!writer.template number<no_tag, wire_type>(bits)) return nullptr;
    }
    return writer.close(field) ? writer.at : nullptr;
  }
};

template <class F>
struct WriteMapEntry {
  using Outcome = char*;

  template <class Bits>
  TFMEM_INLINE static char* run(const typename F::Member::value_type* entry, char* at,
                                Output* output, OpenField* outer) {
    Writer<Bits> writer{at, *output, outer};
    OpenField field;
    if (!writer.template open<tag_for<F>>(field) || !output->enter()) return nullptr;
    writer.outer = &field;
    if (!write_value<1, F::key_type>(writer, entry->first) ||
        !write_value<2, F::type>(writer, entry->second)) {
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
          typename W::Bits{}, &element, writer.at, &writer.output, writer.outer));
    } else if constexpr (F::type == FieldType::message) {
      // An element is likely to be as long as the one before it. With this much room, a guess that
      // is too wide cannot make a message that would fit overflow.
      const char* const start = writer.at;
      const bool guess_long =
          !is_small<typename F::Value> && was_long && writer.output.is_roomy(start, 512);
      written = write_submessage<tag_for<F>>(writer, element, guess_long ? 2 : 1);
      was_long = address_of(writer.at) - address_of(start) > 0x81;
    } else {
      written = write_value<F::number, F::type>(writer, element);
    }
    if (!written) [[unlikely]] {
      writer.output.blame_element(index);
      return false;
    }
    ++index;
  }
  return true;
}

template <class F, class W>
TFMEM_INLINE bool write_field(W& writer, const typename F::Owner& message) {
  if (!is_flag<F> && !F::has(message)) [[unlikely]] {
    return true;
  }
  const auto& held = F::get(message);
  bool written = false;
  if constexpr (is_flag<F>) {
    written = writer.template flag<tag_for<F>>(held);
  } else if constexpr (F::packed) {
    written = writer.resume(run_outlined<WritePacked<F>>(typename W::Bits{}, &held, writer.at,
                                                         &writer.output, writer.outer));
  } else if constexpr (F::repeated) {
    written = write_elements<F>(writer, held);
  } else {
    written = write_value<F::number, F::type>(writer, held);
  }
  if ((F::repeated || !is_numeric(F::type)) && !written) writer.output.blame(F::name);
  return written;
}

template <class F>
inline constexpr bool takes_payload =
    wire_type_of(tag_for<F, is_packable<F>>) == WireType::length_delimited;

/// A number that an unknown payload shares with a declared one, or 0.
template <class... Fields>
std::size_t find_clash(const UnknownFields& unknown, FieldList<Fields...>) {
  constexpr std::uint64_t declared =
      ((takes_payload<Fields> ? payload_bit(Fields::number) : 0) | ... | 0);
  const std::uint64_t bits = UnknownFieldsAccess::payload_bits(unknown) & declared;
  if (bits == 0) return 0;
  if constexpr (declared < payload_bit(first_shared_number)) {
    return trailing_zeros(bits);
  } else {
    for (const UnknownField& field : unknown) {
      if (field.type == WireType::length_delimited &&
          ((takes_payload<Fields> && field.number == Fields::number) || ...))
        return field.number;
    }
    return 0;
  }
}

/// A decoder would read an unknown payload under a declared number as that field, and might refuse
/// it. Only a caller can have added one.
template <class Fields>
TFMEM_NOINLINE char* write_unknown(const UnknownFields& unknown, char* at, Output& output,
                                   Fields fields) {
  if (const std::size_t clash = find_clash(unknown, fields); clash != 0) {
    output.fail(ErrorCode::duplicate);
    append_number(output.error().cause, "an unknown field has the number of declared field ",
                  clash);
    return nullptr;
  }
  const int depth = UnknownFieldsAccess::depth(unknown);
  if (!output.enter(depth)) return nullptr;
  output.leave(depth);
  return output.put(at, unknown.bytes());
}

template <class Bits, class T, class... Fields>
TFMEM_INLINE char* WriteMessage::run([[maybe_unused]] const T* message, char* at, Output* output,
                                     OpenField* outer,
                                     [[maybe_unused]] FieldList<Fields...> fields) {
  Writer<Bits> writer{at, *output, outer};
  if (!(write_field<Fields>(writer, *message) && ...)) return nullptr;
  if constexpr (KeepsUnknownFields<T>) {
    if (!message->unknown_fields.empty()) [[unlikely]] {
      return write_unknown(message->unknown_fields, writer.at, *output, fields);
    }
  }
  return writer.at;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
