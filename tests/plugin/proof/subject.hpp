#pragma once

// A generated message with its type erased, so that all of libprotobuf's side is compiled once.

#include <span>
#include <string>
#include <string_view>

#include <tfmem/binary.hpp>
#include <tfmem/json.hpp>
#include <tfmem/reflection.hpp>
#include <tfmem/text.hpp>
#include <tfmem/well_known/pack.hpp>

namespace proof {

enum class Format { binary, json, text };

using AnyTypes = decltype(tfmem::ParseOptions::any_types);

struct Subject {
  tfmem::MessageView (*blank)();
  /// Reads a message in one format, and writes it in another.
  tfmem::Result<std::string> (*convert)(Format from, std::string_view input, Format to);
};

// subjects.py writes the file that defines these three.

std::span<const Subject> subjects();
/// What a `google.protobuf.Any` may hold.
AnyTypes payload_types();
std::span<const std::string_view> payload_names();

template <class T>
tfmem::MessageView blank() {
  return tfmem::reflect(tfmem::default_instance<T>());
}

template <class T>
tfmem::Result<std::string> convert(Format from, std::string_view input, Format to) {
  T message;
  const tfmem::ParseOptions options{.any_types = payload_types()};
  const tfmem::Result<void> read = from == Format::binary ? tfmem::decode_into(input, message)
                                   : from == Format::json
                                       ? tfmem::from_json_into(input, message, options)
                                       : tfmem::from_text_into(input, message, options);
  if (!read) return read.error();
  if (to == Format::binary) return tfmem::encode(message);
  if (to == Format::json) return tfmem::to_json(message, {.any_types = payload_types()});
  return tfmem::to_text(message, {.any_types = payload_types()});
}

template <class T>
inline constexpr Subject subject{&blank<T>, &convert<T>};

}  // namespace proof
