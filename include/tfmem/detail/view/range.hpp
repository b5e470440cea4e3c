#pragma once

// A view's lists and maps.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/view/values.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class F>
struct ElementOfList {
  using Element = Viewed<typename F::Value>;
};
template <class F>
  requires(F::shape == Shape::map)
struct ElementOfList<F> {
  using Element = std::pair<Viewed<typename F::Key>, Viewed<typename F::Value>>;
};

/// Gives each element by value, so none dangles when the iterator moves or ends.
template <class F>
class ViewIterator {
 public:
  using value_type = typename ElementOfList<F>::Element;
  using reference = value_type;
  using pointer = void;
  using difference_type = std::ptrdiff_t;
  using iterator_category = std::input_iterator_tag;
  using iterator_concept = std::forward_iterator_tag;

  ViewIterator() = default;
  TFMEM_INLINE ~ViewIterator() = default;

  TFMEM_INLINE ViewIterator(const ViewSource& source, ViewSlot slot)
      : input_end_(source.input_end), pieces_(source.pieces) {
    if constexpr (F::closed_enum) {
      // The slot has counted only the values that have a name, so this searches the whole message.
      next_ = run_end_ = source.bytes.data();
      end_ = next_ + source.bytes.size();
      left_ = SIZE_MAX;
      ++*this;
    } else if (slot.at != nullptr) {
      end_ = end_of_piece(slot.at, source);
      left_ = static_cast<std::size_t>(slot.value & ~packed_bit) - 1;
      if (!open(slot.at, slot.value >= packed_bit)) ++*this;
    }
  }

  TFMEM_INLINE value_type operator*() const {
    if constexpr (F::shape == Shape::map) {
      const auto entry = ViewAccess::make<MapEntry<KindOf<F>>>({payload(), input_end_});
      return {value_or_default<Field<MapEntry<KindOf<F>>, 0>>(entry),
              value_or_default<Field<MapEntry<KindOf<F>>, 1>>(entry)};
    } else if constexpr (F::type == FieldType::message) {
      return ViewAccess::make<typename F::Value>({payload(), input_end_});
    } else if constexpr (is_string_like(F::type)) {
      return payload();
    } else {
      return from_wire<F::type, typename F::Value>(value_);
    }
  }

  /// Holds the element for the length of the expression.
  struct Arrow {
    value_type element;
    const value_type* operator->() const { return &element; }
  };
  Arrow operator->() const { return {**this}; }

  TFMEM_INLINE ViewIterator& operator++() {
    while (!step() || (next_ != nullptr && !is_kept())) {
    }
    return *this;
  }
  ViewIterator operator++(int) {
    ViewIterator before = *this;
    ++*this;
    return before;
  }

  TFMEM_INLINE bool operator==(const ViewIterator& other) const { return next_ == other.next_; }

 private:
  using CheckedReader = Reader<PortableBuild, CheckedInput>;

  [[nodiscard]] TFMEM_INLINE std::string_view payload() const {
    return {next_ - value_, static_cast<std::size_t>(value_)};
  }

  [[nodiscard]] TFMEM_INLINE bool is_kept() const {
    if constexpr (!F::closed_enum) {
      return true;
    } else if constexpr (F::shape == Shape::map) {
      return is_named((**this).second);
    } else {
      return is_named(**this);
    }
  }

  /// Moves to the next value or to the end. Gives false if it has only passed an empty packed run.
  TFMEM_INLINE bool step() {
    if (is_packable<F> && next_ != run_end_) return read_value(next_, run_end_);
    if (left_-- == 0) return finish();
    CheckedInput input(input_end_);
    CheckedReader reader{next_, end_, input};
    if (reader.accept<tag_for<F>>()) return open(reader.at, F::packed);
    const FoundField found =
        find_next(next_, end_, pieces_.get(), tag_for<F, false>, tag_for<F, is_packable<F>>);
    if (F::closed_enum && found.at == nullptr) return finish();
    end_ = found.end;
    return open(found.at, found.tag != tag_for<F, false>);
  }

  TFMEM_INLINE bool finish() {
    next_ = nullptr;
    return true;
  }

