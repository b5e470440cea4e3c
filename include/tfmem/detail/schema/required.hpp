#pragma once

// Looking for a required field that is missing. Every format does this on a whole message, after
// it is read or before it is written, since later input can complete a submessage or replace it.

#include <cstddef>
#include <cstdint>
#include <utility>

#include "tfmem/core/codec.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/core/error_path.hpp"
#include "tfmem/detail/schema/traits.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct IsRequired {
  template <class F>
  static constexpr bool accepts = F::required;
};

/// Whether a `T` has a required field at any depth. If not, no walk is compiled for it.
template <class T>
inline constexpr bool can_be_incomplete = any_field_below<IsRequired, T>;

/// Accepts a field that is required, or that has such a field at most `levels` below it.
template <int levels>
struct IsNearRequired {
  template <class F>
  static constexpr bool accepts = [] {
    if constexpr (F::required || levels == 0 || F::type != FieldType::message) {
      return F::required;
    } else {
      return any_field<IsNearRequired<levels - 1>>(FieldsOf<typename F::Value>{});
    }
  }();
};

/// Whether the values of `F` are messages that can be incomplete.
template <class F>
constexpr bool leads_to_required() {
  if constexpr (F::type != FieldType::message) {
    return false;
  } else if constexpr (any_field<IsNearRequired<7>>(FieldsOf<typename F::Value>{})) {
    // This spares the compiler a whole search from each of many types that contain one another.
    return true;
  } else {
    return can_be_incomplete<typename F::Value>;
  }
}

/// How a `RequiredWalk` reaches the fields of a struct.
struct StructFields {
  template <class F>
  static bool has(const typename F::Owner& message) {
    return F::has(message);
  }

  /// The submessage, or the list of them.
  template <class F>
  static const auto& get(const typename F::Owner& message) {
    return F::get(message);
  }

  /// Calls `use(key, value)` for the entries of a map, while it returns true.
  template <class F, class Use>
  static bool all_entries(const typename F::Owner& message, Use use) {
    for (const auto& entry : F::get(message)) {
      if (!use(entry.first, entry.second)) return false;
    }
    return true;
  }
};

/// Finds the first missing field: depth first, in the order of numbers, indexes and keys.
template <class Fields>
class RequiredWalk {
 public:
  RequiredWalk(Fields fields, int max_depth) : fields_(fields), max_depth_(max_depth) {}

  /// `message` is a `T`, or whatever `Fields` reads as one.
  template <class T, class Source>
  Result<void> check(const Source& message) && {
    check_message<T>(message, max_depth_);
    return std::move(outcome_);
  }

 private:
  /// `levels` is how much deeper the walk may go.
  template <class T, class Source>
  bool check_message(const Source& message, std::int64_t levels) {
    return all_fields<T>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
      if constexpr (F::required || leads_to_required<F>()) {
        if (this->check_field<F>(message, levels)) return true;
        detail::prepend_field(outcome_.error(), F::name);
        return false;
      } else {
        return true;
      }
    });
  }

  template <class F, class Source>
  bool check_field(const Source& message, [[maybe_unused]] std::int64_t levels) {
    if (!Fields::template has<F>(message)) return !F::required || fail_as_missing();
    if constexpr (leads_to_required<F>()) {
      // A map's entry is a level of its own.
      const std::int64_t left = levels - (F::shape == Shape::map ? 2 : 1);
      return left >= 0 ? check_values<F>(message, left) : fail_as_too_deep();
    } else {
      return true;
    }
  }

  template <class F, class Source>
  bool check_values(const Source& message, std::int64_t levels) {
    using Value = typename F::Value;
    if constexpr (F::shape == Shape::map) {
      return fields_.template all_entries<F>(message, [&](const auto& key, const auto& value) {
        if (this->check_message<Value>(value, levels)) return true;
        detail::prepend_key(outcome_.error(), key);
        return false;
      });
    } else if constexpr (F::shape == Shape::list) {
      std::size_t index = 0;
      for (const auto& element : Fields::template get<F>(message)) {
        if (!check_message<Value>(element, levels)) {
          detail::prepend_index(outcome_.error(), index);
          return false;
        }
        ++index;
      }
      return true;
    } else {
      return check_message<Value>(Fields::template get<F>(message), levels);
    }
  }

  TFMEM_COLD bool fail_as_missing() {
    outcome_ = Error{.code = ErrorCode::missing_required};
    return false;
  }

  TFMEM_COLD bool fail_as_too_deep() {
    outcome_ = depth_limit_error(max_depth_);
    return false;
  }

  Fields fields_;
  int max_depth_;
  Result<void> outcome_;
};

/// The `max_depth` for a message that has just been read, and so is within the caller's.
inline constexpr int any_depth = INT32_MAX;

template <class T>
TFMEM_INLINE Result<void> check_complete([[maybe_unused]] const T& message,
                                         [[maybe_unused]] int max_depth) {
  if constexpr (can_be_incomplete<T>) {
    return RequiredWalk<StructFields>({}, max_depth).check<T>(message);
  } else {
    return {};
  }
}

/// Makes the `outcome` of reading `message` a failure if the message is incomplete.
template <class T>
TFMEM_INLINE void refuse_incomplete([[maybe_unused]] const T& message,
                                    [[maybe_unused]] Result<void>& outcome) {
  if constexpr (can_be_incomplete<T>) {
    if (outcome) outcome = detail::check_complete(message, any_depth);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

/// The verdict alone, for a message that has just been read.
template <class T>
bool Codec<T>::is_complete(const T& message) {
  return detail::check_complete(message, detail::any_depth).has_value();
}

template <class T>
Result<void> Codec<T>::check_complete(const T& message, const Limits& limits) {
  return detail::check_complete(message, limits.max_depth);
}

}  // namespace tfmem::inline TFMEM_RELEASE
