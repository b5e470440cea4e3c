#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The shape of a tensor.
struct TensorShapeProto {
  /// One axis.
  struct Dim {
    /// Its length, or -1 if that is not known.
    std::int64_t size = 0;
    /// A label; usually empty.
    std::string name{};
    UnknownFields unknown_fields{};
  };

  /// The axes, outermost first; none for a scalar.
  std::vector<Dim> dim{};
  /// Not even the number of axes is known.
  bool unknown_rank = false;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<TensorShapeProto::Dim>) {
  using T = TensorShapeProto::Dim;
  return message("tensorflow.TensorShapeProto.Dim",
                 field(1, "size", &T::size),
                 field(2, "name", &T::name));
}

constexpr auto tfmem_schema(Type<TensorShapeProto>) {
  using T = TensorShapeProto;
  return message("tensorflow.TensorShapeProto",
                 field(2, "dim", &T::dim),
                 field(3, "unknown_rank", &T::unknown_rank));
}

}  // namespace tfmem::inline TFMEM_RELEASE
