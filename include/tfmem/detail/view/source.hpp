#pragma once

// Where the bytes of a viewed message lie. They have all been checked.

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/raw_field.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class PieceList;

/// Nearly always null. `std::shared_ptr` would be twice as wide, and add a tenth to the time that a
/// small program takes to compile.
class SharedPieces {
 public:
  SharedPieces() = default;
  TFMEM_INLINE explicit SharedPieces(PieceList* list) : list_(list) {}
  TFMEM_INLINE SharedPieces(const SharedPieces& other) noexcept : list_(other.list_) {
    if (TFMEM_RARELY(list_ != nullptr)) share(list_);
  }
  TFMEM_INLINE SharedPieces(SharedPieces&& other) noexcept
      : list_(std::exchange(other.list_, nullptr)) {}
  TFMEM_INLINE SharedPieces& operator=(SharedPieces other) noexcept {
    std::swap(list_, other.list_);
    return *this;
  }
  TFMEM_INLINE ~SharedPieces() {
    if (TFMEM_RARELY(list_ != nullptr)) release(list_);
  }

  [[nodiscard]] TFMEM_INLINE PieceList* get() const { return list_; }
  [[nodiscard]] PieceList* take() { return std::exchange(list_, nullptr); }

 private:
  static void share(PieceList* list) noexcept;
  static void release(PieceList* list) noexcept;

  PieceList* list_ = nullptr;
};

/// The places of a message that arrived more than once, or that has a submessage which did.
class PieceList {
 public:
  /// In the order of the input.
  std::vector<std::string_view> pieces;
  /// Of the submessages that are in pieces themselves.
  std::vector<SharedPieces> inner;

  PieceList() = default;
  PieceList(const PieceList&) = delete;
  PieceList& operator=(const PieceList&) = delete;
  ~PieceList() { delete joined_.load(); }

  /// The pieces as one message. They are copied only now, by the first thread that asks.
  [[nodiscard]] TFMEM_COLD std::string_view joined() {
    if (pieces.size() == 1) return pieces.front();
    const std::string* known = joined_.load();
    if (known != nullptr) return *known;
    std::string bytes;
    for (const std::string_view piece : pieces) bytes.append(piece);
    const auto* const made = new std::string(std::move(bytes));
    if (joined_.compare_exchange_strong(known, made)) return *made;
    delete made;
    return *known;
  }

  /// The first piece that starts after `at`, or null.
  [[nodiscard]] const std::string_view* after(const char* at) const {
    std::size_t low = 0;
    for (std::size_t high = pieces.size(); low != high;) {
      const std::size_t middle = low + (high - low) / 2;
      pieces[middle].data() > at ? high = middle : low = middle + 1;
    }
    return low != pieces.size() ? &pieces[low] : nullptr;
  }

 private:
  friend class SharedPieces;

  std::atomic<std::size_t> owners_{1};
  std::atomic<const std::string*> joined_{nullptr};
};

TFMEM_COLD inline void SharedPieces::share(PieceList* list) noexcept { ++list->owners_; }

TFMEM_COLD inline void SharedPieces::release(PieceList* list) noexcept {
  if (--list->owners_ == 0) delete list;
}

struct ViewSource {
  /// The whole message, or its first piece.
  std::string_view bytes{};
  const char* input_end = nullptr;
  SharedPieces pieces{};

  // Here and in all that holds one: GCC calls an implicit destructor out of line when it unwinds,
  // which keeps the whole object in memory.
  TFMEM_INLINE ~ViewSource() = default;
};

/// A field's value, and the end of the piece that it lies in.
struct FoundField {
  /// Null if there is no such field.
  const char* at = nullptr;
  const char* end = nullptr;
  std::uint32_t tag = 0;
};

/// The next field from `at` that has either tag. `end` is that of the piece which `at` lies in.
TFMEM_NOINLINE inline FoundField find_next(const char* at, const char* end, const PieceList* list,
                                           std::uint32_t tag, std::uint32_t other_tag) {
  for (;;) {
    Input input({at, static_cast<std::size_t>(end - at)}, no_limits, nullptr);
    Reader<> reader{at, end, input};
    for (std::uint32_t found = 0; !reader.done() && reader.tag(found);) {
      if (found == tag || found == other_tag) return {reader.at, end, found};
      reader.at = read_raw_field(found, reader.at, reader.at, end, input, IgnoreTokens{});
    }
    const std::string_view* const next = list != nullptr ? list->after(end) : nullptr;
    if (next == nullptr) return {};
    at = next->data();
    end = at + next->size();
  }
}

/// The end of the piece that `at` lies in.
TFMEM_COLD inline const char* end_of_piece(const char* at, const PieceList& list) {
  const std::string_view* const next = list.after(at);
  const std::string_view piece = next != nullptr ? next[-1] : list.pieces.back();
  return piece.data() + piece.size();
}

TFMEM_INLINE const char* end_of_piece(const char* at, const ViewSource& source) {
  if (TFMEM_RARELY(source.pieces.get() != nullptr)) return end_of_piece(at, *source.pieces.get());
  return source.bytes.data() + source.bytes.size();
}

/// A new list of the pieces of `list` or, if that is null, of the one piece `bytes`.
TFMEM_COLD inline SharedPieces copy_pieces(std::string_view bytes, const PieceList* list) {
  SharedPieces copy(new PieceList);
  copy.get()->pieces = list != nullptr ? list->pieces : std::vector{bytes};
  return copy;
}

/// Adds to `outer` the submessage that is `first` and each later payload with its `tag`, and gives
/// its index there.
TFMEM_COLD inline std::size_t collect_pieces(std::string_view first, std::uint32_t tag,
                                             PieceList& outer) {
  const SharedPieces list(new PieceList);
  list.get()->pieces.push_back(first);
  FoundField found{.end = end_of_piece(first.data(), outer)};
  for (std::string_view piece = first;;) {
    found = find_next(piece.data() + piece.size(), found.end, &outer, tag, tag);
    if (found.at == nullptr) break;
    CheckedInput input(found.end);
    static_cast<void>(
        Reader<PortableBuild, CheckedInput>{found.at, found.end, input}.payload(piece));
    if (!piece.empty()) list.get()->pieces.push_back(piece);
  }
  outer.inner.push_back(list);
  return outer.inner.size() - 1;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
