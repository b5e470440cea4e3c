#pragma once

// How a field behaves, in one form for proto2, proto3 and editions.

#include <optional>

#include "descriptors.hpp"

namespace generator {

/// The initial values are those of editions 2023, 2024 and 2026.
struct Features {
  bool explicit_presence = true;
  bool required = false;
  bool delimited = false;
  bool packed = true;
  bool check_utf8 = true;
  /// Of an enum.
  bool closed = false;
  /// Of a field: libprotobuf's C++ closes even an open enum where a proto2 file uses it.
  bool closes_enum = false;

  /// These features, changed by what the options of an inner scope declare.
  template <class AnyOptions>
  Features with(const std::optional<AnyOptions>& options) const {
    return options && options->features ? with(*options->features) : *this;
  }

  Features with(const FeatureSet& set) const {
    // The numbers are those of FeatureSet's enums in descriptor.proto.
    Features inner = *this;
    if (set.field_presence != 0) {
      inner.explicit_presence = set.field_presence != 2;
      inner.required = set.field_presence == 3;
    }
    if (set.enum_type != 0) inner.closed = set.enum_type == 2;
    if (set.repeated_field_encoding != 0) inner.packed = set.repeated_field_encoding == 1;
    if (set.utf8_validation != 0) inner.check_utf8 = set.utf8_validation == 2;
    if (set.message_encoding != 0) inner.delimited = set.message_encoding == 2;
    if (set.cpp) inner.closes_enum = set.cpp->legacy_closed_enum.value_or(closes_enum);
    return inner;
  }

  /// Also takes in what proto2 and proto3 say with labels and options.
  Features with(const FieldProto& field) const {
    Features inner = with(field.options);
    inner.explicit_presence |= field.proto3_optional;
    inner.required |= field.label == FieldProto::required;
    if (field.options) inner.packed = field.options->packed.value_or(inner.packed);
    return inner;
  }
};

inline Features features_of(const FileProto& file) {
  if (file.syntax == "editions") return Features{}.with(file.options);
  if (file.syntax == "proto3") return {.explicit_presence = false};
  return {.packed = false, .check_utf8 = false, .closed = true, .closes_enum = true};
}

}  // namespace generator
