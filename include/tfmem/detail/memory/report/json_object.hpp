#pragma once

// Writes the analysis's results as JSON, straight from where they are. A result that is a message
// has its keys in its field list. One that holds a `Result` cannot be a message, so it has a
// `write_keys` function in place of a field list.

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tfmem/detail/json/escape.hpp"
#include "tfmem/detail/json/layout.hpp"
#include "tfmem/detail/memory/report/characters.hpp"
#include "tfmem/detail/print/floats.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class ResultsJson : JsonLayout {
 public:
  ResultsJson() : JsonLayout(1) {}

  void key(std::string_view name, const auto& content) {
    out_.stop_at(start_item(0));
    out_.put('"');
    out_.put(name);
    out_.put("\": ");
    write(content);
  }

  /// Leaves out what is not set.
  template <class T>
  void key(std::string_view name, const std::optional<T>& content) {
    if (content) key(name, *content);
  }

  /// Writes the key `reason` in place of what is unknown.
  template <class T>
  void key_or_reason(std::string_view name, const Result<T>& content) {
    content ? key(name, *content) : key("reason", content.error().message());
  }

  /// Writes a key's content by calling `write_all`, which calls `key`.
  void object(std::string_view name, auto write_all) { key(name, Nested{'{', '}', write_all}); }

  /// The same for a list, where `write_all` calls `element`.
  void list(std::string_view name, auto write_all) { key(name, Nested{'[', ']', write_all}); }

  /// Writes an object into a list by calling `write_all`, which calls `key`.
  void element(auto write_all) {
    out_.stop_at(start_item(0));
    write(Nested{'{', '}', write_all});
  }

  std::string text_of(const auto& whole) && {
    write(whole);
    end_text();
    return std::move(out_).take();
  }

 private:
  struct Nested {
    char opening;
    char closing;
    std::function<void()> write_all;
  };

  void write(const Nested& nested) {
    open(nested.opening);
    nested.write_all();
    put_closing(nested.closing);
  }

  template <class T>
  void write(const std::vector<T>& items) {
    open('[');
    for (const T& item : items) {
      out_.stop_at(start_item(0));
      write(item);
    }
    put_closing(']');
  }

  template <class T>
  void write(const T& content) {
    if constexpr (std::is_convertible_v<T, std::string_view>) {
      out_.put('"');
      // Only text that is not UTF-8 could fail.
      static_cast<void>(write_json_escaped(out_, escaped(content, Controls::keep)));
      out_.put('"');
    } else if constexpr (std::is_same_v<T, bool>) {
      out_.put(content ? "true" : "false");
    } else if constexpr (std::is_integral_v<T>) {
      out_.put(std::to_string(content));
    } else if constexpr (std::is_same_v<T, double>) {
      // Every such figure is a share, and so is finite.
      out_.stop_at(put_float(out_.room(number_room), content));
    } else {
      open('{');
      write_keys(*this, content);
      put_closing('}');
    }
  }
};

template <Message T>
void write_keys(ResultsJson& json, const T& message) {
  for_each_field<T>([&](auto field) { json.key(field.name, message.*field.member); });
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
