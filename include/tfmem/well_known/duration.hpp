#pragma once

#include <cstdint>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A length of time of up to 10,000 years, either way. In JSON it is a string such as `"-1.500s"`.
struct Duration {
  std::int64_t seconds = 0;
  /// Less than a second, and not of the opposite sign to `seconds`.
  std::int32_t nanos = 0;
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<Duration>) {
  return message("google.protobuf.Duration",
                 field(1, "seconds", &Duration::seconds),
                 field(2, "nanos", &Duration::nanos));
}

}  // namespace tfmem::inline TFMEM_RELEASE
