#pragma once

#include <cstddef>
#include <tuple>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/aliasing.hpp"
#include "tfmem/detail/schema/new_value.hpp"
#include "tfmem/detail/wire/input.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A message that is being decoded into, or a part of one. The input may be one of its strings, so
/// this is all that a handler has of it: old content can be changed or moved only through `unlock`.
template <class Value>
class Guarded {
 public:
  TFMEM_INLINE explicit Guarded(Value& value) : value_(&value) {}

  TFMEM_INLINE const Value& operator*() const { return *value_; }
  TFMEM_INLINE const Value* operator->() const { return value_; }

  /// The value, to change; or null, and a failure, if the input lives in it.
  [[nodiscard]] TFMEM_INLINE Value* unlock(Input& input) const {
    if (!TFMEM_RARELY(any_bytes(*value_, Owns{input.begin()}))) return value_;
    input.fail(ErrorCode::aliased, input.begin());
    return nullptr;
  }

  /// For a field handler, which makes it a `Guarded` again with `at`.
  [[nodiscard]] TFMEM_INLINE void* place() const { return value_; }
  [[nodiscard]] TFMEM_INLINE static Guarded at(void* place) {
    return Guarded(*static_cast<Value*>(place));
  }

  // Of a message.

  template <class F>
  [[nodiscard]] TFMEM_INLINE auto member() const {
    return guard(value_->*F::member);
  }
  [[nodiscard]] TFMEM_INLINE auto unknown_fields() const { return guard(value_->unknown_fields); }

  // Of a member that has a field of the kind `K`.

  template <class K>
  [[nodiscard]] TFMEM_INLINE auto value() const {
    return guard(K::get(*value_));
  }

  template <class K>
  [[nodiscard]] TFMEM_INLINE bool make_present(Input& input) const {
    if (K::has(*value_)) return true;
    if (K::shape == Shape::oneof && unlock(input) == nullptr) return false;
    K::emplace(*value_);
    return true;
  }

  /// Gives a oneof a new value, once `drop` has emptied it. That call stands for the code that
  /// checks and destroys each alternative.
  template <class K>
  [[nodiscard]] TFMEM_INLINE bool select(bool (&drop)(Guarded, Input&), Input& input) const {
    if (value_->index() != 0 && !drop(*this, input)) return false;
    if (value_->index() != 0) TFMEM_UNREACHABLE();
    K::emplace(*value_);
    return true;
  }

  /// Makes the field, or its whole oneof, absent.
  [[nodiscard]] TFMEM_INLINE bool clear(Input& input) const {
    if (unlock(input) == nullptr) return false;
    detail::clear_member(*value_);
    return true;
  }

  // Of a list.

  [[nodiscard]] TFMEM_INLINE auto operator[](std::size_t index) const {
    return guard((*value_)[index]);
  }

  /// Requires spare capacity, so that no element moves.
  TFMEM_INLINE void append() const {
    // Saying so spares the compiler a second copy of the code that grows the list.
    if (value_->size() == value_->capacity()) TFMEM_UNREACHABLE();
    value_->emplace_back(NewValue<typename Value::value_type>());
  }

  /// Drops the elements after the first `kept`.
  [[nodiscard]] bool shorten(std::size_t kept, Input& input) const {
    for (; value_->size() > kept; value_->pop_back()) {
      if (!guard(value_->back()).unlock(input)) return false;
    }
    return true;
  }

  // Of a map.

  /// The value that `key` has, or a new one.
  [[nodiscard]] TFMEM_INLINE auto value_for(auto key) const {
    const auto place =
        value_->emplace_hint(value_->end(), std::piecewise_construct, std::tuple(key),
                             std::tuple<NewValue<typename Value::mapped_type>>());
    return guard(place->second);
  }

  /// Puts the address of each entry in `entries`, and gives their number. The caller guards the
  /// values.
  TFMEM_INLINE std::size_t list_entries(auto* entries) const {
    for (auto& entry : *value_) *entries++ = &entry;
    return value_->size();
  }

  /// The value that the key of `node` has, which is that of `node` unless the map had the key.
  [[nodiscard]] auto value_in(auto node) const {
    return guard(value_->insert(value_->end(), std::move(node))->second);
  }

  /// Puts `node` in the place of any entry that has its key.
  [[nodiscard]] bool replace(auto node, Input& input) const {
    if (const auto old = value_->find(node.key()); old != value_->end()) {
      if (!guard(old->second).unlock(input)) return false;
      static_cast<void>(value_->extract(old));
    }
    static_cast<void>(value_in(std::move(node)));
    return true;
  }

 private:
  template <class Part>
  TFMEM_INLINE static Guarded<Part> guard(Part& part) {
    return Guarded<Part>(part);
  }

  Value* value_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
