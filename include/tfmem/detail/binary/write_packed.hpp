#pragma once

// Writing a packed run of numbers.

#include <cstddef>
#include <cstdint>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/packed.hpp"
#include "tfmem/detail/wire/writer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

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

  template <class Build>
  TFMEM_INLINE static char* run(const typename F::Member* list, char* at, Output* output,
                                OpenField* outer) {
    constexpr WireType wire_type = wire_type_for(F::type);
    constexpr std::size_t least_size =
        wire_type == WireType::varint ? 1 : sizeof(typename F::Value);
    Writer<Build> writer{at, *output, outer};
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

}  // namespace tfmem::inline TFMEM_RELEASE::detail
