#pragma once

// Encoding a whole message, to each kind of destination.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/codec.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/size.hpp"
#include "tfmem/detail/binary/write.hpp"
#include "tfmem/detail/binary/write_wide.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/stream.hpp"
#include "tfmem/detail/schema/aliasing.hpp"
#include "tfmem/detail/schema/edit.hpp"
#include "tfmem/detail/schema/required.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `WriteMessage`, for a whole output. Gives its size, or one of two values that no size reaches.
struct Encode {
  using Outcome = std::size_t;
  static constexpr std::size_t full = SIZE_MAX - 1;
  static constexpr std::size_t refused = SIZE_MAX;

  TFMEM_INLINE static std::size_t failure_of(const Output& output) {
    return output.is_full() ? full : refused;
  }

  template <class Build, class T>
  TFMEM_INLINE static std::size_t run(const T* message, std::span<char> buffer,
                                      const Limits* limits, Result<void>* outcome) {
    Output output(buffer, *limits, outcome);
    const char* const end =
        WriteMessage<T>::template run<Build, true>(message, buffer.data(), &output, nullptr);
    if (TFMEM_RARELY(end == nullptr)) return failure_of(output);
    return static_cast<std::size_t>(end - buffer.data());
  }
};

/// Gives only a verdict, which keeps an `Error` out of the caller's code.
template <class T>
TFMEM_INLINE std::size_t try_encode(const T& message, std::span<char> buffer,
                                    const Limits& limits) {
  return Codec<T>::try_encode(message, buffer, limits, nullptr);
}

/// Repeats a `try_encode` that was refused, to learn why.
template <class Value, class T>
TFMEM_COLD Result<Value> describe_refusal(std::size_t verdict, const T& message,
                                          std::span<char> buffer, const Limits& limits) {
  Result<void> outcome = Error{.code = ErrorCode::buffer_too_small};
  if (verdict != Encode::full) Codec<T>::try_encode(message, buffer, limits, &outcome);
  return std::move(outcome).error();
}

/// Most messages fit this much stack, which spares them a pass to learn their size.
inline constexpr std::size_t scratch_size = 512;

/// Appends a message that did not fit the scratch space, after its length if `delimited`.
template <class T, class Container>
Result<void> append_large(const T& message, Container& container, bool delimited,
                          const Limits& limits) {
  const std::size_t size = Codec<T>::size(message, limits.max_depth);
  if (size > limits.max_bytes) return size_limit_error(limits.max_bytes);
  const std::size_t old_size = container.size();
  const std::size_t prefix_size = delimited ? varint_size(size) : 0;
  container.resize(old_size + prefix_size + size);
  char* at = reinterpret_cast<char*>(container.data()) + old_size;
  if (delimited) at = put_varint_exactly(at, size);
  const std::size_t verdict = try_encode(message, {at, size}, limits);
  if (verdict == size) return {};
  Result<void> outcome = describe_refusal<void>(verdict, message, {at, size}, limits);
  container.resize(old_size);
  return outcome;
}

template <class T>
TFMEM_INLINE bool is_sure_to_be_empty([[maybe_unused]] const T& message) {
  if constexpr (is_bulky<T>) {
    return false;
  } else {
    return detail::is_blank(message);
  }
}

template <class T>
TFMEM_INLINE bool is_sure_to_be_empty(const Builder<T>&) {
  return false;
}

/// Encodes `message`, after its length if `delimited`. If that fits the scratch space it goes to
/// `take(bytes)`; if not, `otherwise()` is called.
template <class T, class Take, class Otherwise>
TFMEM_INLINE auto encode_small(const T& message, bool delimited, const Limits& limits, Take take,
                               Otherwise otherwise) -> decltype(otherwise()) {
  if (auto complete = Codec<T>::check_complete(message, limits); !complete)
    return std::move(complete).error();
  constexpr std::size_t prefix_room = varint_size(scratch_size);
  char scratch[prefix_room + scratch_size];
  char* const body = scratch + prefix_room;
  const std::size_t size =
      is_sure_to_be_empty(message) ? 0 : try_encode(message, {body, scratch_size}, limits);
  if (TFMEM_RARELY(size >= Encode::full)) {
    if (size == Encode::full) return otherwise();
    return describe_refusal<void>(size, message, {body, scratch_size}, limits).error();
  }
  char* const start = body - (delimited ? varint_size(size) : 0);
  if (delimited) put_varint_exactly(start, size);
  return take(std::string_view(start, body + size));
}

template <class T, class Container>
TFMEM_INLINE Result<void> append_message(const T& message, Container& container, bool delimited,
                                         const Limits& limits) {
  const auto take = [&container](std::string_view bytes) -> Result<void> {
    append_bytes(container, bytes);
    return {};
  };
  return encode_small(message, delimited, limits, take, [&]() -> Result<void> {
    if (!Codec<T>::shares_memory(message, &container, container))
      return append_large(message, container, delimited, limits);
    std::string apart;
    auto written = append_large(message, apart, delimited, limits);
    return written ? take(apart) : std::move(written);
  });
}

