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

/// The job that writes a list of numbers as one field.
template <FieldType type, class List>
struct WritePacked {
  using Outcome = char*;

  template <class Build>
  TFMEM_INLINE static char* run(const List* list, char* at, Output* output, OpenField* outer,
                                std::uint32_t tag) {
    using Value = typename List::value_type;
    constexpr WireType wire_type = wire_type_for(type);
    constexpr std::size_t least_size = wire_type == WireType::varint ? 1 : sizeof(Value);
    Writer<Build> writer{at, *output, outer};
    OpenField field;
    if (!writer.open(tag, field, varint_size(list->size() * least_size))) return nullptr;
    std::size_t next = 0;
    if (wire_type == WireType::varint && list->size() >= 16) {
      at = writer.at;
      next = write_varints<type>(at, *output, *list);
      writer.at = at;
    }
    for (; next < list->size(); ++next) {
      if (!writer.template number<wire_type>(NoTag{}, to_wire<type, Value>((*list)[next])))
        return nullptr;
    }
    return writer.close(field) ? writer.at : nullptr;
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
