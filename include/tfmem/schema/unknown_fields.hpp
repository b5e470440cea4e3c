#pragma once

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/schema/unknown_store.hpp"
#include "tfmem/schema/unknown_field.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// The fields of a message that its field list does not name, in the order they arrived. They are
/// kept as libprotobuf writes them: tags, varints and lengths in their shortest form.
///
/// One pointer wide, since nearly every message has none.
class UnknownFields {
 public:
  using value_type = UnknownField;
  using const_iterator = UnknownFieldIterator;

  [[nodiscard]] bool empty() const noexcept { return store_.empty(); }
  [[nodiscard]] UnknownFieldIterator begin() const { return UnknownFieldIterator(bytes()); }
  [[nodiscard]] static UnknownFieldIterator end() { return {}; }

  /// All the fields, encoded.
  [[nodiscard]] std::string_view bytes() const noexcept TFMEM_LIFETIME_BOUND {
    return store_.bytes();
  }

  // Each `add` fails, and changes nothing, for a number or a length that protobuf does not allow.
  // Encoding refuses an `add_bytes` under the number of a declared string, list or submessage,
  // since a decoder would take it for that field.

  Result<void> add_varint(std::uint32_t number, std::uint64_t value) {
    return add(number, WireType::varint, value, {});
  }
  Result<void> add_fixed32(std::uint32_t number, std::uint32_t value) {
    return add(number, WireType::fixed32, value, {});
  }
  Result<void> add_fixed64(std::uint32_t number, std::uint64_t value) {
    return add(number, WireType::fixed64, value, {});
  }
  Result<void> add_bytes(std::uint32_t number, Bytes payload) {
    if (payload.size() > detail::max_field_length) return Error{.code = ErrorCode::bad_length};
    return add(number, WireType::length_delimited, 0, payload.view());
  }
  Result<void> add_group(std::uint32_t number, const UnknownFields& content) {
    if (!detail::is_field_number(number)) return Error{.code = ErrorCode::bad_tag};
    store_.push_group(number, content.store_);
    return {};
  }

  void append(const UnknownFields& other) { store_.append(other.store_); }

  /// Removes every field that has this number, and returns how many there were.
  std::size_t erase(std::uint32_t number) { return store_.erase(number); }

  /// Keeps the capacity.
  void clear() noexcept { store_.clear(); }

  friend bool operator==(const UnknownFields& left, const UnknownFields& right) noexcept {
    return left.bytes() == right.bytes();
  }

 private:
  friend class detail::UnknownBytes;

  Result<void> add(std::uint32_t number, WireType type, std::uint64_t value,
                   std::string_view payload) {
    if (!detail::is_field_number(number)) return Error{.code = ErrorCode::bad_tag};
    store_.push({detail::make_tag(number, type), value, payload});
    return {};
  }

  detail::UnknownStore store_;
};

/// `UnknownFields` that own nothing. Decoding puts them in its `Arena`, and a copy has the same
/// ones.
class BorrowedUnknownFields {
 public:
  using value_type = UnknownField;
  using const_iterator = UnknownFieldIterator;

  [[nodiscard]] bool empty() const noexcept { return store_.empty(); }
  [[nodiscard]] UnknownFieldIterator begin() const { return UnknownFieldIterator(bytes()); }
  [[nodiscard]] static UnknownFieldIterator end() { return {}; }

  /// All the fields, encoded.
  [[nodiscard]] std::string_view bytes() const noexcept { return store_.bytes(); }

  void clear() noexcept { store_ = {}; }

  friend bool operator==(BorrowedUnknownFields left, BorrowedUnknownFields right) noexcept {
    return left.bytes() == right.bytes();
  }

 private:
  friend class detail::UnknownBytes;

  detail::UnknownBytes store_;
};

}  // namespace tfmem::inline TFMEM_RELEASE
