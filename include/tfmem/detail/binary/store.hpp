#pragma once

// The handler that decodes into a message.
//
// Old content is overwritten in place, so that strings and lists keep their capacity, and what the
// input did not replace is dropped at the end.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/binary/read_packed.hpp"
#include "tfmem/detail/binary/read_values.hpp"
#include "tfmem/detail/binary/scan.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/aliasing.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/detail/simd/kernel.hpp"
#include "tfmem/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class T>
struct Store;

/// The job that makes a `T` the one that is encoded.
template <class T>
using Replace = Scan<Store<T>, FieldsOf<T>>;

/// Merges the message encoded from `at` to `end` into `message`.
template <class T>
bool merge_encoded(T& message, const char* at, const char* end, Input& input);

template <class T>
struct Store : Passing<T> {
  using Passing<T>::tally;
  T& message;

  TFMEM_INLINE explicit Store(T& target) : message(target) {}

  template <class F, bool packed, class R>
  TFMEM_INLINE bool read(R& reader) {
    if constexpr (packed) {
      std::string_view run;
      if (!reader.payload(run)) return false;
      std::size_t& filled = tally.template of<F>();
      filled = run_best<ReadPacked<F>>(&F::get(message), filled, run, &reader.input);
      return filled != ReadPacked<F>::failed;
    } else {
      if (heap_cost<F>() != 0 && !reader.input.charge(heap_cost<F>(), reader.at)) return false;
      if constexpr (F::shape == Shape::map) {
        return read_entry<F>(reader);
      } else if constexpr (F::shape == Shape::list) {
        return read_element<F>(reader);
      } else if constexpr (F::shape == Shape::plain) {
        return read_value<F>(reader, F::get(message));
      } else {
        return read_optional<F>(reader);
      }
    }
  }

  template <class F>
  TFMEM_INLINE bool absent([[maybe_unused]] Input& input) {
    if constexpr (F::shape == Shape::plain) {
      if (!F::has(message)) return true;
      if (!may_change(F::get(message), input)) return false;
      F::clear(message);
    }
    return true;
  }

  template <class F>
  TFMEM_INLINE void number(bool, std::uint64_t bits) {
    F::get(message) = from_wire<F::type, typename F::Value>(bits);
  }

  bool unknown(std::uint32_t tag, const char* start, Reader<>& reader) {
    if constexpr (KeepsUnknownFields<T>) {
      return reader.resume(UnknownFieldsAccess::read(message.unknown_fields, tag, start, reader.at,
                                                     reader.end, reader.input)) &&
             reader.input.charge(static_cast<std::size_t>(reader.at - start), start);
    } else {
      return Passing<T>::unknown(tag, start, reader);
    }
  }

  /// Readies the old content for being overwritten.
  TFMEM_INLINE bool begin(Input& input) {
    if constexpr (KeepsUnknownFields<T>) {
      if (!message.unknown_fields.empty()) [[unlikely]] {
        if (!may_change(message.unknown_fields, input)) return false;
        message.unknown_fields.clear();
      }
    }
    return drop_maps(input, FieldsOf<T>{});
  }

  /// Drops the old content that the input did not overwrite.
  TFMEM_INLINE bool end(Input& input) { return drop_unread(input, FieldsOf<T>{}); }

 private:
  /// Asked before any old content changes or moves, since the input may be one of its strings.
  template <class Value>
  TFMEM_INLINE static bool may_change(const Value& value, Input& input) {
    return !any_bytes(value, Owns{input.begin()}) || input.fail(ErrorCode::aliased, input.begin());
  }

  template <class... Fields>
  TFMEM_INLINE bool drop_maps([[maybe_unused]] Input& input, FieldList<Fields...>) {
    return (drop_if_map<Fields>(input) && ...);
  }

  template <class... Fields>
  TFMEM_INLINE bool drop_unread([[maybe_unused]] Input& input, FieldList<Fields...>) {
    return (drop_if_unread<Fields>(input) && ...);
  }

  template <class F>
  TFMEM_INLINE bool drop_if_map([[maybe_unused]] Input& input) {
    if constexpr (F::shape == Shape::map) {
      return !F::has(message) || drop<F>(message, 0, input);
    } else {
      return true;
    }
  }

  template <class F>
  TFMEM_INLINE bool drop_if_unread([[maybe_unused]] Input& input) {
    if constexpr (F::shape == Shape::list) {
      const std::size_t count = tally.template of<F>();
      if constexpr (is_numeric(F::type)) {
        keep_first(F::get(message), count);
        return true;
      } else {
        return count == F::get(message).size() || drop<F>(message, count, input);
      }
    } else if constexpr (F::shape == Shape::optional || F::shape == Shape::oneof) {
      return tally.template of<F>() != 0 || !F::has(message) || drop<F>(message, 0, input);
    } else {
      return true;
    }
  }

