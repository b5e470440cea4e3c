#pragma once

// Telling binary messages apart by their first bytes. Decoding cannot: it takes a field of the
// wrong wire type for an unknown one, and a submessage for a string.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/memory/file/wire_fields.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/reflection/describe.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The start of `bytes`, up to a character that text files do not have.
inline std::string_view leading_text(std::string_view bytes) {
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    const unsigned code = byte_at(&bytes[at]);
    if (code < '\a' || (code > '\r' && code < ' ' && code != 0x1b)) return bytes.substr(0, at);
  }
  return bytes;
}

inline bool has_binary_characters(std::string_view bytes) {
  return leading_text(bytes).size() < bytes.size();
}

/// Compares the fields at the start of a file with a message's field list.
class OutlineMatch {
 public:
  /// `start` may end anywhere. Only so many `levels` of messages are compared, the top one
  /// included.
  OutlineMatch(std::string_view start, const MessageDescriptor& type, int levels)
      : consistent_(walk(start, type.fields, levels, true)) {}

  /// The number of fields that speak for the message; 0 if anything speaks against it. Damage after
  /// a convincing start does not, so that the decoder gets to describe it.
  [[nodiscard]] int score() const { return consistent_ && known_ > unknown_ ? known_ : 0; }
  [[nodiscard]] bool met_unknown_fields() const { return unknown_ != 0; }

 private:
  using Fields = std::span<const FieldDescriptor>;

  /// The comparison stops after so many known fields.
  static constexpr int enough = 24;

  bool walk(std::string_view bytes, Fields declared, int levels, bool may_be_cut) {
    if (levels == 0) return true;
    for (WireFields fields(bytes); known_ < enough;) {
      const bool whole = fields.next();
      // A field past 2 GiB has a bad length in the file's start, though not in the whole file.
      const bool is_cut =
          fields.damage() == ErrorCode::truncated || fields.damage() == ErrorCode::bad_length;
      if (fields.damage() && !(may_be_cut && is_cut)) return false;
      if (fields.field().tag == 0) break;
      if (!fits(fields.field(), declared, levels, !whole)) return false;
    }
    return true;
  }

  bool fits(const Token& token, Fields declared, int levels, bool is_cut) {
    const WireType type = wire_type_of(token.tag);
    const std::uint32_t number = number_of(token.tag);
    if (type == WireType::start_group) return false;
    const auto field = std::ranges::lower_bound(declared, number, {}, &FieldDescriptor::number);
    if (field == declared.end()) {
      ++unknown_;
      return true;
    }
    ++known_;
    // A number that the list skips stands for a submessage.
    if (field->number != number) return type == WireType::length_delimited;
    if (field->key_type != FieldType::deduced) {
      return type == WireType::length_delimited &&
             walk(token.payload, entry_fields(*field), levels - 1, is_cut);
    }
    if (type != wire_type_for(field->type)) return false;
    if (const MessageDescriptor* const inner = field->message_type()) {
      // A plane's own stats are left to the decoder, like those that stand deeper in a profile.
      return *inner == descriptor<XStat>() ||
             walk(token.payload, inner->fields, levels - 1, is_cut);
    }
    return field->type != FieldType::string || may_be_name(token.payload, is_cut);
  }

  /// The key and the value of a map's entry.
  static std::array<FieldDescriptor, 2> entry_fields(const FieldDescriptor& map) {
    FieldDescriptor value = map;
    value.number = 2;
    value.key_type = FieldType::deduced;
    FieldDescriptor key = value;
    key.number = 1;
    key.type = map.key_type;
    return {key, value};
  }

  static bool may_be_name(std::string_view payload, bool is_cut) {
    if (is_cut) return !has_binary_characters(payload) && !payload.starts_with('\n');
    return !is_message(payload);
  }

  /// Whether the bytes parse as fields and begin with a control character, as no real name does.
  static bool is_message(std::string_view payload) {
    if (payload.empty() || byte_at(&payload.front()) >= ' ') return false;
    WireFields fields(payload);
    while (fields.next()) {
      if (wire_type_of(fields.field().tag) == WireType::start_group) return false;
    }
    return !fields.damage();
  }

  int known_ = 0;
  int unknown_ = 0;
  bool consistent_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
