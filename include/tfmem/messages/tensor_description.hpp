#pragma once

#include <optional>

#include "tfmem/messages/allocation_description.hpp"
#include "tfmem/messages/data_type.hpp"
#include "tfmem/messages/tensor_shape.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A tensor without its values.
struct TensorDescription {
  /// The element type.
  DataType dtype = DT_INVALID;
  /// The axes.
  std::optional<TensorShapeProto> shape{};
  /// Where the values are stored.
  std::optional<AllocationDescription> allocation_description{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<TensorDescription>) {
  using T = TensorDescription;
  return message("tensorflow.TensorDescription",
                 field(1, "dtype", &T::dtype),
                 field(2, "shape", &T::shape),
                 field(4, "allocation_description", &T::allocation_description));
}

}  // namespace tfmem::inline TFMEM_RELEASE
