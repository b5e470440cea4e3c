#pragma once

// Makes event files.

#include <cstdint>
#include <string>
#include <string_view>

#include "files/event.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/detail/memory/trace/tfrecord.hpp"

namespace event_writer {

template <class Word>
std::string bytes_of(Word word) {
  std::string bytes(sizeof word, '\0');
  tfmem::detail::store(bytes.data(), word);
  return bytes;
}

inline std::string with_checksum(const std::string& bytes) {
  return bytes + bytes_of(tfmem::detail::tfrecord_checksum(bytes));
}

inline std::string header(std::uint64_t length) { return with_checksum(bytes_of(length)); }

inline std::string record(const std::string& data) {
  return header(data.size()) + with_checksum(data);
}

inline std::string event(const Event& message) { return record(tfmem::encode(message).value()); }

inline std::string tagged(std::int64_t step, std::string_view tag, std::string_view run_metadata) {
  return event({.wall_time = 1.5, .step = step, .tagged_run_metadata = {{tag, run_metadata}}});
}

}  // namespace event_writer
