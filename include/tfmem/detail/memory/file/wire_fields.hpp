#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/wire/raw_field.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Steps through the fields of bytes that may be damaged or cut, with no schema.
class WireFields {
 public:
  WireFields() = default;
  explicit WireFields(std::string_view bytes) : rest_(bytes) {}

  /// Goes to the next field. False at the end, or at damage, after which there are no more.
  bool next() {
    field_ = {};
    if (rest_.empty()) return false;
    Result<void> outcome;
    Input input(rest_, default_limits, &outcome);
    Reader<> reader{input.begin(), input.end(), input};
    if (std::uint32_t tag = 0; reader.tag(tag)) {
      field_.tag = tag;
      Reader<> value = reader;
      const char* const end =
          read_raw_field(tag, input.begin(), reader.at, reader.end, input, IgnoreTokens{});
      if (end != nullptr && read_token_value(value, field_)) {
        rest_ = {end, input.end()};
        return true;
      }
      damage_ = outcome.error().code;
      if (value.number<WireType::varint>(field_.value)) field_.payload = {value.at, value.end};
    } else {
      damage_ = outcome.error().code;
    }
    rest_ = {};
    return false;
  }

  /// After damage it has the tag, if that was whole, and what there is of a payload.
  [[nodiscard]] const Token& field() const { return field_; }

  [[nodiscard]] bool is(std::uint32_t number, WireType type = WireType::length_delimited) const {
    return field_.tag == make_tag(number, type);
  }

  [[nodiscard]] std::optional<ErrorCode> damage() const { return damage_; }

 private:
  std::string_view rest_;
  Token field_;
  std::optional<ErrorCode> damage_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
