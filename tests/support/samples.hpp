#pragma once

// Random and boundary messages of any type, made from its field list.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <string>
#include <type_traits>
#include <vector>

#include "support/random.hpp"
#include "tfmem/schema.hpp"

namespace support {

struct SampleOptions {
  /// Adds what only the binary format keeps: unknown fields, and NaNs with a sign or payload.
  bool binary_only = false;
  /// Levels of submessages.
  int depth = 6;
};

/// Adds a few fields of every wire type, with numbers that no message of the tests declares.
void add_unknown_fields(tfmem::UnknownFields& fields, Random& random);

/// The bits of numbers at the edges of each varint length, integer type and float type.
const std::vector<std::uint64_t>& boundary_bits();
/// Strings at the edges of each way to copy them or write their length, with and without non-ASCII.
const std::vector<std::string>& boundary_strings();

/// The number, bool or enum that has these low bits.
template <class Value>
Value from_bits(std::uint64_t bits, const SampleOptions& options) {
  if constexpr (std::is_floating_point_v<Value>) {
    using Word = std::conditional_t<sizeof(Value) == 4, std::uint32_t, std::uint64_t>;
    const auto value = std::bit_cast<Value>(static_cast<Word>(bits));
    const bool is_nan = value != value;
    return is_nan && !options.binary_only ? std::numeric_limits<Value>::quiet_NaN() : value;
  } else if constexpr (std::is_same_v<Value, bool>) {
    return bits % 2 != 0;
  } else if constexpr (std::is_enum_v<Value>) {
    return static_cast<Value>(static_cast<std::int32_t>(bits));
  } else {
    return static_cast<Value>(bits);
  }
}

template <class Value>
Value from_string(const std::string& text) {
  const auto* const first = reinterpret_cast<const typename Value::value_type*>(text.data());
  return Value(first, first + text.size());
}

/// Sets a field, or adds to it, with what `make(tfmem::Type<Value>{}, type)` gives.
template <class F, class Make>
void add_value(typename F::Owner& message, Make make) {
  auto& held = F::ensure(message);
  if constexpr (F::shape == tfmem::Shape::map) {
    auto& value = held[make(tfmem::Type<typename F::Key>{}, F::key_type)];
    value = make(tfmem::Type<typename F::Value>{}, F::type);
  } else if constexpr (F::shape == tfmem::Shape::list) {
    held.push_back(make(tfmem::Type<typename F::Value>{}, F::type));
  } else {
    held = make(tfmem::Type<typename F::Value>{}, F::type);
  }
}

template <class T>
T random_message(Random& random, SampleOptions options = {});

struct RandomValue {
  Random& random;
  SampleOptions options;

  template <class Value>
  Value operator()(tfmem::Type<Value>, [[maybe_unused]] tfmem::FieldType type) const {
    if constexpr (tfmem::Message<Value>) {
      return random_message<Value>(random, {options.binary_only, options.depth - 1});
    } else if constexpr (std::is_class_v<Value>) {
      return from_string<Value>(type == tfmem::FieldType::bytes ? random.bytes() : random.text());
    } else if constexpr (std::is_floating_point_v<Value>) {
      return from_bits<Value>(random.word(), options);
    } else {
      return from_bits<Value>(random.one_in(8) ? random.below(4) : random.number(), options);
    }
  }
};

template <class T>
T random_message(Random& random, SampleOptions options) {
  T message{};
  tfmem::for_each_field<T>([&]<class F>(F) {
    constexpr bool is_message = F::type == tfmem::FieldType::message;
    // A message that can hold itself must do so rarely, or it would grow without bound.
    if (std::is_same_v<typename F::Value, T> ? !random.one_in(4) : random.one_in(3)) return;
    if (is_message && options.depth <= 0) return;
    std::size_t count = 1;
    if (F::repeated) count += random.below(F::packed && random.one_in(8) ? 60 : 3);
    for (; count != 0; --count) add_value<F>(message, RandomValue{random, options});
  });
  if constexpr (requires { message.unknown_fields; }) {
    if (options.binary_only && random.one_in(6)) add_unknown_fields(message.unknown_fields, random);
  }
  return message;
}

struct BoundaryValue {
  std::size_t index;
  SampleOptions options;

  template <class Value>
  Value operator()(tfmem::Type<Value>, tfmem::FieldType) const {
    if constexpr (tfmem::Message<Value>) {
      return Value{};
    } else if constexpr (std::is_class_v<Value>) {
      return from_string<Value>(boundary_strings()[index % boundary_strings().size()]);
    } else {
      return from_bits<Value>(boundary_bits()[index], options);
    }
  }
};

/// The empty message, each field alone, and each boundary value in every field at once. A oneof's
/// alternatives each get every value too.
template <class T>
std::vector<T> boundary_messages(SampleOptions options = {}) {
  const std::size_t count = boundary_bits().size();
  std::vector<T> messages(1 + count);
  tfmem::for_each_field<T>([&]<class F>(F) {
    add_value<F>(messages.emplace_back(), BoundaryValue{1, options});
    for (std::size_t index = 0; index < count; ++index) {
      T& message = F::shape == tfmem::Shape::oneof ? messages.emplace_back() : messages[1 + index];
      add_value<F>(message, BoundaryValue{index, options});
    }
  });
  return messages;
}

}  // namespace support
