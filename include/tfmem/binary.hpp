#pragma once

// Protobuf's binary format, for any message.
//
//   encode(message)                        Result<std::string>
//   encode_to(message, buffer)             Result<std::size_t>, with no allocation
//   encode_to(message, ostream)            Result<void>
//   append(message, container)             Result<void>
//   encoded_size(message)                  std::size_t
//   Builder<T>                             a message for these calls, encoded as it grows
//
//   decode<T>(bytes or istream)            Result<T>
//   decode<T>(bytes, arena)                Result<T>, for a T that owns nothing
//   decode_into(bytes or istream, message) Result<void>, reusing the message's capacity
//   merge_from(bytes or istream, message)  Result<void>
//   for_each<Target, Root>(bytes, visit)   Result<void>, without building the Root
//   view<T>(bytes)                         Result<View<T>>; see view.hpp
//
//   write_delimited(message, ostream or container)  Result<void>
//   write_delimited(message, buffer)                Result<std::size_t>
//   read_delimited<T>(istream or bytes&)            Result<std::optional<T>>
//   delimited<T>(istream or bytes)                  a range of Result<T>
//
// Known fields are written in number order, and then the unknown ones in the order they arrived.
// Map entries are in the order of libprotobuf's deterministic mode.
//
// These are errors here, though not in libprotobuf:
//
// - encoding a string that is not UTF-8, or a message that nests past `max_depth`;
// - a tag with bits past the 32nd, which libprotobuf drops;
// - a delimited prefix past 2^31 - 1, which libprotobuf cuts to 32 bits;
// - ten continuation bytes in place of a prefix, which libprotobuf takes for a clean end.

#include "tfmem/binary/builder.hpp"
#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/delimited.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/binary/for_each.hpp"
#include "tfmem/binary/stream.hpp"
#include "tfmem/schema.hpp"
