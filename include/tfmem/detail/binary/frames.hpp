#pragma once

// Taking one length-prefixed frame from memory or from a stream.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/decode.hpp"
#include "tfmem/detail/core/stream.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

// A source has `next_byte`, which is negative at the end; `next_bytes`, which gives fewer at the
// end; `failed`; and `commit`, which is called once a frame has been used.

/// Takes frames from the front of a view, which moves past each one that is committed.
template <class ByteView>
class MemorySource {
 public:
  static constexpr bool outlives_message = true;

  explicit MemorySource(ByteView& view) : view_(view), rest_(Bytes(view).view()) {}

  int next_byte() {
    if (rest_.empty()) return -1;
    return static_cast<int>(byte_at(next_bytes(1).data()));
  }

  std::string_view next_bytes(std::size_t size) {
    const std::string_view bytes(rest_.data(), size < rest_.size() ? size : rest_.size());
    rest_.remove_prefix(bytes.size());
    return bytes;
  }

  [[nodiscard]] static bool failed() { return false; }
  void commit() { view_ = ByteView(view_.data() + (view_.size() - rest_.size()), rest_.size()); }

 private:
  ByteView& view_;
  std::string_view rest_;
};

/// Takes no byte beyond the frame, and never seeks.
template <class Traits>
class StreamSource {
 public:
  static constexpr bool outlives_message = false;

  explicit StreamSource(InputStream<Traits>& stream) : stream_(stream), failed_(stream.fail()) {}

  // `get` would set `failbit` at a clean end.
  int next_byte() {
    if (!stream_.good() || Traits::eq_int_type(stream_.peek(), Traits::eof())) return -1;
    return static_cast<unsigned char>(stream_.rdbuf()->sbumpc());
  }

  std::string_view next_bytes(std::size_t size) {
    if (size > sizeof small_) {
      read_up_to(stream_, size, large_);
      return large_;
    }
    stream_.read(small_, static_cast<std::ptrdiff_t>(size));
    return {small_, static_cast<std::size_t>(stream_.gcount())};
  }

  [[nodiscard]] bool failed() const { return failed_ || stream_.bad(); }
  void commit() {}

 private:
  InputStream<Traits>& stream_;
  bool failed_;
  std::string large_;
  char small_[512];
};

template <class Traits>
StreamSource<Traits> source_of(InputStream<Traits>& stream) {
  return StreamSource<Traits>(stream);
}

template <class ByteView>
  requires(is_byte_view<ByteView>)
MemorySource<ByteView> source_of(ByteView& view) {
  return MemorySource<ByteView>(view);
}

template <class Source>
TFMEM_COLD Error interrupted_frame(const Source& source, std::uint64_t offset) {
  Error error = source.failed() ? read_error() : Error{.code = ErrorCode::truncated};
  error.offset = offset;
  return error;
}

/// Passes the next frame's body to `use`, which returns a `Result<void>`. Gives the bytes taken,
/// which are none at a clean end. Offsets in errors count from the frame's prefix.
template <class Source, class Use>
TFMEM_INLINE Result<std::size_t> take_frame(Source& source, const Limits& limits, Use use) {
  std::size_t size = 0;
  std::size_t prefix_size = 0;
  for (int byte = 0x80; byte >= 0x80; ++prefix_size) {
    byte = source.next_byte();
    if (byte < 0) {
      if (prefix_size == 0 && !source.failed()) return std::size_t{0};
      return interrupted_frame(source, prefix_size);
    }
    const std::uint64_t bits = static_cast<std::uint64_t>(byte & 0x7f)
                               << (prefix_size < 5 ? 7 * prefix_size : 32);
    if (bits > INT32_MAX || (byte >= 0x80 && prefix_size + 1 == max_varint_size)) {
      return Error{.code = ErrorCode::bad_prefix, .offset = 0};
    }
    size |= static_cast<std::size_t>(bits);
  }
  if (size > limits.max_bytes) return size_limit_error(limits.max_bytes);
  const std::string_view body = source.next_bytes(size);
  if (body.size() < size) return interrupted_frame(source, prefix_size + body.size());
  if (Result<void> used = use(body); !used) {
    // `truncated` tells a caller to wait for more bytes, and these are all here.
    if (used.error().code == ErrorCode::truncated) {
      used.error().code = ErrorCode::bad_length;
      append_text(used.error().cause, "a field runs past the end of its message");
    }
    used.error().offset = used.error().offset.value_or(0) + prefix_size;
    return std::move(used).error();
  }
  source.commit();
  return prefix_size + size;
}

template <class T, class From, class Use>
TFMEM_INLINE Result<std::size_t> read_frame(From& from, const Limits& limits, Use use) {
  auto source = source_of(from);
  require_no_arena_in_call<T>();
  if constexpr (!decltype(source)::outlives_message) require_owning<T>();
  return take_frame(source, limits, use);
}

/// Whether `source` views one of the message's own strings.
template <class T, class From>
bool lives_in([[maybe_unused]] const From& source, [[maybe_unused]] const T& message) {
  if constexpr (is_byte_view<From>) {
    return any_bytes(message, Owns{source.data()});
  } else {
    return false;
  }
}

template <class T, class From>
TFMEM_INLINE Result<std::size_t> decode_frame(From& from, T& message, const Limits& limits) {
  // Not `decode_into`, which would accept a source inside the message and leave it dangling.
  return read_frame<T>(from, limits, [&](std::string_view body) -> Result<void> {
    // Decoding cannot tell where an empty body lives.
    if (body.empty() && lives_in(from, message)) return Error{.code = ErrorCode::aliased};
    return decode_unaliased(body, message, limits);
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
