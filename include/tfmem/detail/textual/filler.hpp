#pragma once

// What the JSON and text parsers share above their syntax: finding a field by its name, refusing
// duplicates, and storing within the memory limit.

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/textual/scanner.hpp"
#include "tfmem/reflection/descriptor.hpp"
#include "tfmem/textual/options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

enum class Format : std::uint8_t { json, text };

/// Fills one message that starts blank. Failures are recorded in the scanner.
class Filler {
 public:
  Filler(Scanner& input, const MessageDescriptor& type, void* message)
      : input_(input), type_(type), message_(message), next_(type.fields.data()) {}

  [[nodiscard]] const MessageDescriptor& type() const { return type_; }
  [[nodiscard]] void* message() const { return message_; }

  /// Fields mostly come in number order, so this offers `accept` those that could be next, which
  /// spares scanning the name and looking it up. Gives the one that it took, or null.
  template <class Accept>
  [[nodiscard]] TFMEM_INLINE const FieldDescriptor* predict(Accept accept) const {
    const FieldDescriptor* const end = type_.fields.data() + type_.fields.size();
    for (const FieldDescriptor* field = next_; field != end; ++field) {
      if (accept(*field)) return field;
    }
    return nullptr;
  }

  /// Finds the field for a name that stands at `where`, or null if its value is to be skipped.
  [[nodiscard]] TFMEM_NOINLINE bool look_up(std::string_view name, const char* where, Format format,
                                            bool ignore_unknown, const FieldDescriptor*& found) {
    const auto matches = [&](const auto& named) {
      return named.name == name || (format == Format::json && named.json_name == name);
    };
    found = type_.find(name);
    if (found != nullptr && matches(*found)) return true;
    found = nullptr;
    for (const OtherName& other : access_of(type_).other_names) {
      if (!matches(other)) continue;
      if (other.role == Role::reserved_name) {
        if (format == Format::text) return true;
        continue;
      }
      found = type_.find(other.number);
      if (found != nullptr || ignore_unknown) return true;
      input_.fail(ErrorCode::not_modelled, where, not_modelled_cause);
      return input_.fail_in(other.name);
    }
    return ignore_unknown ||
           input_.fail(ErrorCode::unknown_name, where, no_such_field(type_, excerpt(name)));
  }

  /// Notes that the input names `field` at `where`. Fails if it did so before, unless `may_recur`.
  [[nodiscard]] TFMEM_INLINE bool claim(const FieldDescriptor& field, const char* where,
                                        bool may_recur) {
    next_ = may_recur ? &field : &field + 1;
    if (may_recur) return true;
    const auto index = static_cast<std::size_t>(&field - type_.fields.data());
    std::uint64_t& seen = index < 64 ? seen_ : later_word(index);
    const std::uint64_t bit = std::uint64_t{1} << index % 64;
    bool was_seen = (seen & bit) != 0;
    seen |= bit;
    return claim_once(was_seen, where);
  }

  [[nodiscard]] TFMEM_INLINE bool claim_once(bool& seen, const char* where) {
    return !std::exchange(seen, true) ||
           input_.fail(ErrorCode::duplicate, where, "the field is given twice");
  }

  /// Fails if `field` would displace another member of its oneof.
  [[nodiscard]] TFMEM_INLINE bool may_set(const FieldDescriptor& field, const char* where) {
    return field.shape != Shape::oneof || !std::exchange(met_oneof_, true) ||
           oneof_is_free(field, where);
  }

  /// Stores a number or a string.
  [[nodiscard]] TFMEM_INLINE bool put(const FieldDescriptor& field, Cell place, Cell value) {
    const std::size_t text_cost = is_string_like(field.type) ? string_cost(value.text().size()) : 0;
    if (!input_.charge(access_of(field).heap_cost + text_cost)) return false;
    access_of(field).put(message_, place, value);
    return true;
  }

  /// Stores an enum's number, which stands at `where`, unless a closed enum lacks it.
  [[nodiscard]] bool put_enum(const FieldDescriptor& field, Cell place, Cell value,
                              const char* where, bool ignore_unknown) {
    if (is_allowed(field, value)) return put(field, place, value);
    return ignore_unknown ||
           input_.fail(ErrorCode::bad_value, where, no_such_value(*field.enum_type, value));
  }

  /// Stores both fields of an `Any`, whose message `fill` reads. That message counts against the
  /// memory limit until its bytes take its place.
  [[nodiscard]] bool put_any(const AnyType& held, std::string_view type_url, Callback<void*> fill) {
    Budget& budget = input_.budget();
    const char* const where = input_.at();
    const std::size_t memory_before = budget.memory_left();
    bool filled = true;
    const Result<std::string> bytes =
        held.pack([&](void* inner) { return filled = fill(inner); }, budget.limits());
    if (!filled) return false;
    if (!bytes) {
      input_.fail(bytes.error().code, where, bytes.error().cause);
      input_.error().path = bytes.error().path;
      return false;
    }
    budget.refund(memory_before - budget.memory_left());
    return put(type_.fields[0], {}, Cell::of(type_url)) &&
           put(type_.fields[1], {}, Cell::of(*bytes));
  }

  /// Makes a blank submessage, or fails with null.
  [[nodiscard]] TFMEM_INLINE void* open(const FieldDescriptor& field, Cell place) {
    return input_.charge(access_of(field).heap_cost) ? access_of(field).put(message_, place, {})
                                                     : nullptr;
  }

 private:
  TFMEM_NOINLINE std::uint64_t& later_word(std::size_t index) {
    seen_later_.resize(type_.fields.size() / 64);
    return seen_later_[index / 64 - 1];
  }

  TFMEM_NOINLINE bool oneof_is_free(const FieldDescriptor& field, const char* where) {
    return each_field(type_, message_, [&](const FieldDescriptor& other) {
      if (other.oneof != field.oneof) return true;
      std::string cause("the oneof ");
      cause.append(field.oneof).append(" already holds ").append(other.name);
      return input_.fail(ErrorCode::duplicate, where, cause);
    });
  }

  Scanner& input_;
  const MessageDescriptor& type_;
  void* message_;
  const FieldDescriptor* next_;
  /// One bit for each field that has been named: the first 64, and the rest.
  std::uint64_t seen_ = 0;
  std::vector<std::uint64_t> seen_later_;
  bool met_oneof_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
