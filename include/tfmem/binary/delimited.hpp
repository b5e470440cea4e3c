#pragma once

// Messages that each follow their length, as libprotobuf's delimited helpers write them.
//
// The errors of reading are `bad_prefix`, `io`, and those of `decode`, but `truncated` means only
// that the source ends before the message does. A field that runs past the end of a whole message
// is `bad_length`. An error's offset counts from the message's prefix.
//
// A read takes no byte past its message and never seeks, though libc++'s `std::ifstream` itself
// waits on an open pipe until its buffer is full. A read's memory grows with the bytes that arrive,
// not with the length that the prefix claims.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/binary/stream.hpp"
#include "tfmem/detail/binary/frames.hpp"
#include "tfmem/detail/core/reader_iterator.hpp"
#include "tfmem/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE {

template <class T, class Traits>
Result<void> write_delimited(const T& message, std::basic_ostream<char, Traits>& stream,
                             const WriteOptions& options = {}) {
  return detail::write_message(message, stream, true, options.flush, options.limits);
}

/// Appends to a string or vector of bytes, which is unchanged on an error.
template <class T, ByteContainer Container>
Result<void> write_delimited(const T& message, Container& container, const Limits& limits = {}) {
  return detail::append_message(message, container, true, limits);
}

/// Writes to the start of a buffer that cannot grow, as `encode_to` does, and returns the size.
template <class T, ByteBuffer Buffer = std::span<char>>
  requires(!ByteContainer<Buffer>)
Result<std::size_t> write_delimited(const T& message, Buffer&& buffer, const Limits& limits = {}) {
  return detail::encode_frame_in_buffer(message, detail::as_chars(buffer), limits);
}

/// A `std::istream`, or a variable that views bytes (`std::string_view`, a span or `Bytes`) and
/// moves past each message that is read. On an error the variable stays where it was.
template <class From>
concept DelimitedSource = requires(From& source) { detail::source_of(source); };

/// The next message, or an empty optional at a clean end.
template <class T, DelimitedSource From>
Result<std::optional<T>> read_delimited(From& source, const Limits& limits = {}) {
  Result<std::optional<T>> result(std::in_place, T{});
  if (auto taken = detail::decode_frame(source, **result, limits); !taken) {
    result = std::move(taken).error();
  } else if (*taken == 0) {
    result->reset();
  }
  return result;
}

/// Like `decode_into`, from the next message. Gives false, and changes nothing, at a clean end.
/// If `source` views one of the message's own strings, the call fails, usually with `aliased`. The
/// message is then not cleared, so that the source stays valid, but its other fields may change.
template <class T, DelimitedSource From>
Result<bool> read_delimited_into(From& source, T& message, const Limits& limits = {}) {
  auto taken = detail::decode_frame(source, message, limits);
  if (taken) return *taken != 0;
  if (!detail::lives_in(source, message)) tfmem::clear(message);
  return std::move(taken).error();
}

/// Like `merge_from`, from the next message. Gives false at a clean end. If `source` views one of
/// the message's own strings, do not use it again.
template <class T, DelimitedSource From>
Result<bool> merge_delimited_from(From& source, T& message, const Limits& limits = {}) {
  auto taken = detail::read_frame<T>(
      source, limits, [&](std::string_view body) { return merge_from(body, message, limits); });
  if (taken) return *taken != 0;
  return std::move(taken).error();
}

/// A range of `Result<T>`, all held in one reused object. An error is its last element, so a loop
/// cannot take it for the end; its offset counts from where the reader started.
template <class T, class From>
class DelimitedReader {
 public:
  using Iterator = detail::ReaderIterator<DelimitedReader, T>;
  using Sentinel = detail::ReaderEnd;

  DelimitedReader(From source, const Limits& limits) : source_(source), limits_(limits) {}

  /// Reads the next message, so a second loop goes on where the first broke off.
  Iterator begin() { return ++Iterator(*this); }
  static Sentinel end() { return {}; }

 private:
  friend Iterator;

  void advance() {
    done_ = done_ || !current_;
    if (done_) return;
    if (auto taken = detail::decode_frame(source_, *current_, limits_); taken) {
      offset_ += *taken;
      done_ = *taken == 0;
    } else {
      taken.error().offset = offset_ + taken.error().offset.value_or(0);
      current_ = std::move(taken).error();
    }
  }

  From source_;
  Limits limits_;
  Result<T> current_;
  std::uint64_t offset_ = 0;
  bool done_ = false;
};

/// `for (const auto& record : tfmem::delimited<T>(stream))`
template <class T, class Traits>
auto delimited(std::basic_istream<char, Traits>& stream, const Limits& limits = {}) {
  return DelimitedReader<T, std::basic_istream<char, Traits>&>(stream, limits);
}

/// The same over bytes, which must outlive the loop.
template <class T, ByteRange Range>
auto delimited(Range&& bytes, const Limits& limits = {}) {
  static_assert(detail::outlives_call<Range>,
                "tfmem: these bytes are a temporary, and would be gone before the loop began");
  return DelimitedReader<T, Bytes>(bytes, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
