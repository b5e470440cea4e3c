#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/schema.hpp"

namespace codec {

using tfmem::operator==;

struct Shelf {
  std::optional<std::int32_t> number{};
  std::map<std::string, std::int64_t> counts{};
  std::vector<Shelf> below{};
};

constexpr auto tfmem_schema(tfmem::Type<Shelf>) {
  using tfmem::field;
  return tfmem::message("Shelf", field(1, "number", &Shelf::number, {.required = true}),
                        field(2, "counts", &Shelf::counts), field(3, "below", &Shelf::below));
}

/// Borrows, so some calls refuse it. That must not keep the others from being instantiated.
struct Label {
  std::string_view text{};
  std::span<const std::int32_t> numbers{};
  std::string owned{};
};

constexpr auto tfmem_schema(tfmem::Type<Label>) {
  return tfmem::message("Label", tfmem::field(1, "text", &Label::text),
                        tfmem::field(2, "numbers", &Label::numbers),
                        tfmem::field(3, "owned", &Label::owned));
}

}  // namespace codec

extern template struct tfmem::Codec<codec::Shelf>;
extern template struct tfmem::Codec<codec::Label>;
