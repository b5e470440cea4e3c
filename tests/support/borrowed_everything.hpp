#pragma once

// The messages of everything.hpp, with members that own nothing.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>

#include "support/everything.hpp"
#include "tfmem/schema.hpp"

namespace support {

struct BorrowedScalars {
  std::int32_t one_int32 = 0;
  std::int64_t one_int64 = 0;
  std::uint32_t one_uint32 = 0;
  std::uint64_t one_uint64 = 0;
  std::int32_t one_sint32 = 0;
  std::int64_t one_sint64 = 0;
  std::uint32_t one_fixed32 = 0;
  std::uint64_t one_fixed64 = 0;
  std::int32_t one_sfixed32 = 0;
  std::int64_t one_sfixed64 = 0;
  float one_float = 0;
  double one_double = 0;
  bool one_bool = false;
  std::string_view one_string{};
  std::string_view one_bytes{};
  Color one_color{};
  tfmem::BorrowedUnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<BorrowedScalars>) {
  return fields_of_scalars<BorrowedScalars>();
}

struct BorrowedLists {
  std::span<std::int32_t> int32_list{};
  std::span<std::int64_t> int64_list{};
  std::span<std::uint32_t> uint32_list{};
  std::span<std::uint64_t> uint64_list{};
  std::span<const std::int32_t> sint32_list{};
  std::span<std::int64_t> sint64_list{};
  std::span<std::uint32_t> fixed32_list{};
  std::span<std::uint64_t> fixed64_list{};
  std::span<std::int32_t> sfixed32_list{};
  std::span<std::int64_t> sfixed64_list{};
  std::span<float> float_list{};
  std::span<double> double_list{};
  std::span<bool> bool_list{};
  std::span<std::string_view> string_list{};
  std::span<std::string_view> bytes_list{};
  std::span<Color> color_list{};
  std::span<std::int64_t> unpacked_sint64{};
  std::span<float> unpacked_float{};
  std::span<bool> unpacked_bool{};
  tfmem::BorrowedUnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<BorrowedLists>) { return fields_of_lists<BorrowedLists>(); }

struct BorrowedEverything {
  std::optional<BorrowedScalars> scalars{};
  std::optional<BorrowedLists> lists{};
  std::span<BorrowedEverything> children{};
  std::optional<std::int32_t> maybe_int32{};
  std::optional<double> maybe_double{};
  std::optional<std::string_view> maybe_string{};
  std::optional<Color> maybe_color{};
  tfmem::BorrowedMap<bool, Color> color_by_bool{};
  tfmem::BorrowedMap<std::int64_t, float> float_by_sint64{};
  tfmem::BorrowedMap<std::uint32_t, std::string_view> bytes_by_fixed32{};
  tfmem::BorrowedMap<std::string_view, BorrowedScalars> scalars_by_string{};
  std::span<const std::byte> byte_vector{};
  std::string_view renamed{};
  std::int64_t last_number = 0;
  std::variant<std::monostate, std::int32_t, std::string_view, std::string_view, BorrowedScalars,
               tfmem::BorrowedBox<BorrowedEverything>>
      choice{};
  tfmem::BorrowedUnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<BorrowedEverything>) {
  return fields_of_everything<BorrowedEverything>();
}

}  // namespace support
