#pragma once

#include <concepts>
#include <cstddef>
#include <functional>
#include <iosfwd>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/any/owned_message.hpp"
#include "tfmem/json.hpp"
#include "tfmem/reflection/message_ref.hpp"
#include "tfmem/text.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Owns one message of any type. Copies are deep. One that was moved from holds a blank message of
/// the same type. It uses the code of the shared library that made it, which must stay loaded.
class AnyMessage {
 public:
  template <Message T>
  AnyMessage(T message) : owned_(std::move(message)) {}

  [[nodiscard]] const MessageDescriptor& descriptor() const { return *owned_->type; }

  /// The message, or null if it is no `T`.
  template <Message T>
  [[nodiscard]] const T* as() const& {
    return descriptor() == tfmem::descriptor<T>() ? static_cast<const T*>(owned_.get()) : nullptr;
  }
  template <Message T>
  [[nodiscard]] T* as() & {
    return descriptor() == tfmem::descriptor<T>() ? static_cast<T*>(owned_.edit()) : nullptr;
  }
  template <Message T>
  void as() const&& = delete;

  /// What `make_message(name)->` reaches. A pointer into that message would dangle.
  struct ArrowOfTemporary {
    const AnyMessage& any;

    const ArrowOfTemporary* operator->() const { return this; }
    [[nodiscard]] const MessageDescriptor& descriptor() const { return any.descriptor(); }
    template <Message T>
    void as() const = delete;
  };

  /// Messages of two types are never equal.
  bool operator==(const AnyMessage& other) const {
    return descriptor() == other.descriptor() && owned_->equal(owned_.get(), other.owned_.get());
  }

 private:
  friend struct detail::AnyAccess;

  detail::OwnedMessage owned_;
};

// Each call does what it does for the message inside.

inline MessageView reflect(const AnyMessage& any) {
  return detail::ReflectionAccess::make<MessageView>(
      detail::ErasedMessage{&any.descriptor(), detail::owned(any).get()});
}
inline MessageRef reflect(AnyMessage& any) {
  return detail::ReflectionAccess::make<MessageRef>(
      detail::ErasedMessage{&any.descriptor(), detail::owned(any).edit()});
}
void reflect(const AnyMessage&&) = delete;

inline void clear(AnyMessage& any) { detail::owned(any)->clear(detail::owned(any).edit()); }

/// Fails, and changes nothing, if the two are of different types.
inline Result<void> merge(const AnyMessage& from, AnyMessage& into) {
  if (from.descriptor() != into.descriptor()) {
    std::string cause("cannot merge ");
    cause.append(from.descriptor().full_name).append(" into ").append(into.descriptor().full_name);
    return Error{.code = ErrorCode::wrong_type, .cause = cause};
  }
  detail::owned(into)->merge(detail::owned(from).get(), detail::owned(into).edit());
  return {};
}

inline Result<void> check_required(const AnyMessage& any, const Limits& limits = {}) {
  return detail::owned(any)->check_complete(detail::owned(any).get(), limits.max_depth);
}

inline std::size_t encoded_size(const AnyMessage& any) {
  return detail::owned(any)->encoded_size(detail::owned(any).get());
}

inline Result<std::string> encode(const AnyMessage& any, const Limits& limits = {}) {
  return detail::owned(any)->encode(detail::owned(any).get(), limits);
}

template <ByteRange Range = Bytes>
Result<void> decode_into(Range&& bytes, AnyMessage& any, const Limits& limits = {}) {
  return detail::owned(any)->decode_into(bytes, detail::owned(any).edit(), limits);
}

template <ByteRange Range = Bytes>
Result<void> merge_from(Range&& bytes, AnyMessage& any, const Limits& limits = {}) {
  return detail::owned(any)->merge_from(bytes, detail::owned(any).edit(), limits);
}

inline Result<std::string> to_json(const AnyMessage& any, const JsonWriteOptions& options = {}) {
  if (auto complete = tfmem::check_required(any, options.limits); !complete)
    return std::move(complete).error();
  return detail::write_json<true>(any.descriptor(), detail::owned(any).get(), options);
}

inline Result<void> from_json_into(std::string_view text, AnyMessage& any,
                                   const ParseOptions& options = {}) {
  return detail::owned(any).parse_into(&detail::parse_json<true>, text, options);
}

inline std::string to_text(const AnyMessage& any, const TextWriteOptions& options = {}) {
  return detail::TextWriter::write<true>(any.descriptor(), detail::owned(any).get(), options);
}

inline Result<void> from_text_into(std::string_view text, AnyMessage& any,
                                   const ParseOptions& options = {}) {
  return detail::owned(any).parse_into(&detail::TextParser::parse<true>, text, options);
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const AnyMessage& any) {
  return stream << to_text(any, {.single_line = true});
}

/// The same line, for the fmt library. It takes nothing that only converts to an `AnyMessage`.
template <std::same_as<AnyMessage> Any>
std::string format_as(const Any& any) {
  return to_text(any, {.single_line = true});
}

}  // namespace tfmem::inline TFMEM_RELEASE

template <>
struct std::hash<tfmem::AnyMessage> {
  std::size_t operator()(const tfmem::AnyMessage& any) const {
    return tfmem::detail::owned(any)->hash(tfmem::detail::owned(any).get());
  }
};

#ifdef __cpp_lib_format
template <>
struct std::formatter<tfmem::AnyMessage, char> : tfmem::detail::TextFormatter {};
#endif
