#pragma once

// What reflection does once the message, the field and the place are known.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/reflection/argument.hpp"
#include "tfmem/detail/reflection/results.hpp"
#include "tfmem/reflection/field_id.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The shapes of field that a call takes.
enum class Wanted : std::uint8_t { any, singular, repeated, list, map };

/// A field of one message and, in a list or a map, a place in it. Or else the error in looking for
/// them, which every call passes on.
class FieldSlot {
 public:
  TFMEM_INLINE FieldSlot(ErasedMessage message, FieldId id, Wanted wanted = Wanted::any)
      : type_(*message.type),
        message_(const_cast<void*>(message.address)),
        field_(id.find_in(type_)) {
    if (field_ == nullptr) {
      found_ = id.missing_from(type_);
    } else if (const std::string_view cause = mismatch(wanted); !cause.empty()) {
      found_ = field_error(*field_, ErrorCode::wrong_type, cause);
    }
  }

  FieldSlot(ErasedMessage message, FieldId id, const IndexOrKey& place,
            Wanted wanted = Wanted::repeated)
      : FieldSlot(message, id, wanted) {
    if (!found_) return;
    Result<Cell> converted = place.value_.as_place(*field_);
    if (converted) {
      place_ = *converted;
    } else {
      found_ = std::move(converted).error();
    }
  }

  // `get` and `store` for a singular field. A slot has room for an error, and making it takes
  // longer than the usual call does.

  template <class Value>
  TFMEM_INLINE static Result<Value> get_singular(ErasedMessage message, const FieldId& id) {
    const FieldDescriptor* const field = id.find_in(*message.type);
    if (field != nullptr && field->shape == Shape::plain) [[likely]] {
      return to_value<Value>(*field, access_of(*field).get(message.address, {}));
    }
    return singular(message, field != nullptr ? field->number : id).get<Value>();
  }

  template <class Value>
  TFMEM_INLINE static Result<void> store_singular(ErasedMessage message, const FieldId& id,
                                                  const Value& value) {
    const FieldDescriptor* const field = id.find_in(*message.type);
    if constexpr (std::is_arithmetic_v<Value>) {
      if (field != nullptr && !field->repeated && Argument(value).is_number_of(*field)) [[likely]] {
        access_of(*field).put(const_cast<void*>(message.address), {}, to_cell(value));
        return {};
      }
    }
    return singular(message, field != nullptr ? field->number : id).store(value);
  }

  [[nodiscard]] Result<bool> has() const {
    if (!found_) return found_.error();
    return is_present();
  }

  [[nodiscard]] Result<std::size_t> size() const {
    if (!found_) return found_.error();
    return access_of(*field_).size(message_);
  }

  template <class Value>
  [[nodiscard]] Result<Value> get() const {
    if (!found_) return found_.error();
    if (field_->shape == Shape::plain || is_present()) {
      return to_value<Value>(*field_, access_of(*field_).get(message_, place_.value_or(Cell{})));
    }
    if (place_) return no_element(*place_);
    return to_value<Value>(*field_, default_cell(*field_));
  }

  template <class Variant>
  [[nodiscard]] Result<std::vector<Variant>> keys() const {
    if (!found_) return found_.error();
    std::vector<Variant> all;
    access_of(*field_).each(message_, [&](Cell key, Cell) {
      all.push_back(to_variant<Variant>(*field_, field_->key_type, key));
      return true;
    });
    return all;
  }

  // The rest require a message that may be changed. With no place, a list grows at its end. Each
  // `store` copies first, since making room may move or destroy the value.

  TFMEM_INLINE Result<void> store(const Argument& value) const {
    if (TFMEM_RARELY(!found_ || place_ || !value.is_number_of(*field_)))
      return convert_and_store(value);
    put(value.cell());
    return {};
  }

  template <Message T>
  Result<void> store(const T& value) const {
    if (Result<void> checked = check_message(ValueKind::of<T>()); !checked) return checked;
    T copy = value;
    *static_cast<T*>(put({})) = std::move(copy);
    return {};
  }

  /// Gives a submessage, which is made present if it is not.
  template <class Reference>
  Result<Reference> open() const {
    if (Result<void> checked = check_message({FieldType::message}); !checked) {
      return std::move(checked).error();
    }
    return ReflectionAccess::make<Reference>(ErasedMessage{field_->message_type(), put({})});
  }

  Result<void> clear() const {
    if (found_)
      place_ ? access_of(*field_).erase(message_, *place_) : access_of(*field_).clear(message_);
    return found_;
  }

 private:
  TFMEM_NOINLINE static FieldSlot singular(ErasedMessage message, FieldId id) {
    return {message, id, Wanted::singular};
  }

  Result<void> convert_and_store(const Argument& value) const {
    if (Result<void> checked = check_place(); !checked) return checked;
    Result<Cell> cell = value.as_value(*field_);
    if (!cell) return std::move(cell).error();
    put(is_string_like(field_->type) ? Cell::of(std::string(cell->text())) : *cell);
    return {};
  }

  [[nodiscard]] TFMEM_INLINE std::string_view mismatch(Wanted wanted) const {
    if (wanted == Wanted::singular && field_->repeated) return "needs an index or a key";
    if (wanted == Wanted::repeated && !field_->repeated) return "is no list or map";
    if (wanted == Wanted::list && field_->shape != Shape::list) return "is no list";
    return wanted == Wanted::map && field_->shape != Shape::map ? "is no map" : "";
  }

  [[nodiscard]] bool is_present() const {
    if (place_) {
      return field_->shape == Shape::map ? access_of(*field_).contains(message_, *place_)
                                         : place_->bits < access_of(*field_).size(message_);
    }
    const auto index = static_cast<std::size_t>(field_ - type_.fields.data());
    const FieldGroup& group = access_of(type_).groups[index / FieldGroup::size];
    return (group.present(message_) >> index % FieldGroup::size & 1) != 0;
  }

  [[nodiscard]] Result<void> check_place() const {
    if (found_ && place_ && field_->shape == Shape::list && !is_present())
      return no_element(*place_);
    return found_;
  }

  [[nodiscard]] Result<void> check_message(const ValueKind& given) const {
    Result<void> checked = check_place();
    if (!checked || given.suits(ValueKind::of(*field_))) return checked;
    return type_error(*field_, ValueKind::of(*field_), given);
  }

  void* put(Cell value) const {
    return access_of(*field_).put(message_, place_.value_or(list_end), value);
  }

  [[nodiscard]] TFMEM_COLD Error no_element(Cell place) const {
    const bool is_map = field_->shape == Shape::map;
    Error error{.code = ErrorCode::bad_value, .cause = is_map ? "no such key" : "no such element"};
    prepend_key(error, is_map ? field_->key_type : FieldType::uint64, place);
    prepend_field(error, field_->name);
    return error;
  }

  const MessageDescriptor& type_;
  void* message_;
  const FieldDescriptor* field_;
  std::optional<Cell> place_;
  Result<void> found_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
