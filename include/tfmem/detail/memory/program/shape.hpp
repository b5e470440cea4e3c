#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/memory/program/messages.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// As XLA prints it, such as `f32[8,512]`, for the part of `shape` that `path` leads to through its
/// tuples. Empty if there is no such part.
inline std::string shape_text(const XlaShape& shape, const auto& path) {
  // By their numbers in `xla.PrimitiveType`.
  static constexpr std::string_view types[] = {
      "invalid",    "pred",       "s8",   "s16",    "s32",      "s64",    "u8",     "u16",
      "u32",        "u64",        "f16",  "f32",    "f64",      "tuple",  "opaque", "c64",
      "bf16",       "token",      "c128", "f8e5m2", "f8e4m3fn", "s4",     "u4",     "f8e4m3b11fnuz",
      "f8e5m2fnuz", "f8e4m3fnuz", "s2",   "u2",     "f8e4m3",   "f8e3m4", "s1",     "u1",
      "f4e2m1fn",   "f8e8m0fnu"};
  const XlaShape* part = &shape;
  for (const std::int64_t index : path) {
    if (index < 0 || std::cmp_greater_equal(index, part->tuple_shapes.size())) return {};
    part = &part->tuple_shapes[static_cast<std::size_t>(index)];
  }
  const auto type = static_cast<std::uint32_t>(part->element_type);
  if (type == 0) return {};
  std::string text =
      type < std::size(types) ? std::string(types[type]) : "type" + std::to_string(type);
  // A tuple's own buffer only points to those of its parts.
  if (text == "tuple") return text;
  text += '[';
  for (const std::int64_t size : part->dimensions) {
    text.append(text.ends_with('[') ? "" : ",").append(std::to_string(size));
  }
  return text + ']';
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
