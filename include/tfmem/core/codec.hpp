#pragma once

// Compiling a message's code once, and not in every file that uses it.
//
//   extern template struct tfmem::Codec<Config>;  // beside the message
//   template struct tfmem::Codec<Config>;         // in one source file
//
// That source file gets the code of the formats whose headers it includes: <tfmem/binary.hpp>,
// <tfmem/json.hpp> and <tfmem/text.hpp>. A call in another format then fails to link.
//
// `Codec<T>` serves the calls on a whole `T`; a call on one of its submessages needs a `Codec` of
// its own. `for_each`, builders, `==`, `<<`, reflection and a view's `get` are still compiled where
// they are used. A message that owns memory, while its submessages need an arena, cannot be
// compiled once.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/forward.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// All the code that the calls on a `T` generate. A program only names this type: its members are
/// internal, and each is defined by the header of its format.
template <class T>
struct Codec {
  static bool is_complete(const T& message);
  static Result<void> check_complete(const T& message, const Limits& limits);

  static bool try_decode(Bytes bytes, T& message, const Limits& limits);
  static Result<void> decode_again(Bytes bytes, T& message, const Limits& limits);
  static Result<void> recover(Bytes bytes, T& message, const Limits& limits);
  static Result<void> decode_in(Bytes bytes, T& message, Arena& arena, const Limits& limits);
  static Result<void> merge_from(Bytes bytes, T& message, const Limits& limits);
  static Result<void> check_for_view(Bytes bytes, const Limits& limits);
  static Result<T> to_message(const View<T>& view, const Limits& limits);

  static std::size_t size(const T& message, std::int64_t levels);
  static std::size_t try_encode(const T& message, std::span<char> buffer, const Limits& limits,
                                Result<void>* outcome);
  static std::size_t try_encode_tight(const T& message, std::span<char> buffer,
                                      const Limits& limits);
  static bool shares_memory(const T& message, const void* container, Bytes content);

  static Result<std::string> to_json(const T& message, const JsonWriteOptions& options);
  static Result<void> from_json(std::string_view text, T& message, const ParseOptions& options);
  static std::string to_text(const T& message, const TextWriteOptions& options);
  static Result<void> from_text(std::string_view text, T& message, const ParseOptions& options);
};

}  // namespace tfmem::inline TFMEM_RELEASE
