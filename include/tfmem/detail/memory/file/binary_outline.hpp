#pragma once

// Telling binary messages apart by their first bytes. Decoding cannot: it takes a field of the
// wrong wire type for an unknown one, and a submessage for a string.

#include <cstddef>
#include <span>
#include <string_view>

#include "tfmem/detail/memory/file/wire_fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What one field number holds.
struct Slot {
  WireType type = WireType::length_delimited;
  bool is_name = false;
  std::span<const Slot> inside{};
};

/// The slots of a message's fields 1, 2, 3 and so on.
using Outline = std::span<const Slot>;

namespace outline {

inline constexpr Slot number{.type = WireType::varint};
inline constexpr Slot real{.type = WireType::fixed32};
inline constexpr Slot name{.is_name = true};
inline constexpr Slot other{};
constexpr Slot of(Outline inside) { return {.inside = inside}; }

inline constexpr Slot node_stats[] = {name,   number, number, number, number, other,
                                      other,  name,   number, number, other,  other,
                                      number, number, number, number, number};
inline constexpr Slot thread_name[] = {number, name};
inline constexpr Slot device[] = {name, of(node_stats), of(thread_name)};
inline constexpr Slot step_stats[] = {of(device)};

// Only its outputs tell a cost graph from the plain graph that a MetaGraphDef has in its place.
inline constexpr Slot cost_output[] = {number, number, other, number};
inline constexpr Slot cost_node[] = {name,   name,   number, other,  of(cost_output), number,
                                     number, other,  number, number, number,          number,
                                     number, number, number, number, number};
inline constexpr Slot cost_graph[] = {of(cost_node), other};
inline constexpr Slot graph_node[] = {name, name, name, name, other, other, other};
inline constexpr Slot graph[] = {of(graph_node), other, number, other, other};
inline constexpr Slot function_graphs[] = {of(graph), of(graph), of(graph)};
inline constexpr Slot session[] = {name, number};
inline constexpr Slot run_metadata[] = {of(step_stats), of(cost_graph), of(graph),
                                        of(function_graphs), of(session)};

inline constexpr Slot counters[] = {number, number, number, number, number};
inline constexpr Slot chunk[] = {number, number, number, number, name,
                                 number, number, number, number};
inline constexpr Slot stats[] = {number, number, number, number, real};
inline constexpr Slot memory_dump[] = {name, of(counters), of(chunk), of(counters), of(stats)};

inline constexpr Slot line[] = {number, name,  number, other,  other, other,
                                other,  other, number, number, name};
inline constexpr Slot map_entry[] = {number, other};
inline constexpr Slot plane[] = {number, name, of(line), of(map_entry), of(map_entry), other};
inline constexpr Slot profile[] = {of(plane), name, name, name};

inline constexpr Slot value_type[] = {number, number};
inline constexpr Slot mapping[] = {number, number, number, number, number};
inline constexpr Slot pprof[] = {of(value_type), other,  other,  other,  of(mapping),    name,
                                 number,         number, number, number, of(value_type), number};

}  // namespace outline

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

/// Holds the start of a file against an outline.
class OutlineMatch {
 public:
  /// `start` may end anywhere.
  OutlineMatch(std::string_view start, Outline outline) : consistent_(walk(start, outline, true)) {}

  /// The number of fields that speak for the outline; 0 if anything speaks against it. Damage after
  /// a convincing start does not, so that the decoder gets to describe it.
  [[nodiscard]] int score() const { return consistent_ && known_ > unknown_ ? known_ : 0; }
  [[nodiscard]] bool met_unknown_fields() const { return unknown_ != 0; }

 private:
  static constexpr int enough = 24;

  bool walk(std::string_view bytes, Outline outline, bool may_be_cut) {
    for (WireFields fields(bytes); known_ < enough;) {
      const bool whole = fields.next();
      // A field past 2 GiB has a bad length in the file's start, though not in the whole file.
      const bool is_cut =
          fields.damage() == ErrorCode::truncated || fields.damage() == ErrorCode::bad_length;
      if (fields.damage() && !(may_be_cut && is_cut)) return false;
      const Token& field = fields.field();
      if (field.tag == 0) break;
      const WireType type = wire_type_of(field.tag);
      const std::size_t index = number_of(field.tag) - 1;
      const bool known = index < outline.size();
      if (type == WireType::start_group || (known && outline[index].type != type)) return false;
      ++(known ? known_ : unknown_);
      if (known && !fits(field.payload, outline[index], !whole)) return false;
    }
    return true;
  }

  bool fits(std::string_view payload, const Slot& slot, bool cut) {
    if (!slot.is_name) return slot.inside.empty() || walk(payload, slot.inside, cut);
    if (cut) return !has_binary_characters(payload) && !payload.starts_with('\n');
    return !is_message(payload);
  }

  /// Whether a supposed name is rather fields, of which the first has a tag that is no letter.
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
