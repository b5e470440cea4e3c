#pragma once

// Lists a message's field values, read from its members with no codec. The tests against
// libprotobuf make the same listing by reflection.

#include <algorithm>
#include <bit>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/bytes.hpp"
#include "tfmem/schema.hpp"

namespace support {

inline std::string listed(std::string_view name, std::string_view value) {
  return std::string(name).append("=").append(value).append(" ");
}

inline std::string braced(std::string_view content) {
  return std::string("{ ").append(content).append("}");
}

/// Sorted, since libprotobuf's maps have no order.
inline std::string listed_entries(std::string_view name, std::vector<std::string> entries) {
  std::sort(entries.begin(), entries.end());
  std::string listing;
  for (const std::string& entry : entries) listing += listed(name, entry);
  return listing;
}

inline std::string unknown_name(std::uint32_t number, tfmem::WireType type) {
  return std::to_string(number).append("/").append(std::to_string(static_cast<int>(type)));
}

template <class Range>
std::string unknown_listing(const Range& fields) {
  std::string listing;
  for (const tfmem::UnknownField& field : fields) {
    listing +=
        listed(unknown_name(field.number, field.type),
               field.type == tfmem::WireType::start_group ? braced(unknown_listing(field.group()))
               : field.type == tfmem::WireType::length_delimited ? to_hex(field.bytes)
                                                                 : std::to_string(field.value));
  }
  return listing;
}

/// Numbers are in decimal, floats by their bits, and strings in hex.
template <class Value>
std::string listing_of(const Value& value) {
  if constexpr (tfmem::Message<Value>) {
    std::string listing;
    tfmem::for_each_present_field(value, [&listing]<class F>(F, const auto& held) {
      if constexpr (F::shape == tfmem::Shape::map) {
        std::vector<std::string> entries;
        entries.reserve(held.size());
        for (const auto& entry : held) {
          entries.push_back(listing_of(entry.first) + ':' + listing_of(entry.second));
        }
        listing += listed_entries(F::name, entries);
      } else if constexpr (F::shape == tfmem::Shape::list) {
        for (const auto& element : held)
          listing += listed(F::name, listing_of<typename F::Value>(element));
      } else {
        listing += listed(F::name, listing_of(held));
      }
    });
    return braced(listing + unknown_listing(value.unknown_fields));
  } else if constexpr (std::is_class_v<Value>) {
    return to_hex(tfmem::Bytes(value).view());
  } else if constexpr (std::is_floating_point_v<Value>) {
    using Word = std::conditional_t<sizeof value == 4, std::uint32_t, std::uint64_t>;
    return std::to_string(std::bit_cast<Word>(value));
  } else if constexpr (std::is_enum_v<Value>) {
    return std::to_string(static_cast<std::int32_t>(value));
  } else {
    return std::to_string(value);
  }
}

}  // namespace support
