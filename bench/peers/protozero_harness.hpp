#pragma once

#include <cstddef>
#include <cstdint>
#include <protozero/buffer_fixed.hpp>
#include <protozero/buffer_string.hpp>
#include <protozero/pbf_reader.hpp>
#include <protozero/pbf_writer.hpp>
#include <span>
#include <string>
#include <string_view>

#include "harness.hpp"

namespace bench {

using protozero::pbf_reader;

constexpr std::uint32_t varint(std::uint32_t number) { return number << 3; }
constexpr std::uint32_t fixed64(std::uint32_t number) { return number << 3 | 1; }
constexpr std::uint32_t payload(std::uint32_t number) { return number << 3 | 2; }
constexpr std::uint32_t fixed32(std::uint32_t number) { return number << 3 | 5; }

inline void read_string(pbf_reader& in, std::string& text) {
  const protozero::data_view view = in.get_view();
  text.assign(view.data(), view.size());
}

/// The element of a used list to overwrite, or a new one.
template <class List>
auto& next_element(List& list, std::size_t index) {
  return index < list.size() ? list[index] : list.emplace_back();
}

/// Times `read(bytes, new_message)`, `reread(bytes, used_message)` and `write(writer, message)`.
/// They are flattened, since protozero is far slower unless its reader and writer stay in
/// registers.
template <class T, Inlining reading = Inlining::flattened, class Read, class Reread, class Write>
void add_protozero_codec(const Pool& pool, Read read, Reread reread, Write write) {
  constexpr Inlining flattened = Inlining::flattened;
  const auto parse = [read](std::string_view bytes) {
    T message;
    read({bytes.data(), bytes.size()}, message);
    return message;
  };
  add<reading>(pool, "decode new", {"protozero"}, &pool.messages,
               [parse](std::string_view bytes) { keep(parse(bytes)); });
  add<reading>(pool, "decode used", {"protozero"}, &pool.messages,
               [reread, message = T{}](std::string_view bytes) mutable {
                 reread({bytes.data(), bytes.size()}, message);
               });

  const auto objects = parse_all(pool, parse);
  add_encode<flattened>(
      pool, {"protozero", "fixed buffer"}, objects,
      [write](const T& message, std::span<char> buffer) {
        protozero::fixed_size_buffer_adaptor fixed(buffer.data(), buffer.size());
        write(protozero::basic_pbf_writer<protozero::fixed_size_buffer_adaptor>(fixed), message);
        return fixed.size();
      });
  add_encode<flattened>(pool, {"protozero", "reused string"}, objects,
                        [write, bytes = std::string()](const T& message, std::span<char>) mutable {
                          bytes.clear();
                          write(protozero::pbf_writer(bytes), message);
                          keep(*bytes.data());
                          return bytes.size();
                        });
}

}  // namespace bench
