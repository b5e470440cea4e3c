#pragma once

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/detail/any/holder.hpp"
#include "tfmem/detail/json/read.hpp"
#include "tfmem/detail/json/write.hpp"
#include "tfmem/detail/text/format.hpp"
#include "tfmem/detail/text/read.hpp"
#include "tfmem/detail/text/write.hpp"
#include "tfmem/reflection/message_ref.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {
struct AnyAccess;
}

/// Owns one message of any type. Copies are deep. One that was moved from holds a blank message of
/// the same type.
class AnyMessage {
 public:
  template <Message T>
  AnyMessage(T message) : holder_(&detail::holder_of<T>), message_(new T(std::move(message))) {
    detail::require_owning<T>();
  }

  AnyMessage(const AnyMessage& other)
      : holder_(other.holder_), message_(holder_->clone(other.address())) {}
  AnyMessage(AnyMessage&& other) noexcept
      : holder_(other.holder_), message_(std::exchange(other.message_, nullptr)) {}
  AnyMessage& operator=(AnyMessage other) noexcept {
    std::swap(holder_, other.holder_);
    std::swap(message_, other.message_);
    return *this;
  }
  ~AnyMessage() {
    if (message_ != nullptr) holder_->destroy(message_);
  }

  [[nodiscard]] const MessageDescriptor& descriptor() const { return *holder_->type; }

  /// The message, or null if it is no `T`.
  template <Message T>
  [[nodiscard]] const T* as() const& {
    return view().as<T>();
  }
  template <Message T>
  [[nodiscard]] T* as() & {
    return edit().as<T>();
  }
  template <Message T>
  void as() && = delete;

  /// Messages of two types are never equal.
  bool operator==(const AnyMessage& other) const {
    return holder_->type == other.holder_->type && holder_->equal(address(), other.address());
  }

 private:
  friend struct detail::AnyAccess;

  [[nodiscard]] const void* address() const {
    return message_ != nullptr ? message_ : descriptor().access.default_instance();
  }
  [[nodiscard]] void* target() {
    if (message_ == nullptr) message_ = holder_->clone(address());
    return message_;
  }

  [[nodiscard]] MessageView view() const { return {descriptor(), address()}; }
  [[nodiscard]] MessageRef edit() { return {descriptor(), target()}; }

  const detail::Holder* holder_;
  void* message_;
};

namespace detail {

struct AnyAccess {
  static const Holder& holder(const AnyMessage& any) { return *any.holder_; }
  static const void* address(const AnyMessage& any) { return any.address(); }
  static void* target(AnyMessage& any) { return any.target(); }
  static MessageView view(const AnyMessage& any) { return any.view(); }
  static MessageRef edit(AnyMessage& any) { return any.edit(); }

  static Result<void> parse_into(Parse parse, std::string_view text, AnyMessage& any,
                                 const ParseOptions& options) {
    // The old content stays alive to the end, since `text` may be part of it.
    const AnyMessage old = std::move(any);
    Result<void> parsed = parse(text, old.descriptor(), target(any), options);
    if (!parsed) holder(any).clear(target(any));
    return parsed;
  }
};

}  // namespace detail

// Each call does what it does for the message inside.

inline MessageView reflect(const AnyMessage& any) { return detail::AnyAccess::view(any); }
inline MessageRef reflect(AnyMessage& any) { return detail::AnyAccess::edit(any); }
void reflect(AnyMessage&&) = delete;

inline void clear(AnyMessage& any) {
  detail::AnyAccess::holder(any).clear(detail::AnyAccess::target(any));
}

/// Fails, and changes nothing, if the two are of different types.
inline Result<void> merge(const AnyMessage& from, AnyMessage& into) {
  using Access = detail::AnyAccess;
  if (&from.descriptor() != &into.descriptor()) {
    std::string cause("cannot merge ");
    cause.append(from.descriptor().full_name).append(" into ").append(into.descriptor().full_name);
    return Error{.code = ErrorCode::wrong_type, .cause = cause};
  }
  Access::holder(into).merge(Access::address(from), Access::target(into));
  return {};
}

inline std::size_t encoded_size(const AnyMessage& any) {
  return detail::AnyAccess::holder(any).encoded_size(detail::AnyAccess::address(any));
}

inline Result<std::string> encode(const AnyMessage& any, const Limits& limits = {}) {
  return detail::AnyAccess::holder(any).encode(detail::AnyAccess::address(any), limits);
}

template <ByteRange Range = Bytes>
Result<void> decode_into(Range&& bytes, AnyMessage& any, const Limits& limits = {}) {
  return detail::AnyAccess::holder(any).decode_into(bytes, detail::AnyAccess::target(any), limits);
}

template <ByteRange Range = Bytes>
Result<void> merge_from(Range&& bytes, AnyMessage& any, const Limits& limits = {}) {
  return detail::AnyAccess::holder(any).merge_from(bytes, detail::AnyAccess::target(any), limits);
}

inline Result<std::string> to_json(const AnyMessage& any, const JsonWriteOptions& options = {}) {
  return detail::JsonWriter(options).write(any.descriptor(), detail::AnyAccess::address(any));
}

inline Result<void> from_json_into(std::string_view text, AnyMessage& any,
                                   const ParseOptions& options = {}) {
  return detail::AnyAccess::parse_into(&detail::JsonParser::parse, text, any, options);
}

inline std::string to_text(const AnyMessage& any, const TextWriteOptions& options = {}) {
  return detail::TextWriter(options).write(any.descriptor(), detail::AnyAccess::address(any));
}

inline Result<void> from_text_into(std::string_view text, AnyMessage& any,
                                   const ParseOptions& options = {}) {
  return detail::AnyAccess::parse_into(&detail::TextParser::parse, text, any, options);
}

template <class Traits>
detail::OutputStream<Traits>& operator<<(detail::OutputStream<Traits>& stream,
                                         const AnyMessage& any) {
  return stream << to_text(any, {.single_line = true});
}

}  // namespace tfmem::inline TFMEM_RELEASE

template <>
struct std::hash<tfmem::AnyMessage> {
  std::size_t operator()(const tfmem::AnyMessage& any) const {
    return tfmem::detail::AnyAccess::holder(any).hash(tfmem::detail::AnyAccess::address(any));
  }
};

#ifdef __cpp_lib_format
template <>
struct std::formatter<tfmem::AnyMessage, char> : tfmem::detail::TextFormatter {};
#endif
