#pragma once

// What is compiled for each type that an `AnyMessage` holds.

#include <cstddef>
#include <functional>
#include <string>

#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/detail/binary/size.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Every pointer is to a message of the type that `type` describes.
struct Holder {
  const MessageDescriptor* type;
  void* (*clone)(const void* message);
  void (*destroy)(void* message);
  void (*clear)(void* message);
  bool (*equal)(const void* left, const void* right);
  std::size_t (*hash)(const void* message);
  void (*merge)(const void* from, void* into);
  std::size_t (*encoded_size)(const void* message);
  Result<std::string> (*encode)(const void* message, const Limits& limits);
  Result<void> (*decode_into)(Bytes bytes, void* message, const Limits& limits);
  Result<void> (*merge_from)(Bytes bytes, void* message, const Limits& limits);
};

template <class T>
const T& held(const void* message) {
  return *static_cast<const T*>(message);
}

template <class T>
T& held(void* message) {
  return *static_cast<T*>(message);
}

template <class T>
inline constexpr Holder holder_of{
    &descriptor_of<T>,
    [](const void* message) -> void* { return new T(held<T>(message)); },
    [](void* message) { delete &held<T>(message); },
    [](void* message) { tfmem::clear(held<T>(message)); },
    [](const void* left, const void* right) { return equal_values(held<T>(left), held<T>(right)); },
    [](const void* message) { return std::hash<T>{}(held<T>(message)); },
    [](const void* from, void* into) { tfmem::merge(held<T>(from), held<T>(into)); },
    [](const void* message) { return tfmem::encoded_size(held<T>(message)); },
    [](const void* message, const Limits& limits) {
      return tfmem::encode(held<T>(message), limits);
    },
    [](Bytes bytes, void* message, const Limits& limits) {
      return tfmem::decode_into(bytes, held<T>(message), limits);
    },
    [](Bytes bytes, void* message, const Limits& limits) {
      return tfmem::merge_from(bytes, held<T>(message), limits);
    },
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
