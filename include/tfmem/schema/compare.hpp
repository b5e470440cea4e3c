#pragma once

// Equality and hashing. Floats go by their bits, and unknown fields by their bytes.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/schema/field.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

template <class T, class... Fields>
bool equal_messages(const T& left, const T& right, FieldList<Fields...>);

template <class Value>
bool equal_values(const Value& left, const Value& right) {
  if constexpr (Message<Value>) {
    return equal_messages(left, right, FieldsOf<Value>{});
  } else if constexpr (ByteRange<Value>) {
    return Bytes(left).view() == Bytes(right).view();
  } else {
    return bits_of(left) == bits_of(right);
  }
}

template <class F>
bool equal_fields(const typename F::Owner& left_message, const typename F::Owner& right_message) {
  using Value = typename F::Value;
  if constexpr (F::shape == Shape::optional || F::shape == Shape::oneof) {
    if (!F::has(left_message) || !F::has(right_message)) {
      return F::has(left_message) == F::has(right_message);
    }
  }
  const auto& left = F::get(left_message);
  const auto& right = F::get(right_message);
  if constexpr (!F::repeated) {
    return equal_values(left, right);
  } else if constexpr (std::is_integral_v<Value>) {
    return left == right;
  } else {
    if (left.size() != right.size()) return false;
    auto other = right.begin();
    for (const auto& element : left) {
      if constexpr (F::shape == Shape::map) {
        if (element.first != other->first) return false;
        if (!equal_values(element.second, other->second)) return false;
      } else {
        if (!equal_values(element, *other)) return false;
      }
      ++other;
    }
    return true;
  }
}

template <class T, class... Fields>
bool equal_messages([[maybe_unused]] const T& left, [[maybe_unused]] const T& right,
                    FieldList<Fields...>) {
  if constexpr (KeepsUnknownFields<T>) {
    if (left.unknown_fields != right.unknown_fields) return false;
  }
  return (equal_fields<Fields>(left, right) && ...);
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
    for_each_present_field(message, [this]<class F>(F, const auto& held) {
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

}  // namespace detail

/// `using tfmem::operator==;` brings this to the messages of another namespace.
template <Message T>
bool operator==(const T& left, const T& right) {
  return detail::equal_values(left, right);
}

}  // namespace tfmem::inline TFMEM_RELEASE

template <tfmem::Message T>
struct std::hash<T> {
  std::size_t operator()(const T& message) const {
    tfmem::detail::Hasher hasher;
    hasher.add(message);
    return hasher.hash();
  }
};
