#pragma once

// Bytes from and to standard streams. These are templates so that no stream header is needed here.

#include <cstddef>
#include <iosfwd>
#include <string>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/budget.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class Traits>
using InputStream = std::basic_istream<char, Traits>;

template <class Traits>
using OutputStream = std::basic_ostream<char, Traits>;

TFMEM_COLD inline Error read_error() {
  return {.code = ErrorCode::io, .cause = "the stream could not be read"};
}

/// Replaces `buffer` with the next `size` bytes, or with all that are left if those are fewer. The
/// buffer grows with the bytes that arrive, not with `size`. Returns false if the stream failed.
template <class Traits>
bool read_up_to(InputStream<Traits>& stream, std::size_t size, std::string& buffer) {
  constexpr std::size_t first_step = std::size_t{16} << 10;
  std::size_t filled = 0;
  while (filled < size && stream.good()) {
    const std::size_t step = filled < first_step ? first_step : filled;
    const std::size_t wanted = size - filled < step ? size - filled : step;
    if (buffer.size() < filled + wanted) buffer.resize(filled + wanted);
    stream.read(&buffer[filled], static_cast<std::ptrdiff_t>(wanted));
    filled += static_cast<std::size_t>(stream.gcount());
  }
  buffer.resize(filled);
  return !stream.bad();
}

/// Reads to the end, and leaves the stream at its end but not failed.
template <class Traits>
Result<std::string> read_all(InputStream<Traits>& stream, std::size_t max_bytes) {
  using Stream = InputStream<Traits>;
  if (stream.fail()) return read_error();
  // Meeting the end sets `failbit`, which must not throw here.
  const auto exceptions = stream.exceptions();
  stream.exceptions(Stream::goodbit);
  std::string bytes;
  const bool too_large = read_up_to(stream, max_bytes, bytes) && stream.good() &&
                         !Traits::eq_int_type(stream.peek(), Traits::eof());
  stream.clear(stream.rdstate() & ~Stream::failbit);
  stream.exceptions(exceptions);
  if (stream.bad()) return read_error();
  if (too_large) return size_limit_error(max_bytes);
  return bytes;
}

template <class Traits>
Result<void> write_all(OutputStream<Traits>& stream, std::string_view bytes, bool flush) {
  stream.write(bytes.data(), static_cast<std::ptrdiff_t>(bytes.size()));
  if (flush) stream.flush();
  if (stream.fail())
    return Error{.code = ErrorCode::io, .cause = "the stream could not be written"};
  return {};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
