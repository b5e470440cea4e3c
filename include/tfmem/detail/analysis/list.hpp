#pragma once

// The analysis has some twenty kinds of working list. A `std::vector` compiles about ninety
// functions for each, so these two share one piece of code that grows, copies and frees.

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <type_traits>
#include <utility>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The bytes of a `List`.
class ListStorage {
 public:
  ListStorage() = default;
  TFMEM_NOINLINE ListStorage(const ListStorage& other) {
    if (other.size_ != 0) std::memcpy(extend(other.size_), other.bytes_, other.size_);
  }
  ListStorage(ListStorage&& other) noexcept { swap(other); }
  ListStorage& operator=(ListStorage other) noexcept {
    swap(other);
    return *this;
  }
  ~ListStorage() { ::operator delete(bytes_); }

  [[nodiscard]] bool empty() const { return size_ == 0; }
  void clear() { size_ = 0; }

  void swap(ListStorage& other) noexcept {
    std::swap(bytes_, other.bytes_);
    std::swap(size_, other.size_);
    std::swap(capacity_, other.capacity_);
  }

 protected:
  /// Gives the new bytes, which are not set.
  char* extend(std::size_t more) {
    if (more > capacity_ - size_) make_room(more > size_ ? more : size_);
    size_ += more;
    return bytes_ + (size_ - more);
  }

  TFMEM_NOINLINE void make_room(std::size_t more) {
    // No allocation of the largest size succeeds, so an overflow ends as a lack of memory.
    constexpr auto most = static_cast<std::size_t>(PTRDIFF_MAX);
    const std::size_t capacity = more < most - size_ ? size_ + more : most;
    char* const larger = static_cast<char*>(::operator new(capacity));
    if (size_ != 0) std::memcpy(larger, bytes_, size_);
    ::operator delete(std::exchange(bytes_, larger));
    capacity_ = capacity;
  }

  char* bytes_ = nullptr;
  std::size_t size_ = 0;
  std::size_t capacity_ = 0;
};

/// As much of `std::vector` as the analysis needs, for items that are copied as bytes.
template <class T>
class List : public ListStorage {
 public:
  List() = default;
  explicit List(std::size_t count) {
    reserve_more(count);
    while (count-- != 0) push_back({});
  }

  [[nodiscard]] std::size_t size() const { return size_ / sizeof(T); }
  [[nodiscard]] bool is_full() const { return size_ == capacity_; }

  [[nodiscard]] T* begin() const { return reinterpret_cast<T*>(bytes_); }
  [[nodiscard]] T* end() const { return reinterpret_cast<T*>(bytes_ + size_); }
  [[nodiscard]] T& back() const { return end()[-1]; }
  T& operator[](std::size_t index) const {
    TFMEM_ASSERT(index < size());
    return begin()[index];
  }

  T& push_back(T item) {
    static_assert(std::is_trivially_copyable_v<T>);
    return *::new (static_cast<void*>(extend(sizeof(T)))) T(item);
  }
  T& emplace_back() { return push_back({}); }
  void pop_back() { size_ -= sizeof(T); }
  void reserve_more(std::size_t count) { make_room(count * sizeof(T)); }

  /// Requires at least one item, from another list.
  void assign(const T* first, const T* last) {
    const std::size_t bytes = static_cast<std::size_t>(last - first) * sizeof(T);
    clear();
    std::memcpy(extend(bytes), first, bytes);
  }

  /// Requires that there are so many.
  void keep_first(std::size_t count) { size_ = count * sizeof(T); }
  void keep_last(std::size_t count) {
    if (count != 0) std::memmove(bytes_, end() - count, count * sizeof(T));
    keep_first(count);
  }
};

/// A list of any other items. Each stays where it was made, so no code to move one is compiled.
template <class T>
class BoxedList {
 public:
  BoxedList() = default;
  // Delegating has the destructor run if a copy throws.
  TFMEM_COLD BoxedList(const BoxedList& other) : BoxedList() {
    for (std::size_t i = 0; i < other.size(); ++i) add(other[i]);
  }
  BoxedList(BoxedList&& other) noexcept { boxes_.swap(other.boxes_); }
  BoxedList& operator=(BoxedList other) noexcept {
    boxes_.swap(other.boxes_);
    return *this;
  }
  ~BoxedList() { clear(); }

  [[nodiscard]] std::size_t size() const { return boxes_.size(); }
  [[nodiscard]] bool empty() const { return boxes_.empty(); }
  T& operator[](std::size_t index) const { return *static_cast<T*>(boxes_[index]); }

  T& emplace_back() { return add(); }

  template <class... Arguments>
  TFMEM_COLD T& add(Arguments&&... arguments) {
    if (boxes_.is_full()) boxes_.reserve_more(size() + 1);
    return *static_cast<T*>(boxes_.push_back(new T(std::forward<Arguments>(arguments)...)));
  }

  TFMEM_COLD void pop_back() noexcept {
    delete static_cast<T*>(boxes_.back());
    boxes_.pop_back();
  }

  void clear() noexcept {
    while (!empty()) pop_back();
  }

 private:
  List<void*> boxes_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
