#pragma once

#include <cstddef>
#include <span>
#include <stdexcept>
#include <utility>

#include "tfmem/core/result.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {
struct MapEntries;
}  // namespace tfmem::inline TFMEM_RELEASE::detail

namespace tfmem::inline TFMEM_RELEASE {

/// A map that owns nothing: an array of entries in rising order of their keys, in an `Arena` or of
/// your own. A copy has the same entries. Values may be changed, but keys may not.
template <class Key, class Value>
class BorrowedMap {
 public:
  using key_type = Key;
  using mapped_type = Value;
  using value_type = std::pair<Key, Value>;
  using iterator = value_type*;
  using const_iterator = const value_type*;

  constexpr BorrowedMap() noexcept = default;

  /// The map of `entries`, which it points to. Fails unless each key is above the one before it.
  static Result<BorrowedMap> over(std::span<value_type> entries) {
    for (std::size_t i = 1; i < entries.size(); ++i) {
      if (entries[i - 1].first < entries[i].first) continue;
      return Error{.code = ErrorCode::bad_value, .cause = "a map's keys must be in rising order"};
    }
    return BorrowedMap(entries.data(), entries.size());
  }

  [[nodiscard]] std::size_t size() const noexcept { return size_; }
  [[nodiscard]] bool empty() const noexcept { return size_ == 0; }

  [[nodiscard]] iterator begin() noexcept { return entries_; }
  [[nodiscard]] iterator end() noexcept { return entries_ + size_; }
  [[nodiscard]] const_iterator begin() const noexcept { return entries_; }
  [[nodiscard]] const_iterator end() const noexcept { return entries_ + size_; }

  /// The entry with this key, or `end()`. Takes logarithmic time.
  [[nodiscard]] iterator find(Key key) { return entries_ + index_of(key); }
  [[nodiscard]] const_iterator find(Key key) const { return entries_ + index_of(key); }
  [[nodiscard]] bool contains(Key key) const { return index_of(key) != size_; }

  /// Throws `std::out_of_range` if there is no such key, or aborts where exceptions are off.
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] const Value& at(Key key) const {
    const const_iterator entry = find(key);
    if (entry == end()) OnError::template raise<std::out_of_range>("the map has no such key");
    return entry->second;
  }
  template <class OnError = detail::OnBadAccess>
  [[nodiscard]] Value& at(Key key) {
    return const_cast<Value&>(std::as_const(*this).template at<OnError>(key));
  }

  void clear() noexcept { *this = {}; }

 private:
  friend struct detail::MapEntries;

  BorrowedMap(value_type* entries, std::size_t size) : entries_(entries), size_(size) {}

  [[nodiscard]] std::size_t index_of(Key key) const {
    std::size_t low = 0;
    for (std::size_t high = size_; low != high;) {
      const std::size_t middle = low + (high - low) / 2;
      entries_[middle].first < key ? low = middle + 1 : high = middle;
    }
    return low != size_ && entries_[low].first == key ? low : size_;
  }

  value_type* entries_ = nullptr;
  std::size_t size_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE
