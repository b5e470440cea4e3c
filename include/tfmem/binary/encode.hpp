#pragma once

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/size.hpp"
#include "tfmem/detail/binary/write.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/aliasing.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

/// `WriteMessage`, for a whole output. Gives its size, or one of two values that no size reaches.
struct Encode {
  using Outcome = std::size_t;
  static constexpr std::size_t full = SIZE_MAX - 1;
  static constexpr std::size_t refused = SIZE_MAX;

  template <class Build, class T>
  TFMEM_INLINE static std::size_t run(const T* message, std::span<char> buffer,
                                      const Limits* limits, Result<void>* outcome) {
    Output output(buffer, *limits, outcome);
    const char* const end =
        WriteMessage::run<Build, true>(message, buffer.data(), &output, nullptr, FieldsOf<T>{});
    if (TFMEM_RARELY(end == nullptr)) return output.is_full() ? full : refused;
    return static_cast<std::size_t>(end - buffer.data());
  }
};

/// Gives only a verdict, which keeps an `Error` out of the caller's code.
template <class T>
TFMEM_INLINE std::size_t try_encode(const T& message, std::span<char> buffer,
                                    const Limits& limits) {
  return run_best<Encode>(&message, buffer, &limits, static_cast<Result<void>*>(nullptr));
}

/// Repeats a `try_encode` that was refused, to learn why.
template <class Value, class T>
TFMEM_COLD Result<Value> explain(std::size_t verdict, const T& message, std::span<char> buffer,
                                 const Limits& limits) {
  Result<void> outcome = Error{.code = ErrorCode::buffer_too_small};
  if (verdict != Encode::full) run_best<Encode>(&message, buffer, &limits, &outcome);
  return std::move(outcome).error();
}

/// Most messages fit this much stack, which spares them a pass to learn their size.
inline constexpr std::size_t scratch_size = 512;

template <class Container>
void append_bytes(Container& container, std::string_view bytes) {
  const auto* const first = reinterpret_cast<const ElementOf<Container>*>(bytes.data());
  if constexpr (requires { container.append(first, bytes.size()); }) {
    container.append(first, bytes.size());
  } else {
    container.insert(container.end(), first, first + bytes.size());
  }
}

/// Appends a message that did not fit the scratch space, after its length if `delimited`.
template <class T, class Container>
Result<void> append_large(const T& message, Container& container, bool delimited,
                          const Limits& limits) {
  const std::size_t size = encoded_size(message);
  if (size > limits.max_bytes) return size_limit_error(limits.max_bytes);
  const std::size_t old_size = container.size();
  const std::size_t prefix_size = delimited ? varint_size(size) : 0;
  container.resize(old_size + prefix_size + size);
  char* at = reinterpret_cast<char*>(container.data()) + old_size;
  if (delimited) at = put_varint_exactly(at, size);
  const std::size_t verdict = try_encode(message, {at, size}, limits);
  if (verdict == size) return {};
  Result<void> outcome = explain<void>(verdict, message, {at, size}, limits);
  container.resize(old_size);
  return outcome;
}

/// Whether growing `container` would change `message`, or leave one of its views dangling.
template <class T, class Container>
bool is_involved(const Container& container, const T& message) {
  return any_bytes(message, [&container](const auto& held) {
    return static_cast<const void*>(&held) == &container ||
           (is_byte_view<std::remove_cvref_t<decltype(held)>> &&
            overlap(bytes_of(held), container));
  });
}

/// Encodes `message`, after its length if `delimited`. If that fits the scratch space it goes to
/// `take(bytes)`; if not, `otherwise()` is called.
template <class T, class Take, class Otherwise>
TFMEM_INLINE auto encode_small(const T& message, bool delimited, const Limits& limits, Take take,
                               Otherwise otherwise) -> decltype(otherwise()) {
  constexpr std::size_t prefix_room = varint_size(scratch_size);
  char scratch[prefix_room + scratch_size];
  char* const body = scratch + prefix_room;
  const std::size_t size =
      is_blank(message) ? 0 : try_encode(message, {body, scratch_size}, limits);
  if (TFMEM_RARELY(size >= Encode::full)) {
    if (size == Encode::full) return otherwise();
    return explain<void>(size, message, {body, scratch_size}, limits).error();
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
    if (!is_involved(container, message))
      return append_large(message, container, delimited, limits);
    std::string apart;
    auto written = append_large(message, apart, delimited, limits);
    return written ? take(apart) : std::move(written);
  });
}

/// The last bytes of a buffer are written with care, so one this small is filled from the stack.
inline constexpr std::size_t tight_size = 64;

template <class T>
TFMEM_NOINLINE std::size_t try_encode_tight(const T& message, std::span<char> buffer,
                                            const Limits& limits) {
  char scratch[tight_size + Output::spare_size];
  const std::size_t size = try_encode(message, scratch, limits);
  const auto in_buffer = [buffer](const auto& held) { return overlap(bytes_of(held), buffer); };
  if (TFMEM_RARELY(size > buffer.size() || any_bytes(message, in_buffer)))
    return try_encode(message, buffer, limits);
  return std::string_view(scratch, size).copy(buffer.data(), size);
}

// One call, so that `encode_to` leaves little code in its caller.
template <class T>
TFMEM_NOINLINE std::size_t try_encode_any(const T& message, std::span<char> buffer,
                                          const Limits& limits) {
  if (TFMEM_RARELY(buffer.size() < tight_size)) return try_encode_tight(message, buffer, limits);
  return try_encode(message, buffer, limits);
}

}  // namespace detail

/// Encodes into `buffer` and returns the size. Allocates nothing and writes nothing outside the
/// buffer, where an exact fit works. The buffer's bytes past the returned size are unspecified.
template <class T, ByteBuffer Buffer = std::span<char>>
TFMEM_INLINE Result<std::size_t> encode_to(const T& message, Buffer&& buffer,
                                           const Limits& limits = detail::default_limits) {
  const std::span bytes(reinterpret_cast<char*>(std::data(buffer)), std::size(buffer));
  if (detail::is_blank(message)) return std::size_t{0};
  const std::size_t size = detail::try_encode_any(message, bytes, limits);
  if (TFMEM_RARELY(size >= detail::Encode::full))
    return detail::explain<std::size_t>(size, message, bytes, limits);
  return size;
}

/// Fails for what no decoder would read: a string that is not UTF-8, or a size or depth past the
/// limit.
template <class T>
Result<std::string> encode(const T& message, const Limits& limits = detail::default_limits) {
  return detail::encode_small(
      message, false, limits,
      [](std::string_view bytes) { return Result<std::string>(std::in_place, bytes); },
      [&]() -> Result<std::string> {
        std::string bytes;
        auto written = detail::append_large(message, bytes, false, limits);
        if (!written) return std::move(written).error();
        return bytes;
      });
}

/// Encodes onto the end of a string or vector of bytes, which may be part of `message`. On an error
/// the container is unchanged.
template <class T, ByteContainer Container>
Result<void> append(const T& message, Container& container,
                    const Limits& limits = detail::default_limits) {
  return detail::append_message(message, container, false, limits);
}

}  // namespace tfmem::inline TFMEM_RELEASE
