#pragma once

// The one line that `<<` prints. It is what `to_text` gives, but it follows the field list itself,
// so that a file which includes only a message does not compile the descriptors.

#include <cstdint>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/bytes.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/print/lines.hpp"
#include "tfmem/detail/print/unknown.hpp"
#include "tfmem/detail/schema/edit.hpp"
#include "tfmem/detail/schema/fields.hpp"
#include "tfmem/schema/enums.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class LinePrinter {
 public:
  template <class T>
  static std::string print(const T& message) {
    LinePrinter printer;
    printer.write_message(message);
    return std::move(printer.out_).finish();
  }

 private:
  template <class T>
  void write_message(const T& message) {
    each_present_field(message, [this]<class F>(F, const auto& held) {
      if constexpr (F::shape == Shape::map) {
        this->write_map(F::name, F::key_type, F::type, held);
      } else if constexpr (F::shape == Shape::list) {
        for (const auto& element : held)
          this->write_value<typename F::Value>(F::name, F::type, element);
      } else {
        this->write_value(F::name, F::type, held);
      }
    });
    if constexpr (KeepsUnknownFields<T>) {
      if (!message.unknown_fields.empty())
        UnknownFieldWriter::write(out_, message.unknown_fields.bytes());
    }
  }

  template <class Map>
  void write_map(std::string_view name, FieldType key_type, FieldType type, const Map& map) {
    for (const auto& [key, value] : map) {
      out_.open_block(PaddedName(name));
      write_value("key", key_type, key);
      write_value("value", type, value);
      out_.close_block();
    }
  }

  template <class Value>
  TFMEM_NOINLINE void write_value(std::string_view name, [[maybe_unused]] FieldType type,
                                  const Value& value) {
    const PaddedName padded(name);
    if constexpr (Message<Value>) {
      out_.open_block(padded);
      write_message(value);
      out_.close_block();
    } else if constexpr (ByteRange<Value>) {
      out_.write_string(padded, Bytes(value).view());
    } else {
      if constexpr (Enumeration<Value>) {
        const std::string_view word = tfmem::name_of(value);
        if (!word.empty()) return out_.write_word(padded, word);
      }
      out_.write_number(padded, type, bits_of(value));
    }
  }

  TextLines out_{/*single_line=*/true};
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
