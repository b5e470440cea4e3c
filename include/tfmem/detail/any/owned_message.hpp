#pragma once

// The inside of an `AnyMessage`.

#include <cstddef>
#include <functional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/binary.hpp"
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/schema/required.hpp"
#include "tfmem/detail/textual/parse.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What is compiled for each type that is held. Every pointer is to a message of that type.
struct MessageOperations {
  const MessageDescriptor* type;
  void* (*clone)(const void* message);
  void (*destroy)(void* message);
  void (*clear)(void* message);
  bool (*equal)(const void* left, const void* right);
  std::size_t (*hash)(const void* message);
  void (*merge)(const void* from, void* into);
  Result<void> (*check_complete)(const void* message, int max_depth);
  std::size_t (*encoded_size)(const void* message);
  Result<std::string> (*encode)(const void* message, const Limits& limits);
  Result<void> (*decode_into)(Bytes bytes, void* message, const Limits& limits);
  Result<void> (*merge_from)(Bytes bytes, void* message, const Limits& limits);
};

template <class T>
const T& held(const void* message) {
  return *static_cast<const T*>(message);
}

template <class T>
T& held(void* message) {
  return *static_cast<T*>(message);
}

template <class T>
inline constexpr MessageOperations message_operations_of{
    &descriptor_of<T>,
    [](const void* message) -> void* { return new T(held<T>(message)); },
    [](void* message) { delete &held<T>(message); },
    [](void* message) { tfmem::clear(held<T>(message)); },
    [](const void* left, const void* right) {
      return tfmem::operator==(held<T>(left), held<T>(right));
    },
    [](const void* message) { return std::hash<T>{}(held<T>(message)); },
    [](const void* from, void* into) { tfmem::merge(held<T>(from), held<T>(into)); },
    [](const void* message, int max_depth) {
      return detail::check_complete(held<T>(message), max_depth);
    },
    [](const void* message) { return tfmem::encoded_size(held<T>(message)); },
    [](const void* message, const Limits& limits) {
      return tfmem::encode(held<T>(message), limits);
    },
    [](Bytes bytes, void* message, const Limits& limits) {
      return tfmem::decode_into(bytes, held<T>(message), limits);
    },
    [](Bytes bytes, void* message, const Limits& limits) {
      return tfmem::merge_from(bytes, held<T>(message), limits);
    },
};

/// Owns a message. One that was moved from reads as blank, and makes a new one when it is changed.
class OwnedMessage {
 public:
  template <Message T>
  explicit OwnedMessage(T message)
      : operations_(&message_operations_of<T>), message_(new T(std::move(message))) {
    require_owning<T>();
  }

  OwnedMessage(const OwnedMessage& other)
      : operations_(other.operations_), message_(operations_->clone(other.get())) {}
  OwnedMessage(OwnedMessage&& other) noexcept
      : operations_(other.operations_), message_(std::exchange(other.message_, nullptr)) {}
  OwnedMessage& operator=(OwnedMessage other) noexcept {
    std::swap(operations_, other.operations_);
    std::swap(message_, other.message_);
    return *this;
  }
  ~OwnedMessage() {
    if (message_ != nullptr) operations_->destroy(message_);
  }

  const MessageOperations* operator->() const { return operations_; }

  [[nodiscard]] const void* get() const {
    return message_ != nullptr ? message_ : access_of(*operations_->type).default_instance();
  }
  [[nodiscard]] void* edit() {
    if (message_ == nullptr) message_ = operations_->clone(get());
    return message_;
  }

  Result<void> parse_into(Parse parse, std::string_view text, const ParseOptions& options) {
    // The old content stays alive to the end, since `text` may be part of it.
    const OwnedMessage old(operations_, std::exchange(message_, nullptr));
    Result<void> parsed = parse(text, *operations_->type, edit(), options);
    if (parsed) parsed = operations_->check_complete(get(), any_depth);
    if (!parsed) operations_->clear(edit());
    return parsed;
  }

 private:
  OwnedMessage(const MessageOperations* operations, void* message)
      : operations_(operations), message_(message) {}

  const MessageOperations* operations_;
  void* message_;
};

/// Opens an `AnyMessage` to the calls that take one.
struct AnyAccess {
  template <class MaybeConst>
  static auto& owned(MaybeConst& any) {
    return any.owned_;
  }
};

template <class MaybeConst>
auto& owned(MaybeConst& any) {
  return AnyAccess::owned(any);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
