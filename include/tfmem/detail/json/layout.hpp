#pragma once

#include <cstddef>
#include <utility>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/print/printer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The brackets, commas, line breaks and indents of JSON, for a writer to derive from.
class JsonLayout {
 protected:
  /// An `indent` of 0 puts all on one line, with no spaces.
  explicit JsonLayout(std::size_t indent) : indent_(indent) {}

  TFMEM_INLINE void open(char bracket) {
    out_.put(bracket);
    margin_ += indent_;
    has_item_ = false;
  }

  /// Writes the comma and line break before a member or element, and leaves `wanted` bytes of room.
  TFMEM_INLINE char* start_item(std::size_t wanted) {
    char* const at = out_.room(2 + margin_ + wanted);
    *at = ',';
    return put_line_break(at + (std::exchange(has_item_, true) ? 1 : 0));
  }

  TFMEM_INLINE void put_closing(char bracket) {
    margin_ -= indent_;
    char* at = out_.room(2 + margin_);
    if (std::exchange(has_item_, true)) at = put_line_break(at);
    *at = bracket;
    out_.stop_at(at + 1);
  }

  /// Writes the space after a key's colon.
  TFMEM_INLINE char* put_gap(char* at) const {
    *at = ' ';
    return at + (indent_ != 0 ? 1 : 0);
  }

  void end_text() {
    if (indent_ != 0) out_.put('\n');
  }

  Printer out_;

 private:
  TFMEM_INLINE char* put_line_break(char* at) const {
    if (indent_ == 0) return at;
    *at = '\n';
    return put_spaces(at + 1, margin_);
  }

  std::size_t indent_;
  std::size_t margin_ = 0;
  /// Whether the innermost open object or list has anything in it yet.
  bool has_item_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
