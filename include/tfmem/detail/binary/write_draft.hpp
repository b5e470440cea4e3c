#pragma once

// Writing a `Draft`: its message's fields, with the added elements after those of each list.

#include <cstddef>
#include <cstdint>
#include <span>

#include "tfmem/detail/binary/draft.hpp"
#include "tfmem/detail/binary/encode.hpp"
#include "tfmem/detail/binary/write.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether a list's memory is moved into its parent's list. If the list is short, or much of that
/// memory is unused, its bytes are copied. Unused memory would otherwise add up at each level.
template <class List>
bool is_worth_moving(const List& list) {
  return list.size() >= 32'768 && list.bytes.room().size() <= list.size() / 7;
}

/// Notes where the lists belong that a write leaves out, because they are worth moving.
struct ListPlaces {
  /// For each list, the offset that it would have if none were left out.
  std::span<std::size_t> offsets;
  std::size_t left_out = 0;
  /// How far the write is known to have come.
  std::size_t reached = 0;
};

template <class T>
class DraftWriter {
 public:
  /// The draft's fields may have `levels` below them, which must be what `output` has left. Unless
  /// `places` is null, the lists that are worth moving are noted there and not written.
  DraftWriter(const Draft<T>& draft, Output& output, int levels, ListPlaces* places = nullptr)
      : draft_(draft), output_(output), levels_(levels), places_(places) {}

  /// Returns the end of the fields, or null.
  TFMEM_NOINLINE char* write(char* at) const {
    Writer<SoleBuild> writer{at, output_};
    const bool written = all_fields<T>([&]<class F>(F field) TFMEM_INLINE_LAMBDA {
      if constexpr (IsList::accepts<F>) {
        if (draft_.lists[list_index<F>].count != 0) return this->write_list<F>(writer);
      }
      return detail::write_field<false>(writer, draft_.message, field);
    });
    return written ? write_unknown_of(draft_.message, writer.at, output_) : nullptr;
  }

 private:
  template <class F>
  TFMEM_INLINE bool write_list(Writer<SoleBuild>& writer) const {
    const auto& held = F::get(draft_.message);
    std::size_t length = 0;
    bool written = false;
    if constexpr (F::packed) {
      length = detail::packed_length<F>(draft_);
      written = writer.number<WireType::varint>(TagOf<F>{}, length) &&
                detail::write_elements<KindOf<F>>(writer, NoTag{}, held);
    } else {
      written = detail::write_apart<WriteElements<KindOf<F>>>(writer, TagOf<F>{}, held);
    }
    constexpr bool holds_messages = F::type == FieldType::message;
    written = written &&
              writer.resume(write_added(writer.at, list_index<F>, held.size(), holds_messages)) &&
              (length <= max_field_length || output_.fail(ErrorCode::bad_length));
    if (!written) writer.blame(F::name);
    return written;
  }

  /// Writes what was added to the list at `index`, which has `held` elements of its own.
  TFMEM_NOINLINE char* write_added(char* at, std::size_t index, std::size_t held,
                                   bool holds_messages) const {
    const auto& list = draft_.lists[index];
    if (holds_messages && levels_ <= 0) return fail({{.code = ErrorCode::depth_limit}, 0, 0}, held);
    const Fault* const fault = list.unwritable.first(std::int64_t{levels_} - 1);
    if (places_ == nullptr) {
      if (fault != nullptr && fault->offset > output_.room(at))
        return output_.fail_to_write(ErrorCode::buffer_too_small);
    } else {
      const std::size_t offset = static_cast<std::size_t>(at - output_.begin()) + places_->left_out;
      places_->offsets[index] = offset;
      places_->reached = offset + (fault != nullptr ? fault->offset : list.size());
    }
    if (fault != nullptr) return fail(*fault, held);
    if (places_ == nullptr || !is_worth_moving(list)) return list.bytes.put(at, output_);
    places_->left_out += list.size();
    return at;
  }

  TFMEM_COLD char* fail(const Fault& fault, std::size_t held) const {
    output_.fail(fault.error.code);
    if (Error* const error = output_.blamable()) {
      error->path = fault.error.path;
      if (!fault.error.cause.empty()) error->cause = fault.error.cause;
    }
    output_.blame_element(held + fault.index);
    return nullptr;
  }

  const Draft<T>& draft_;
  Output& output_;
  int levels_;
  ListPlaces* places_;
};

/// The members of `Codec` that the encoding calls use, for a `Builder<T>`.
template <class T>
struct BuilderCodec {
  static const Draft<T>& draft_of(const Builder<T>& builder) { return builder.draft_; }

  static Result<void> check_complete(const Builder<T>& builder, const Limits& limits) {
    return detail::check_draft(draft_of(builder), limits.max_depth);
  }

  static std::size_t size(const Builder<T>& builder, std::int64_t levels) {
    return detail::draft_size(draft_of(builder), levels);
  }

  static std::size_t try_encode(const Builder<T>& builder, std::span<char> buffer,
                                const Limits& limits, Result<void>* outcome) {
    Output output(buffer, limits, outcome);
    const char* const end =
        DraftWriter<T>(draft_of(builder), output, limits.max_depth).write(buffer.data());
    if (end == nullptr) return Encode::failure_of(output);
    return static_cast<std::size_t>(end - buffer.data());
  }

  static std::size_t try_encode_tight(const Builder<T>& builder, std::span<char> buffer,
                                      const Limits& limits) {
    // A writer fails in a buffer with no address, even if it has nothing to write.
    char nowhere = 0;
    return try_encode(builder, buffer.empty() ? std::span(&nowhere, 0) : buffer, limits, nullptr);
  }

  static bool shares_memory(const Builder<T>& builder, const void* container, Bytes content) {
    return Codec<T>::shares_memory(draft_of(builder).message, container, content);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
