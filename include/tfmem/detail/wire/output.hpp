#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <span>
#include <string_view>
#include <utility>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/budget.hpp"
#include "tfmem/detail/core/byte_ranges.hpp"
#include "tfmem/detail/wire/tag.hpp"
#include "tfmem/detail/wire/varint.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A length-delimited field that is being written, whose length is not known yet.
struct OpenField {
  char* body;
  /// The bytes left for the length, just before `body`.
  std::size_t width;
  OpenField* outer;
};

/// How many neighbouring numbers may share one test for room.
inline constexpr std::size_t max_numbers_in_run = 8;

/// What all the writers of one buffer share: its bounds, what is left of the limits, and the error.
/// Every `fail` returns false, and every other failure null, for its caller to return.
class Output {
 public:
  /// `limits` must outlive this. A failure is described in `*outcome`, unless that is null.
  TFMEM_INLINE Output(std::span<char> buffer, const Limits& limits, Result<void>* outcome)
      : begin_(buffer.data()),
        budget_(limits),
        end_(begin_ +
             (buffer.size() < limits.max_bytes ? buffer.size() : std::size_t{limits.max_bytes})),
        outcome_(outcome) {}

  /// Leaves out the words that name a limit, for an error that is kept until the limits are known.
  TFMEM_INLINE void omit_limits() { names_limits_ = false; }

  [[nodiscard]] char* begin() const { return begin_; }
  [[nodiscard]] TFMEM_INLINE std::size_t room(const char* at) const {
    return static_cast<std::size_t>(end_ - at);
  }

  /// Numbers are written as whole words. Where those might not fit, they go to a scratch place of
  /// `scratch_size` bytes, which `divert` gives, until `rejoin` puts them where they belong.
  static constexpr std::size_t scratch_size = max_numbers_in_run * (max_tag_size + max_varint_size);
  TFMEM_INLINE char* divert(char* at) {
    diverted_from_ = at;
    return scratch_;
  }
  TFMEM_NOINLINE char* rejoin(char* at) { return put(diverted_from_, {scratch_, at}); }

  /// Whether the `size` bytes from `at` lie in the buffer or in the scratch place.
  [[nodiscard]] bool may_touch(const char* at, std::size_t size) const {
    const Bytes place = contains({scratch_, scratch_size}, at) ? Bytes(scratch_, scratch_size)
                                                               : Bytes(begin_, room(begin_));
    return contains(place, at) &&
           size <= place.size() - static_cast<std::size_t>(at - place.data());
  }

  /// Goes `levels` deeper; `leave` comes back.
  [[nodiscard]] TFMEM_INLINE bool enter(int levels = 1) {
    return budget_.enter(levels) || fail(ErrorCode::depth_limit);
  }
  [[nodiscard]] TFMEM_INLINE bool can_enter() const { return budget_.can_enter(); }
  TFMEM_INLINE void leave(int levels = 1) { budget_.leave(levels); }

  /// Writes `bytes`, and touches nothing after them.
  TFMEM_NOINLINE char* put(char* at, std::string_view bytes) {
    if (overlap(bytes, {begin_, room(begin_)})) return fail_to_write(ErrorCode::aliased);
    if (bytes.size() > room(at)) return fail_to_write(ErrorCode::buffer_too_small);
    return at + bytes.copy(at, bytes.size());
  }

  /// Fills in the length of `field`, whose body ends at `at` and moves if the length needs another
  /// width. Returns the body's new end.
  TFMEM_NOINLINE char* close(OpenField& field, char* at) {
    const auto size = static_cast<std::size_t>(at - field.body);
    if (size > max_field_length) return fail_to_write(ErrorCode::bad_length);
    const std::size_t width = varint_size(size);
    if (width != field.width) {
      // A large body also makes room for the fields around it, so that it does not move again for
      // each level of nesting.
      at = size >= 1024 ? widen(&field, at) : move_body(field, at, width);
      if (at == nullptr) return nullptr;
    }
    put_varint_exactly(field.body - width, size);
    return at;
  }

  TFMEM_INLINE bool fail(ErrorCode code) {
    record(code);
    return false;
  }

  char* fail_to_write(ErrorCode code) {
    record(code);
    return nullptr;
  }

  /// Adds the field that a failure happened in to its path.
  TFMEM_COLD void blame(std::string_view field) const {
    if (Error* const error = blamable()) prepend_field(*error, field);
  }
  TFMEM_COLD void blame_element(std::size_t index) const {
    if (Error* const error = blamable()) prepend_index(*error, index);
  }

  /// The error so far, if it is being described and may be a field's fault.
  [[nodiscard]] Error* blamable() const {
    return outcome_ == nullptr || failure_ == ErrorCode::size_limit ? nullptr : &outcome_->error();
  }

  /// Whether the failure was only that the buffer is too small.
  [[nodiscard]] bool is_full() const { return failure_ == ErrorCode::buffer_too_small; }

 private:
  char* move_body(OpenField& field, char* at, std::size_t width) {
    const auto size = static_cast<std::size_t>(at - field.body);
    char* const prefix = field.body - field.width;
    if (width + size > room(prefix)) return fail_to_write(ErrorCode::buffer_too_small);
    std::memmove(prefix + width, field.body, size);
    field.body = prefix + width;
    return field.body + size;
  }

  /// Gives `field` and those around it the width that their content so far needs, and moves each
  /// byte once. Returns where `at` has moved to.
  char* widen(OpenField* field, char* at) {
    std::size_t shift = 0;
    for (const OpenField* open = field; open != nullptr; open = open->outer) {
      shift += varint_size(static_cast<std::size_t>(at - open->body) + shift) - open->width;
    }
    if (shift > room(at)) return fail_to_write(ErrorCode::buffer_too_small);
    char* const new_end = at + shift;
    for (char* segment_end = at; shift != 0; field = field->outer) {
      char* const prefix = field->body - field->width;
      std::memmove(field->body + shift, field->body,
                   static_cast<std::size_t>(segment_end - field->body));
      field->body += shift;
      const std::size_t width = varint_size(static_cast<std::size_t>(new_end - field->body));
      shift -= width - std::exchange(field->width, width);
      segment_end = prefix;
    }
    return new_end;
  }

  TFMEM_COLD void record(ErrorCode code) {
    const bool at_limit =
        code == ErrorCode::buffer_too_small && room(begin_) == budget_.limits().max_bytes;
    failure_ = at_limit ? ErrorCode::size_limit : code;
    if (outcome_ == nullptr) return;
    *outcome_ = names_limits_ ? budget_.error(failure_) : Error{.code = failure_};
  }

  char* begin_;
  Budget budget_;
  char* end_;
  Result<void>* outcome_;
  // A buffer with no address is full, though its first null position fails with no record.
  ErrorCode failure_ = ErrorCode::buffer_too_small;
  bool names_limits_ = true;
  // Set by `divert`.
  char* diverted_from_;
  char scratch_[scratch_size];
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
