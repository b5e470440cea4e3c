#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <new>
#include <string_view>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/wire/raw_field.hpp"
#include "tfmem/detail/wire/varint.hpp"
#include "tfmem/schema/unknown_field.hpp"

namespace tfmem::inline TFMEM_RELEASE {
namespace detail {

struct UnknownFieldsAccess;

/// Field numbers from this one on share a `payload_bit`.
inline constexpr std::uint32_t first_shared_number = 63;

constexpr std::uint64_t payload_bit(std::uint32_t number) {
  return std::uint64_t{1} << (number < first_shared_number ? number : first_shared_number);
}

}  // namespace detail

/// The fields of a message that its field list does not name, in the order they arrived. They are
/// kept as libprotobuf writes them: tags, varints and lengths in their shortest form.
///
/// One pointer wide, since nearly every message has none.
class UnknownFields {
 public:
  using value_type = UnknownField;
  using const_iterator = UnknownFieldIterator;

  constexpr UnknownFields() noexcept = default;
  UnknownFields(const UnknownFields& other) { append(other); }
  UnknownFields(UnknownFields&& other) noexcept : block_(std::exchange(other.block_, nullptr)) {}
  UnknownFields& operator=(const UnknownFields& other) {
    if (this != &other) {
      clear();
      append(other);
    }
    return *this;
  }
  UnknownFields& operator=(UnknownFields&& other) noexcept {
    release(std::exchange(block_, std::exchange(other.block_, nullptr)));
    return *this;
  }
  ~UnknownFields() { release(block_); }

  [[nodiscard]] bool empty() const noexcept { return block_ == nullptr || block_->size == 0; }
  [[nodiscard]] UnknownFieldIterator begin() const { return UnknownFieldIterator(bytes()); }
  [[nodiscard]] static UnknownFieldIterator end() { return {}; }

  /// All the fields, encoded.
  [[nodiscard]] std::string_view bytes() const noexcept {
    return block_ != nullptr ? std::string_view(block_->data(), block_->size) : std::string_view();
  }

  // Each `add` fails, and changes nothing, for a number or a length that protobuf does not allow.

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
    UnknownFields group;
    if (auto opened = group.add(number, WireType::start_group, 0, {}); !opened) return opened;
    group.push_bytes({}, content.bytes(), 0);
    group.push({.tag = detail::make_tag(number, WireType::end_group)}, content.depth() + 1);
    append(group);
    return {};
  }

  void append(const UnknownFields& other) {
    if (other.empty()) return;
    push_bytes({}, other.bytes(), other.depth());
    block_->payload_bits |= other.block_->payload_bits;
  }

  /// Removes every field that has this number, and returns how many there were.
  std::size_t erase(std::uint32_t number) {
    UnknownFields kept;
    std::size_t erased = 0;
    const Limits limits{.max_depth = depth()};
    detail::Input input(bytes(), limits, nullptr);
    const auto keep = [&kept](const detail::Token& token, int open_groups) {
      kept.push(token, open_groups);
      return true;
    };
    for (UnknownFieldIterator field = begin(); field != end(); ++field) {
      if (field->number == number) {
        ++erased;
        continue;
      }
      const std::uint32_t tag = detail::make_tag(field->number, field->type);
      const char* const start = field.rest_.data();
      read_raw_field(tag, start, start + detail::varint_size(tag), input.end(), input, keep);
    }
    *this = std::move(kept);
    return erased;
  }

  /// Keeps the capacity.
  void clear() noexcept {
    if (block_ != nullptr) *block_ = {.capacity = block_->capacity};
  }

  friend bool operator==(const UnknownFields& left, const UnknownFields& right) noexcept {
    return left.bytes() == right.bytes();
  }

 private:
  friend struct detail::UnknownFieldsAccess;

  /// The head of an allocation; the bytes follow it.
  struct Block {
    std::size_t capacity = 0;
    std::size_t size = 0;
    /// How deep the groups nest, which counts against the depth limit when they are written.
    int depth = 0;
    /// The `payload_bit` of each length-delimited field outside a group, which spares the encoder a
    /// search.
    std::uint64_t payload_bits = 0;

    char* data() { return reinterpret_cast<char*>(this + 1); }
  };

  static void release(Block* block) noexcept {
    if (block != nullptr) ::operator delete(block);
  }

  [[nodiscard]] int depth() const { return block_ != nullptr ? block_->depth : 0; }

  Result<void> add(std::uint32_t number, WireType type, std::uint64_t value,
                   std::string_view payload) {
    if (!detail::is_field_number(number)) return Error{.code = ErrorCode::bad_tag};
    push({detail::make_tag(number, type), value, payload}, 0);
    return {};
  }

  void push(const detail::Token& token, int depth) {
    char head[2 * detail::max_varint_size];
    char* at = detail::put_varint_exactly(head, token.tag);
    const WireType type = detail::wire_type_of(token.tag);
    if (type == WireType::length_delimited) {
      at = detail::put_varint_exactly(at, token.payload.size());
    } else if (type != WireType::start_group && type != WireType::end_group) {
      at = detail::put_number(at, type, token.value);
    }
    push_bytes({head, at}, token.payload, depth);
    if (type == WireType::length_delimited && depth == 0) {
      block_->payload_bits |= detail::payload_bit(detail::number_of(token.tag));
    }
  }

  /// `body` may lie in this object's own block.
  TFMEM_NOINLINE void push_bytes(std::string_view head, std::string_view body, int depth) {
    const std::string_view before = bytes();
    const std::size_t size = before.size() + head.size() + body.size();
    UnknownFields outgrown;
    if (block_ == nullptr || size > block_->capacity) {
      const std::size_t capacity = size + (before.size() < 32 ? 32 : before.size());
      auto* const larger = ::new (::operator new(sizeof(Block) + capacity))
          Block(block_ != nullptr ? *block_ : Block{});
      larger->capacity = capacity;
      before.copy(larger->data(), before.size());
      outgrown.block_ = std::exchange(block_, larger);
    }
    head.copy(block_->data() + before.size(), head.size());
    body.copy(block_->data() + before.size() + head.size(), body.size());
    block_->size = size;
    if (depth > block_->depth) block_->depth = depth;
  }

  Block* block_ = nullptr;
};

namespace detail {

/// What the binary format needs beyond the public interface.
struct UnknownFieldsAccess {
  static int depth(const UnknownFields& fields) { return fields.depth(); }
  /// Requires `!fields.empty()`.
  static std::uint64_t payload_bits(const UnknownFields& fields) {
    return fields.block_->payload_bits;
  }

  /// Appends the field that `read_raw_field` finds: all of it or, on any failure, none of it.
  static const char* read(UnknownFields& fields, std::uint32_t tag, const char* start,
                          const char* at, const char* end, Input& input) {
    struct Undo {
      UnknownFields& fields;
      std::size_t size;
      const char* next = nullptr;
      ~Undo() {
        if (next == nullptr && fields.block_ != nullptr) fields.block_->size = size;
      }
    } undo{fields, fields.bytes().size()};
    undo.next = read_raw_field(tag, start, at, end, input, [&](const Token& token, int depth) {
      // The caller charges for the whole field, but one that it cannot afford must not be held.
      const std::size_t kept = fields.bytes().size() - undo.size;
      if (kept + token.payload.size() > input.memory_left()) {
        return input.fail(ErrorCode::memory_limit, start);
      }
      fields.push(token, depth);
      return true;
    });
    return undo.next;
  }
};

}  // namespace detail
}  // namespace tfmem::inline TFMEM_RELEASE