/// The last bytes of a buffer are written with care, so one this small is filled from the stack.
inline constexpr std::size_t tight_size = 64;

// One call, so that `encode_to` leaves little code in its caller.
template <class T>
TFMEM_NOINLINE std::size_t try_encode_any(const T& message, std::span<char> buffer,
                                          const Limits& limits) {
  if (TFMEM_RARELY(buffer.size() < tight_size))
    return Codec<T>::try_encode_tight(message, buffer, limits);
  return try_encode(message, buffer, limits);
}

template <class T>
TFMEM_INLINE Result<std::size_t> encode_in_buffer(const T& message, std::span<char> buffer,
                                                  const Limits& limits) {
  if (auto complete = Codec<T>::check_complete(message, limits); !complete)
    return std::move(complete).error();
  if (is_sure_to_be_empty(message)) return std::size_t{0};
  const std::size_t size = try_encode_any(message, buffer, limits);
  if (TFMEM_RARELY(size >= Encode::full))
    return describe_refusal<std::size_t>(size, message, buffer, limits);
  return size;
}

/// Leaves one byte for the length, and moves the message if that was too little.
template <class T>
Result<std::size_t> encode_frame_in_buffer(const T& message, std::span<char> buffer,
                                           const Limits& limits) {
  if (buffer.empty()) return Error{.code = ErrorCode::buffer_too_small};
  Result<std::size_t> size = encode_in_buffer(message, buffer.subspan(1), limits);
  if (!size) return size;
  const std::size_t prefix_size = varint_size(*size);
  if (prefix_size + *size > buffer.size()) return Error{.code = ErrorCode::buffer_too_small};
  if (prefix_size != 1) std::memmove(buffer.data() + prefix_size, buffer.data() + 1, *size);
  put_varint_exactly(buffer.data(), *size);
  return prefix_size + *size;
}

template <class Buffer>
TFMEM_INLINE std::span<char> as_chars(Buffer& buffer) {
  return {reinterpret_cast<char*>(std::data(buffer)), std::size(buffer)};
}

template <class T>
TFMEM_INLINE Result<std::string> encode_to_string(const T& message, const Limits& limits) {
  const auto take = [](std::string_view bytes) {
    return Result<std::string>(std::in_place, bytes);
  };
  return encode_small(message, false, limits, take, [&]() -> Result<std::string> {
    std::string bytes;
    auto written = append_large(message, bytes, false, limits);
    if (!written) return std::move(written).error();
    return bytes;
  });
}

template <class T, class Traits>
Result<void> write_message(const T& message, OutputStream<Traits>& stream, bool delimited,
                           bool flush, const Limits& limits) {
  const auto take = [&](std::string_view bytes) { return write_all(stream, bytes, flush); };
  return encode_small(message, delimited, limits, take, [&]() -> Result<void> {
    std::string bytes;
    auto encoded = append_large(message, bytes, delimited, limits);
    return encoded ? take(bytes) : std::move(encoded);
  });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
std::size_t Codec<T>::size(const T& message, std::int64_t levels) {
  return detail::MessageSize<T>::of(message, levels);
}

template <class T>
std::size_t Codec<T>::try_encode(const T& message, std::span<char> buffer, const Limits& limits,
                                 Result<void>* outcome) {
  return detail::run_for<T, detail::Encode>(&message, buffer, &limits, outcome);
}

/// For a buffer of less than `tight_size`.
template <class T>
TFMEM_NOINLINE std::size_t Codec<T>::try_encode_tight(const T& message, std::span<char> buffer,
                                                      const Limits& limits) {
  char scratch[detail::tight_size + detail::Output::scratch_size];
  const std::size_t written = detail::try_encode(message, scratch, limits);
  const auto in_buffer = [buffer](const auto& held) {
    return detail::overlap(detail::bytes_of(held), buffer);
  };
  if (TFMEM_RARELY(written > buffer.size() || detail::any_bytes(message, in_buffer)))
    return detail::try_encode(message, buffer, limits);
  return std::string_view(scratch, written).copy(buffer.data(), written);
}

/// Whether growing `container`, which holds `content`, could change `message` or leave one of its
/// views dangling.
template <class T>
bool Codec<T>::shares_memory(const T& message, const void* container, Bytes content) {
  const auto is_shared = [=](const auto& held) {
    return static_cast<const void*>(&held) == container ||
           (detail::is_byte_view<std::remove_cvref_t<decltype(held)>> &&
            detail::overlap(detail::bytes_of(held), content));
  };
  // Nothing has yet limited how deep a search through a recursive type would go.
  return detail::tree_size<T> == detail::unbounded_size || detail::any_bytes(message, is_shared);
}

}  // namespace tfmem::inline TFMEM_RELEASE
