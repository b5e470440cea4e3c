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
#include "tfmem/detail/reflection/descriptor_of.hpp"
#include "tfmem/detail/reflection/values.hpp"
#include "tfmem/detail/schema/aliasing.hpp"
#include "tfmem/detail/textual/scanner.hpp"
#include "tfmem/reflection/descriptor.hpp"
#include "tfmem/schema/edit.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

enum class Format : std::uint8_t { json, text };

/// Fills one message that starts blank. Failures are recorded in the scanner.
class Filler {
 public:
  Filler(Scanner& input, const MessageDescriptor& type, void* message)
      : input_(input), type_(type), message_(message), next_(type.fields.data()) {}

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
    for (const OtherName& other : type_.access.other_names) {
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
    if ((seen & bit) != 0) {
      return input_.fail(ErrorCode::duplicate, where, "the field is given twice");
    }
    seen |= bit;
    return true;
  }

  /// Fails if `field` would displace another member of its oneof.
  [[nodiscard]] TFMEM_INLINE bool may_set(const FieldDescriptor& field, const char* where) {
    return field.shape != Shape::oneof || oneof_is_free(field, where);
  }

  /// Stores a number or a string.
  [[nodiscard]] TFMEM_INLINE bool put(const FieldDescriptor& field, Cell place, Cell value) {
    const std::size_t text_size = is_string_like(field.type) ? value.text().size() : 0;
    if (!input_.charge(field.access.heap_cost + text_size)) return false;
    field.access.put(message_, place, value);
    return true;
  }

  /// Makes a blank submessage, or fails with null.
  [[nodiscard]] TFMEM_INLINE void* open(const FieldDescriptor& field, Cell place) {
    return input_.charge(field.access.heap_cost) ? field.access.put(message_, place, {}) : nullptr;
  }

 private:
  TFMEM_NOINLINE std::uint64_t& later_word(std::size_t index) {
    seen_later_.resize(type_.fields.size() / 64);
    return seen_later_[index / 64 - 1];
  }

  TFMEM_NOINLINE bool oneof_is_free(const FieldDescriptor& field, const char* where) {
    for (const FieldDescriptor& other : type_.fields) {
      if (other.oneof != field.oneof || other.access.count(message_) == 0) continue;
      std::string cause("the oneof ");
      cause.append(field.oneof).append(" already holds ").append(other.name);
      return input_.fail(ErrorCode::duplicate, where, cause);
    }
    return true;
  }

  Scanner& input_;
  const MessageDescriptor& type_;
  void* message_;
  const FieldDescriptor* next_;
  /// One bit for each field that has been named: the first 64, and the rest.
  std::uint64_t seen_ = 0;
  std::vector<std::uint64_t> seen_later_;
};

/// A format's parser, which fills a blank message.
using Parse = Result<void> (*)(std::string_view text, const MessageDescriptor& type, void* message,
                               const ParseOptions& options);

template <class T>
Result<void> parse_into(Parse parse, std::string_view text, T& message,
                        const ParseOptions& options) {
  require_owning<T>();
  std::string copy;
  if (any_bytes(message, Owns{text.data()})) text = copy.assign(text);
  tfmem::clear(message);
  Result<void> parsed = parse(text, descriptor<T>(), &message, options);
  if (!parsed) tfmem::clear(message);
  return parsed;
}

template <class T>
Result<T> parse_new(Parse parse, std::string_view text, const ParseOptions& options) {
  require_owning<T>();
  Result<T> result;
  tfmem::clear(*result);
  if (Result<void> parsed = parse(text, descriptor<T>(), &*result, options); !parsed) {
    result = std::move(parsed).error();
  }
  return result;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
