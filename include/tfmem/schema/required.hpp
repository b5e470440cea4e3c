#pragma once

// Whether a message has all its required fields.

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/schema/required.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Protobuf's `IsInitialized`. Fails with `missing_required` and the path of the first such field,
/// or with `depth_limit` if one could lie past `max_depth`. It does not look inside an `Any`.
///
/// The reading calls run this check once the whole input is read, so a later piece can complete a
/// submessage, and a value that is replaced does not count. A map entry with no value holds a blank
/// message. The writing calls run it before they write anything. The message in an `Any` is checked
/// when it is packed or opened. The error has no line or offset, except that a delimited reader
/// gives the offset of the message.
template <Message T>
Result<void> check_required(const T& message, const Limits& limits = default_limits) {
  return Codec<T>::check_complete(message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
