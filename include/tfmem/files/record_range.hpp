#pragma once

#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/reader_iterator.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Makes a reader a range of `Result<T>`, all held in one reused object. `Derived::read(T&)` gives
/// true for a record, false at the end, or an error, after which it is called again.
template <class Derived, class T>
class RecordRange {
 public:
  using Iterator = ReaderIterator<RecordRange, T>;

  /// Reads the next record, so a second loop goes on where the first broke off.
  Iterator begin() { return ++Iterator(*this); }
  static ReaderEnd end() { return {}; }

 private:
  friend Derived;
  friend Iterator;

  explicit RecordRange(InputFile file) : file_(std::move(file)) {}

  void advance() {
    done_ = done_ || (!current_ && current_.error().code == ErrorCode::io);
    if (done_) return;
    if (!current_) current_ = T{};
    Result<bool> found = static_cast<Derived&>(*this).read(*current_);
    if (!found) {
      current_ = file_.named(std::move(found).error());
    } else if (!*found && file_.failure()) {
      current_ = *file_.failure();
    } else {
      done_ = !*found;
    }
  }

  InputFile file_;
  Result<T> current_;
  bool done_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
