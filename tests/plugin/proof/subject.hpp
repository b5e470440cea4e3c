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

/// The same message as the option `arena` writes it, which is read only from binary.
struct ArenaSubject {
  std::string_view full_name;
  tfmem::Result<std::string> (*convert)(std::string_view input, Format to);
};

// subjects.py writes the files that define these four.

std::span<const Subject> subjects();
std::span<const ArenaSubject> arena_subjects();
/// What a `google.protobuf.Any` may hold.
AnyTypes payload_types();
std::span<const std::string_view> payload_names();

template <class T>
tfmem::MessageView blank() {
  return tfmem::reflect(tfmem::default_instance<T>());
}

template <class T>
tfmem::Result<std::string> write(const T& message, Format to) {
  if (to == Format::binary) return tfmem::encode(message);
  if (to == Format::json) return tfmem::to_json(message, {.any_types = payload_types()});
  return tfmem::to_text(message, {.any_types = payload_types()});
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
  return proof::write(message, to);
}

template <class T>
tfmem::Result<std::string> convert_in_arena(std::string_view input, Format to) {
  tfmem::Arena arena;
  const tfmem::Result<T> message = tfmem::decode<T>(input, arena);
  if (!message) return message.error();
  return proof::write(*message, to);
}

template <class T>
inline constexpr Subject subject{&blank<T>, &convert<T>};

template <class T>
inline constexpr ArenaSubject arena_subject{tfmem::descriptor<T>().full_name, &convert_in_arena<T>};

}  // namespace proof
