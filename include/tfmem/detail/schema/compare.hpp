#pragma once

// Equality and hashing, field by field.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/schema/fields.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
bool equal_messages(const T& left, const T& right);

template <class Value>
bool equal_values(const Value& left, const Value& right) {
  if constexpr (Message<Value>) {
    return equal_messages(left, right);
  } else if constexpr (ByteRange<Value>) {
    return Bytes(left).view() == Bytes(right).view();
  } else {
    return bits_of(left) == bits_of(right);
  }
}

/// Compares two lists or two maps.
template <Shape shape, class Elements>
bool equal_elements(const Elements& left, const Elements& right) {
  if (left.size() != right.size()) return false;
  auto other = right.begin();
  for (const auto& element : left) {
    if constexpr (shape == Shape::map) {
      if (element.first != other->first) return false;
      if (!equal_values(element.second, other->second)) return false;
    } else {
      if (!equal_values(element, *other)) return false;
    }
    ++other;
  }
  return true;
}

template <class F>
bool equal_fields(const typename F::Owner& left_message, const typename F::Owner& right_message) {
  using Value = typename F::Value;
  if constexpr (has_presence<F>) {
    if (!F::has(left_message) || !F::has(right_message)) {
      return F::has(left_message) == F::has(right_message);
    }
  }
  const auto& left = F::get(left_message);
  const auto& right = F::get(right_message);
  if constexpr (!F::repeated) {
    return equal_values(left, right);
  } else if constexpr (std::is_integral_v<Value> && !F::borrowed) {
    return left == right;
  } else {
    return equal_elements<F::shape>(left, right);
  }
}

template <class T>
bool equal_messages([[maybe_unused]] const T& left, [[maybe_unused]] const T& right) {
  if constexpr (KeepsUnknownFields<T>) {
    if (left.unknown_fields != right.unknown_fields) return false;
  }
  return all_fields<T>([&]<class F>(F)
                           TFMEM_INLINE_LAMBDA { return equal_fields<F>(left, right); });
}

class Hasher {
 public:
  template <class Value>
  void add(const Value& value) {
    if constexpr (Message<Value>) {
      add_message(value);
    } else if constexpr (ByteRange<Value>) {
      mix(std::hash<std::string_view>{}(Bytes(value).view()));
    } else if constexpr (requires { value.first; }) {
      add(value.first);
      add(value.second);
    } else {
      mix(bits_of(value));
    }
  }

  [[nodiscard]] std::size_t hash() const { return static_cast<std::size_t>(state_); }

 private:
  template <class T>
  void add_message(const T& message) {
    each_present_field(message, [this]<class F>(F, const auto& held) {
      this->mix(F::number);
      if constexpr (F::repeated) {
        for (const typename F::Member::value_type& element : held) this->add(element);
      } else {
        this->add(held);
      }
    });
    if constexpr (KeepsUnknownFields<T>) {
      if (!message.unknown_fields.empty()) add(message.unknown_fields.bytes());
    }
    mix(0);
  }

  void mix(std::uint64_t word) {
    state_ = (state_ ^ word) * 0x9e37'79b9'7f4a'7c15 + 1;
    state_ ^= state_ >> 32;
  }

  std::uint64_t state_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
