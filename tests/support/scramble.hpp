#pragma once

// Rewriting an encoded message in the unusual ways that a decoder must also take.

#include <cstdint>
#include <map>
#include <string>
#include <string_view>

#include "support/random.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/schema.hpp"

namespace support {

struct FieldLayout;
/// By field number.
using Layout = std::map<std::uint32_t, FieldLayout>;

struct FieldLayout {
  bool repeated = false;
  bool packed = false;
  tfmem::WireType value_type{};
  /// Null unless the field holds a submessage, or a list of them.
  const Layout& (*inner)() = nullptr;
};

template <class T>
const Layout& layout_of() {
  static const Layout layout = [] {
    Layout fields;
    tfmem::for_each_field<T>([&fields]<class F>(F) {
      fields[F::number] = {F::repeated, F::packed, tfmem::detail::wire_type_for(F::type)};
      if constexpr (tfmem::Message<typename F::Value> && F::shape != tfmem::Shape::map) {
        fields[F::number].inner = layout_of<typename F::Value>;
      }
    });
    return fields;
  }();
  return layout;
}

enum class Submessages : std::uint8_t { whole, in_pieces };

/// Bytes that mean what the well-formed `bytes` do. At every level, fields come in a random order,
/// singular submessages in pieces, and packed lists in pieces of which some are not packed.
std::string scramble(std::string_view bytes, const Layout& layout, Random& random,
                     Submessages submessages = Submessages::in_pieces);

}  // namespace support
