#pragma once

// One message as the whole of a stream. Open files in binary mode.

#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/detail/core/stream.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct WriteOptions {
  /// Without a flush, a failed write may show only in a later write or in the caller's own flush.
  bool flush = true;
  Limits limits{};
};

/// Writes nothing if the message cannot be encoded.
template <class T, class Traits>
Result<void> encode_to(const T& message, std::basic_ostream<char, Traits>& stream,
                       const WriteOptions& options = {}) {
  return detail::write_message(message, stream, false, options.flush, options.limits);
}

template <class T, class Traits>
Result<T> decode(std::basic_istream<char, Traits>& stream, const Limits& limits = {}) {
  auto bytes = detail::read_all(stream, limits.max_bytes);
  if (!bytes) return std::move(bytes).error();
  return decode<T>(std::move(*bytes), limits);
}

// The same for a temporary stream, as in `decode<T>(std::ifstream(path, std::ios::binary))`.

template <class T, class Traits>
Result<void> encode_to(const T& message, std::basic_ostream<char, Traits>&& stream,
                       const WriteOptions& options = {}) {
  return encode_to(message, stream, options);
}

template <class T, class Traits>
Result<T> decode(std::basic_istream<char, Traits>&& stream, const Limits& limits = {}) {
  return decode<T>(stream, limits);
}

/// On an error `message` is cleared.
template <class T, class Traits>
Result<void> decode_into(std::basic_istream<char, Traits>& stream, T& message,
                         const Limits& limits = {}) {
  auto bytes = detail::read_all(stream, limits.max_bytes);
  if (bytes) return decode_into(std::move(*bytes), message, limits);
  // Decoding no bytes clears the message. Calling `clear` might find the user's own function.
  static_cast<void>(decode_into(Bytes(), message, limits));
  return std::move(bytes).error();
}

/// On an error `message` is unchanged.
template <class T, class Traits>
Result<void> merge_from(std::basic_istream<char, Traits>& stream, T& message,
                        const Limits& limits = {}) {
  auto bytes = detail::read_all(stream, limits.max_bytes);
  if (!bytes) return std::move(bytes).error();
  return merge_from(std::move(*bytes), message, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
