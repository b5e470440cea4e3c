#pragma once

#include <cstddef>

#include "tfmem/core/result.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct ReaderEnd {};

/// Steps through a reader that has `Result<T> current_`, `bool done_` and `advance()`.
template <class Owner, class T>
class ReaderIterator {
 public:
  using value_type = Result<T>;
  using difference_type = std::ptrdiff_t;

  explicit ReaderIterator(Owner& reader) : reader_(&reader) {}

  Result<T>& operator*() const { return reader_->current_; }
  ReaderIterator& operator++() {
    reader_->advance();
    return *this;
  }
  void operator++(int) { ++*this; }
  bool operator==(ReaderEnd) const { return reader_->done_; }

 private:
  Owner* reader_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