  /// Reads the first value of the occurrence whose tag ends at `at`, if it has one.
  TFMEM_INLINE bool open(const char* at, bool packed) {
    if (is_packable<F> && packed) {
      CheckedInput input(input_end_);
      std::string_view run;
      static_cast<void>(CheckedReader{at, end_, input}.payload(run));
      next_ = run_end_ = run.data() + run.size();
      return !run.empty() && read_value(run.data(), run_end_);
    }
    read_value(at, end_);
    run_end_ = next_;
    return true;
  }

  TFMEM_INLINE bool read_value(const char* at, const char* end) {
    CheckedInput input(input_end_);
    CheckedReader reader{at, end, input};
    if constexpr (is_packable<F>) {
      static_cast<void>(read_number<F>(reader, value_));
    } else {
      std::string_view body;
      static_cast<void>(reader.payload(body));
      value_ = body.size();
    }
    next_ = reader.at;
    return true;
  }

  /// Where the current value ends; null at the end of the list.
  const char* next_ = nullptr;
  /// Its bits, or the size of its payload.
  std::uint64_t value_ = 0;
  const char* run_end_ = nullptr;
  /// Of the current piece of the message.
  const char* end_ = nullptr;
  /// Occurrences after the current one.
  std::size_t left_ = 0;
  const char* input_end_ = nullptr;
  SharedPieces pieces_;
};

/// A forward range. It and its iterators need only the input, and not the view that they came from.
template <class F>
class ViewRange {
  static constexpr bool is_counted = !is_packable<F> && !F::closed_enum;

 public:
  using value_type = typename ViewIterator<F>::value_type;
  using const_iterator = ViewIterator<F>;

  ViewRange() = default;
  TFMEM_INLINE ~ViewRange() = default;
  TFMEM_INLINE explicit ViewRange(const View<typename F::Owner>& view)
      : source_(ViewAccess::source(view)), slot_(slot_of<F>(ViewAccess::slots(view))) {}

  [[nodiscard]] TFMEM_INLINE ViewIterator<F> begin() const { return {source_, slot_}; }
  [[nodiscard]] TFMEM_INLINE ViewIterator<F> end() const { return {}; }
  [[nodiscard]] TFMEM_INLINE bool empty() const {
    if constexpr (is_counted) {
      return size() == 0;
    } else {
      return begin() == end();
    }
  }

  /// Requires `!empty()`.
  [[nodiscard]] value_type front() const { return *begin(); }

  /// The value that a map has for `key`, which is that of its last such entry. It reads them all.
  template <class Key>
    requires(F::shape == Shape::map)
  [[nodiscard]] std::optional<Viewed<typename F::Value>> find(const Key& key) const {
    std::optional<Viewed<typename F::Value>> found;
    for (const auto& entry : *this) {
      if (entry.first == Viewed<typename F::Key>(key)) found = entry.second;
    }
    return found;
  }

  /// Numbers may be packed, and so have no count; use `std::ranges::distance`.
  [[nodiscard]] std::size_t size() const
    requires is_counted
  {
    return static_cast<std::size_t>(slot_.value);
  }

 private:
  ViewSource source_;
  ViewSlot slot_;
};

/// Whether the field would be written.
template <class F>
TFMEM_INLINE bool is_present(const View<typename F::Owner>& view) {
  if constexpr (F::repeated) {
    return !ViewRange<F>(view).empty();
  } else if constexpr (has_presence<F>) {
    return is_set<F>(ViewAccess::slots(view));
  } else if constexpr (is_numeric(F::type)) {
    return bits_of(singular_value<F>(view)) != 0;
  } else {
    return !singular_value<F>(view).empty();
  }
}

/// What `get` gives for the member that holds `F`.
template <class F>
TFMEM_INLINE auto member_value(const View<typename F::Owner>& view) {
  if constexpr (F::repeated) {
    return ViewRange<F>(view);
  } else if constexpr (F::shape == Shape::oneof) {
    return oneof_value<F>(view);
  } else if constexpr (F::shape == Shape::optional) {
    using Optional = std::optional<Viewed<typename F::Value>>;
    return is_set<F>(ViewAccess::slots(view)) ? Optional(std::in_place, singular_value<F>(view))
                                              : Optional();
  } else {
    return singular_value<F>(view);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail

template <class F>
inline constexpr bool std::ranges::enable_borrowed_range<tfmem::detail::ViewRange<F>> = true;
template <class F>
inline constexpr bool std::ranges::enable_view<tfmem::detail::ViewRange<F>> = true;
