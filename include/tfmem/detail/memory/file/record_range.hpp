#pragma once

#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/reader_iterator.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A range of `Result<T>`, all held in one reused object. `Source::read(InputFile&, T&)` gives true
/// for a record, false at the end, or an error, after which it is called again.
template <class Source, class T>
class RecordRange {
 public:
  using Iterator = ReaderIterator<RecordRange, T>;

  RecordRange(InputFile file, const Limits& limits) : file_(std::move(file)), source_(limits) {}

  /// Reads the next record, so a second loop goes on where the first broke off.
  Iterator begin() { return ++Iterator(*this); }
  [[nodiscard]] ReaderEnd end() const { return {}; }

  [[nodiscard]] const Source& source() const { return source_; }

 private:
  friend Iterator;

  void advance() {
    done_ = done_ || (!current_ && current_.error().code == ErrorCode::io);
    if (done_) return;
    if (!current_) current_ = T();
    Result<bool> found = source_.read(file_, *current_);
    if (!found) {
      current_ = file_.named(std::move(found).error());
    } else if (const auto& failure = file_.failure(); failure && !*found) {
      current_ = *failure;
    } else {
      done_ = !*found;
    }
  }

  InputFile file_;
  Source source_;
  Result<T> current_;
  bool done_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
