#pragma once

#include <cstdint>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A moment in the years 1 to 9999. In JSON it is a string such as `"2024-02-29T12:00:00.250Z"`.
struct Timestamp {
  /// Since the start of 1970 in UTC, with no leap seconds.
  std::int64_t seconds = 0;
  /// From 0 to 999,999,999. They count forwards, before 1970 too.
  std::int32_t nanos = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<Timestamp>) {
  return message("google.protobuf.Timestamp",
                 field(1, "seconds", &Timestamp::seconds),
                 field(2, "nanos", &Timestamp::nanos));
}

}  // namespace tfmem::inline TFMEM_RELEASE
