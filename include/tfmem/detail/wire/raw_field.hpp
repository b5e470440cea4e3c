#pragma once

// Reading a field that no schema describes.

#include <cstdint>
#include <string_view>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/wire/reader.hpp"
#include "tfmem/detail/wire/tag.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A tag and what follows it. The start and the end of a group are a token each.
struct Token {
  std::uint32_t tag = 0;
  std::uint64_t value = 0;
  std::string_view payload{};
};

/// Reads what follows `token.tag`.
TFMEM_INLINE bool read_token_value(Reader<>& reader, Token& token) {
  switch (wire_type_of(token.tag)) {
    case WireType::varint:
      return reader.number<WireType::varint>(token.value);
    case WireType::fixed64:
      return reader.number<WireType::fixed64>(token.value);
    case WireType::fixed32:
      return reader.number<WireType::fixed32>(token.value);
    case WireType::length_delimited:
      return reader.payload(token.payload);
    default:
      return true;
  }
}

/// Reads the field whose tag stands from `start` to `at`, and passes each of its tokens to
/// `sink(token, open_groups)`, which returns false to fail. Returns the field's end, or null.
template <class Sink>
TFMEM_NOINLINE const char* read_raw_field(std::uint32_t tag, const char* start, const char* at,
                                          const char* end, Input& input, Sink sink,
                                          int open_groups = 0) {
  Reader<> reader{at, end, input};
  Token token{.tag = tag};
  if (wire_type_of(tag) == WireType::end_group) {
    input.fail(ErrorCode::bad_group, start);
    return nullptr;
  }
  if (!read_token_value(reader, token) || !sink(token, open_groups)) return nullptr;
  if (wire_type_of(tag) != WireType::start_group) return reader.at;

  if (!input.enter(start)) return nullptr;
  const std::uint32_t closing_tag = make_tag(number_of(tag), WireType::end_group);
  for (;;) {
    const char* const inner_start = reader.at;
    std::uint32_t inner = 0;
    if (!reader.tag(inner)) return nullptr;
    if (inner == closing_tag) break;
    if (!reader.resume(
            read_raw_field(inner, inner_start, reader.at, end, input, sink, open_groups + 1))) {
      return nullptr;
    }
  }
  input.leave();
  return sink(Token{.tag = closing_tag}, open_groups + 1) ? reader.at : nullptr;
}

/// The sink that makes `read_raw_field` skip.
struct IgnoreTokens {
  constexpr bool operator()(const Token&, int) const { return true; }
};

/// The first of some well-formed fields, with a group's content as its payload. Sets its `size`.
inline Token first_field_of(std::string_view encoded, std::size_t& size) {
  Input input(encoded, no_limits, nullptr);
  Reader<> reader{input.begin(), input.end(), input};
  Token token;
  bool valid = reader.tag(token.tag) && read_token_value(reader, token);
  if (valid && wire_type_of(token.tag) == WireType::start_group) {
    const char* const content = reader.at;
    valid = reader.resume(
        read_raw_field(token.tag, input.begin(), content, reader.end, input, IgnoreTokens{}));
    // The closing tag is as long as the opening one.
    if (valid) token.payload = {content, reader.at - (content - input.begin())};
  }
  size = valid ? static_cast<std::size_t>(reader.at - input.begin()) : encoded.size();
  return token;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