  /// Drops a present field, or a list's elements after the first `kept`.
  template <class F>
  TFMEM_NOINLINE static bool drop(T& owner, [[maybe_unused]] std::size_t kept, Input& input) {
    auto& held = F::get(owner);
    if constexpr (F::shape == Shape::list) {
      for (; held.size() > kept; held.pop_back()) {
        if (!may_change(held.back(), input)) return false;
      }
    } else {
      if (!may_change(held, input)) return false;
      F::clear(owner);
    }
    return true;
  }

  template <class F, class R, class Value>
  TFMEM_INLINE static bool read_value(R& reader, Value&& value) {
    if constexpr (is_numeric(F::type)) {
      std::uint64_t bits = 0;
      if (!read_number<F::type>(reader, bits)) return false;
      value = from_wire<F::type, typename F::Value>(bits);
      return true;
    } else if constexpr (is_string_like(F::type)) {
      return may_change(value, reader.input) && read_string<F::type>(reader, value);
    } else {
      return descend<Replace<typename F::Value>, is_small<typename F::Value>>(reader, &value);
    }
  }

  template <class F, class R>
  TFMEM_INLINE bool read_optional(R& reader) {
    if constexpr (F::shape == Shape::oneof) {
      if (!F::has(message) && !may_leave_oneof<F>(reader.input)) return false;
    }
    if constexpr (F::type == FieldType::message) {
      if (tally.template of<F>() != 0 && F::has(message)) [[unlikely]] {
        std::string_view body;
        return reader.enter(body) &&
               reader.leave(merge_encoded(F::get(message), body.data(), body.data() + body.size(),
                                          reader.input));
      }
    }
    return read_value<F>(reader, F::ensure(message));
  }

  template <class F>
  bool may_leave_oneof(Input& input) {
    bool allowed = true;
    for_each_field<T>([&]<class Other>(Other) {
      if constexpr (Other::shape == Shape::oneof && Other::oneof == F::oneof) {
        allowed = allowed && (!Other::has(message) || may_change(Other::get(message), input));
      }
    });
    return allowed;
  }

  template <class F, class R>
  TFMEM_INLINE bool read_element(R& reader) {
    auto& list = F::get(message);
    const std::size_t index = tally.template of<F>();
    if (list.begin() + static_cast<std::ptrdiff_t>(index) == list.end()) {
      if (list.size() == list.capacity() && !grow<F>(list, reader.at, reader.end, reader.input)) {
        return false;
      }
      list.emplace_back(Fresh<typename F::Value>());
    }
    return read_value<F>(reader, list[index]);
  }

  /// Reserves once for the whole run of elements that starts at `at`. One of them has been charged.
  template <class F>
  TFMEM_NOINLINE static bool grow(typename F::Member& list, const char* at, const char* end,
                                  Input& input) {
    std::size_t count = 1;
    if constexpr (!is_numeric(F::type)) count = count_run<tag_for<F>>(at, end, input);
    const std::size_t affordable = input.memory_left() / heap_cost<F>() + 1;
    if (count > affordable) return input.fail(ErrorCode::memory_limit, at);
    if (!input.reserve(std::uint64_t{count} * heap_cost<F>(), at)) return false;
    if (!may_change(list, input)) return false;
    const std::size_t doubling = list.size() < affordable ? list.size() : affordable;
    list.reserve(list.size() + (count > doubling ? count : doubling));
    return true;
  }

  template <class F, class R>
  TFMEM_INLINE bool read_entry(R& reader) {
    std::string_view body;
    return reader.enter(body) && reader.leave(add_entry<F>(F::get(message), body, reader.input));
  }

  template <class F>
  TFMEM_NOINLINE static bool add_entry(typename F::Member& map, std::string_view body,
                                       Input& input) {
    MapEntry<F> entry;
    if (!merge_encoded(entry, body.data(), body.data() + body.size(), input)) return false;
    insert_entry(map, entry);
    return true;
  }
};

/// `Store`, with the old content counted as already read.
template <class T>
struct Extend : Store<T> {
  TFMEM_INLINE explicit Extend(T& target) : Store<T>(target) {}

  TFMEM_INLINE bool begin(Input&) {
    for_each_field<T>([this]<class F>(F) {
      if constexpr (F::repeated) {
        this->tally.template of<F>() = F::get(this->message).size();
      } else if constexpr (is_tallied<F>) {
        this->tally.template of<F>() = F::has(this->message) ? 1 : 0;
      }
    });
    return true;
  }

  template <class F>
  TFMEM_INLINE void number(bool present, std::uint64_t bits) {
    if (present) Store<T>::template number<F>(present, bits);
  }

  using Passing<T>::absent;
  using Passing<T>::end;
};

/// The job that merges what is encoded into a `T`.
template <class T>
using Merge = Scan<Extend<T>, FieldsOf<T>>;

template <class T>
bool merge_encoded(T& message, const char* at, const char* end, Input& input) {
  Extend<T> extend(message);
  return extend.begin(input) && scan_any_order<Store<T>>(extend, at, end, input, FieldsOf<T>{});
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
