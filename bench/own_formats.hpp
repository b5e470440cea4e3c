#pragma once

// tfmem's JSON and text, for a message of any type.

#include <memory>
#include <string>
#include <vector>

#include "harness.hpp"
#include "own.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace bench {

template <class T, class Objects, class Print, class Parse>
void add_tfmem_format(const Pool& pool, const std::string& format, const Objects& objects,
                      Print print, Parse parse) {
  const auto texts = std::make_shared<std::vector<std::string>>();
  for (const T& message : *objects) {
    texts->push_back(print(message));
    require(parse(texts->back()).has_value());
  }
  add(pool, format + " write", tfmem_contender(), objects,
      [print](const T& message) { keep(print(message)); });
  add(pool, format + " read", tfmem_contender(), texts, [parse](const std::string& text) {
    const auto message = parse(text);
    keep(*message);
  });
}

template <class T>
void add_tfmem_formats(const Pool& pool) {
  const auto objects = decode_all<T>(pool);
  add_tfmem_format<T>(
      pool, "JSON", objects, [](const T& message) { return tfmem::to_json(message).value(); },
      [](const std::string& text) { return tfmem::from_json<T>(text); });
  add_tfmem_format<T>(
      pool, "text", objects, [](const T& message) { return tfmem::to_text(message); },
      [](const std::string& text) { return tfmem::from_text<T>(text); });
}

}  // namespace bench
