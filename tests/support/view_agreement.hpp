#pragma once

// A view against what `decode` makes of the same bytes.

#include <algorithm>
#include <cstddef>
#include <cstring>
#include <map>
#include <optional>
#include <ranges>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <variant>

#include "support/bytes.hpp"
#include "support/full_name.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/view.hpp"

namespace support {

/// Each `same` takes what a view gives, and the member that a decoded message has.
class ViewComparison {
 public:
  /// The first difference that was found, with the path to it.
  std::string fault;

  template <class T>
  bool same(const tfmem::View<T>& view, const T& message) {
    tfmem::for_each_field<T>([&]<class F>(F) {
      if (fault.empty() && !same_field<F>(view, message)) fail(F::name);
    });
    if (!fault.empty()) return false;
    if constexpr (requires { message.unknown_fields; }) {
      if (view.unknown_fields() != message.unknown_fields) return fail("unknown_fields()");
    }
    if (view.to_message() != message) return fail("to_message()");
    const std::string_view bytes = view.bytes();
    return tfmem::decode<T>(bytes, {.max_memory = tfmem::unlimited}) == message || fail("bytes()");
  }

 private:
  bool fail(std::string_view where) {
    fault.insert(0, std::string(".").append(where));
    return false;
  }

  template <class F>
  static constexpr auto name_of = [] {
    char text[F::name.size() + 1]{};
    std::copy(F::name.begin(), F::name.end(), text);
    return tfmem::FieldName(text);
  }();

  template <class F, class T>
  bool same_field(const tfmem::View<T>& view, const T& message) {
    const auto& member = message.*F::member;
    if constexpr (F::shape == tfmem::Shape::map) {
      return same_map(tfmem::get<F::member>(view), member);
    } else if constexpr (F::shape == tfmem::Shape::list) {
      return same_list(tfmem::get<F::member>(view), member);
    } else {
      if (has<name_of<F>>(view) != F::has(message)) return false;
      if constexpr (F::type != tfmem::FieldType::message) {
        if (!same(get<name_of<F>>(view), tfmem::get<name_of<F>>(message))) return false;
      } else if (F::has(message) && get<name_of<F>>(view).to_message() != F::get(message)) {
        return false;
      }
      // Each alternative gives the whole oneof, so only one of them goes into it.
      if constexpr (F::shape == tfmem::Shape::oneof) {
        if (!F::has(message)) return tfmem::get<F::member>(view).index() == member.index();
      }
      return same(tfmem::get<F::member>(view), member);
    }
  }

  /// By their bits, so that a NaN counts.
  template <class Number>
    requires std::is_scalar_v<Number>
  bool same(Number seen, Number held) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison)
    return std::memcmp(&seen, &held, sizeof seen) == 0;
  }

  template <class Text>
  bool same(std::string_view seen, const Text& held) {
    return seen == tfmem::Bytes(held).view();
  }

  static bool same(std::monostate, std::monostate) { return true; }

  template <class Seen, class Held>
  bool same(const std::optional<Seen>& seen, const Held& held) {
    return seen.has_value() == held.has_value() && (!seen || same(*seen, *held));
  }

  template <class T>
  bool same(const tfmem::View<T>& seen, const tfmem::Box<T>& held) {
    return same(seen, *held);
  }

  template <class... Seen, class... Held>
  bool same(const std::variant<Seen...>& seen, const std::variant<Held...>& held) {
    return seen.index() == held.index() &&
           same_alternative(seen, held, std::index_sequence_for<Held...>{});
  }

  template <class Seen, class Held, std::size_t... indexes>
  bool same_alternative(const Seen& seen, const Held& held, std::index_sequence<indexes...>) {
    return ((held.index() != indexes || same(std::get<indexes>(seen), std::get<indexes>(held))) &&
            ...);
  }

  template <std::ranges::forward_range Seen, class List>
  bool same_list(const Seen& seen, const List& held) {
    auto next = held.begin();
    for (const auto& element : seen) {
      if (next == held.end()) return false;
      if (!same(element, static_cast<const typename List::value_type&>(*next++))) return false;
    }
    return next == held.end() && seen.empty() == held.empty();
  }

  /// Only the last entry with a key counts.
  template <std::ranges::forward_range Seen, class Map>
  bool same_map(const Seen& seen, const Map& held) {
    std::map<typename Map::key_type, std::ranges::iterator_t<const Seen>> last;
    for (auto entry = seen.begin(); entry != seen.end(); ++entry)
      last.insert_or_assign(typename Map::key_type((*entry).first), entry);
    if (last.size() != held.size()) return false;
    auto next = held.begin();
    for (const auto& [key, entry] : last) {
      if (key != next->first || !same((*entry).second, next->second)) return false;
      ++next;
    }
    return true;
  }
};

/// How `view<T>` differs from `decode<T>` on any bytes; empty if it does not.
template <class T>
std::string view_fault(std::string_view input, tfmem::Limits limits = {}) {
  const ExactBuffer bytes(input);
  const tfmem::Result<tfmem::View<T>> view = tfmem::view<T>(bytes, limits);
  limits.max_memory = tfmem::unlimited;
  const tfmem::Result<T> message = tfmem::decode<T>(bytes, limits);
  ViewComparison comparison;
  if (outcome_of(view) != outcome_of(message) || code_of(view) != code_of(message)) {
    comparison.fault = ": view gives " + outcome_of(view) + ", and decode " + outcome_of(message);
  } else if (!view || comparison.same(*view, *message)) {
    return {};
  }
  return std::string(full_name<T>) + comparison.fault + " for " + to_hex(input.substr(0, 1000));
}

}  // namespace support
