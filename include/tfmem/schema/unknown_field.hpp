#pragma once

// Reading the fields that an `UnknownFields` holds.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/core/wire_type.hpp"
#include "tfmem/detail/wire/raw_field.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {
class UnknownBytes;
}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

class UnknownFieldRange;

/// A view of one unknown field, good until its `UnknownFields` changes.
struct UnknownField {
  std::uint32_t number = 0;
  /// Never `end_group`.
  WireType type = WireType::varint;
  /// The value of a varint, fixed32 or fixed64.
  std::uint64_t value = 0;
  /// The payload of a length-delimited field, or the encoded content of a group.
  std::string_view bytes{};

  /// The fields of a group; none for any other type.
  [[nodiscard]] UnknownFieldRange group() const;
};

class UnknownFieldIterator {
 public:
  using value_type = UnknownField;
  using difference_type = std::ptrdiff_t;
  using reference = const UnknownField&;
  using pointer = const UnknownField*;
  using iterator_category = std::input_iterator_tag;

  UnknownFieldIterator() = default;

  const UnknownField& operator*() const { return field_; }
  const UnknownField* operator->() const { return &field_; }

  UnknownFieldIterator& operator++() {
    rest_.remove_prefix(size_);
    if (!rest_.empty()) read();
    return *this;
  }
  UnknownFieldIterator operator++(int) {
    const UnknownFieldIterator before = *this;
    ++*this;
    return before;
  }

  bool operator==(const UnknownFieldIterator& other) const {
    return rest_.size() == other.rest_.size();
  }

 private:
  friend class UnknownFields;
  friend class BorrowedUnknownFields;
  friend class UnknownFieldRange;

  explicit UnknownFieldIterator(std::string_view encoded) : rest_(encoded) { ++*this; }

  void read() {
    const detail::Token token = detail::first_field_of(rest_, size_);
    field_ = {detail::number_of(token.tag), detail::wire_type_of(token.tag), token.value,
              token.payload};
  }

  std::string_view rest_;
  std::size_t size_ = 0;
  UnknownField field_;
};

/// The fields of an unknown group.
class UnknownFieldRange {
 public:
  [[nodiscard]] UnknownFieldIterator begin() const { return UnknownFieldIterator(encoded_); }
  [[nodiscard]] static UnknownFieldIterator end() { return {}; }

 private:
  friend struct UnknownField;
  friend class detail::UnknownBytes;

  explicit UnknownFieldRange(std::string_view encoded) : encoded_(encoded) {}

  std::string_view encoded_;
};

inline UnknownFieldRange UnknownField::group() const {
  return UnknownFieldRange(type == WireType::start_group ? bytes : std::string_view());
}

}  // namespace tfmem::inline TFMEM_RELEASE
