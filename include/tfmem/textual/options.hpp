#pragma once

// The options of JSON and text.

#include <span>

#include "tfmem/core/limits.hpp"
#include "tfmem/detail/textual/any_type.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The types that a `google.protobuf.Any` may hold. `any_types<A, B>` in
/// <tfmem/well_known/pack.hpp> makes the list.
///
/// The message in an `Any` counts against `max_memory` while it is read or written. Writing decodes
/// it, and nested ones share one such limit. Past that, `to_json` fails; `to_text`, which always
/// has the default limit, writes that `Any` as its two fields. The bytes are copied once for each
/// level of nesting, so `max_depth` bounds the time.
using AnyTypes = std::span<const detail::AnyType>;

/// For reading JSON and text.
struct ParseOptions {
  /// Skip unknown names of fields and of enum values, and `unmodelled` fields, instead of failing.
  /// This also skips numbers that a closed enum lacks and, in text, fields that are given by number
  /// or in brackets. What is skipped must still be well formed, and counts against `max_depth`.
  bool ignore_unknown_fields = false;
  Limits limits{};
  AnyTypes any_types{};
};

struct JsonWriteOptions {
  /// Spaces for each level, or 0 for one compact line. 1 is libprotobuf's `add_whitespace`.
  int indent = 0;
  /// Write `temp_memory_size` instead of `tempMemorySize`.
  bool proto_field_names = false;
  /// Also write zeros, empty strings, lists and maps. An absent optional or oneof stays out.
  bool print_defaults = false;
  /// Leave out `unmodelled` fields instead of failing. Other unknown fields are always left out.
  bool ignore_unknown_fields = false;
  Limits limits{};
  AnyTypes any_types{};
  /// Write 64-bit integers as numbers, with every digit. JavaScript rounds those above 2^53.
  bool unquoted_int64 = false;
  /// Write an enum's number instead of its name, as OpenTelemetry's JSON requires.
  bool enums_as_numbers = false;
};

struct TextWriteOptions {
  /// Spaces between fields and none at the end, instead of one field on each line.
  bool single_line = false;
  /// An `Any` of one of these types is written as `[type.url/x.Y] { ... }`. Any other is written as
  /// its two fields, and so is one whose URL could not stand in the brackets.
  AnyTypes any_types{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
