#pragma once

#include <cstddef>
#include <cstdint>
#include <iosfwd>
#include <optional>
#include <string>
#include <string_view>

#include "tfmem/core/version.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/core/error_words.hpp"

namespace tfmem::inline TFMEM_RELEASE {

enum class ErrorCode : std::uint8_t {
  truncated,         ///< The input, or a submessage, ends inside a field or record.
  bad_varint,        ///< A varint has more than ten bytes.
  bad_tag,           ///< A field number or wire type that protobuf does not allow.
  bad_length,        ///< A field's length that protobuf does not allow.
  bad_group,         ///< An end-group tag that closes no open group.
  bad_prefix,        ///< The length in front of a delimited message is malformed.
  invalid_utf8,      ///< A string is not UTF-8.
  size_limit,        ///< Past `Limits::max_bytes`.
  depth_limit,       ///< Past `Limits::max_depth`.
  memory_limit,      ///< Past `Limits::max_memory`.
  buffer_too_small,  ///< The encoded message does not fit the caller's buffer.
  aliased,           ///< A call's input and output share memory.
  io,                ///< A stream or file could not be read or written.
  syntax,            ///< Malformed JSON or text.
  unknown_name,      ///< No field, enum value or message has this name or number.
  duplicate,         ///< A field, oneof or map key is given twice.
  bad_value,         ///< A value is out of range, or has the wrong form.
  not_modelled,      ///< The call would drop a field that is declared `unmodelled`.
  wrong_type,        ///< A field, message or file is of another type than was asked for.
  checksum,          ///< A record does not match its checksum.
  no_answer,         ///< The data cannot answer the question that an analysis asks.
  missing_required,  ///< A required field is absent.
};

/// Why a call failed, and where.
struct Error {
  ErrorCode code{};
  /// The cause in words. Where it is empty, `message()` uses the usual words for `code`.
  std::string cause{};
  /// The field at fault, such as `dev_stats[0].node_stats[12].node_name`.
  std::string path{};
  /// Bytes from the start of the input.
  std::optional<std::uint64_t> offset{};
  /// Counted from 1 in JSON, text and logs; 0 elsewhere. Columns count characters, not bytes.
  std::size_t line = 0;
  std::size_t column = 0;
  /// Set by the calls that open a file.
  std::string file{};

  /// One line, such as `dev_stats[0].device: invalid UTF-8 at byte 4711`.
  [[nodiscard]] std::string message() const;

 private:
  static constexpr std::string_view usual_cause(ErrorCode what) {
    switch (what) {
      case ErrorCode::truncated:
        return "the data is cut short";
      case ErrorCode::bad_varint:
        return "a varint of more than ten bytes";
      case ErrorCode::bad_tag:
        return "invalid field number or wire type";
      case ErrorCode::bad_length:
        return "invalid field length";
      case ErrorCode::bad_group:
        return "an end-group tag that closes no open group";
      case ErrorCode::bad_prefix:
        return "invalid length prefix";
      case ErrorCode::invalid_utf8:
        return "invalid UTF-8";
      case ErrorCode::buffer_too_small:
        return "the buffer is too small for the message";
      case ErrorCode::aliased:
        return "the input and the output share memory";
      case ErrorCode::io:
        return "the stream failed";
      case ErrorCode::missing_required:
        return "a required field is missing";
      default:
        return "invalid input";
    }
  }
};

TFMEM_COLD inline std::string Error::message() const {
  std::string text;
  for (const std::string* const place : {&file, &path}) {
    detail::append_text(text, *place);
    if (!place->empty()) detail::append_text(text, ": ");
  }
  detail::append_text(text, cause.empty() ? usual_cause(code) : cause);
  if (line != 0) {
    detail::append_number(text, " at line ", line);
    if (column != 0) detail::append_number(text, ", column ", column);
  } else if (offset) {
    detail::append_number(text, " at byte ", *offset);
  }
  return text;
}

template <class Traits>
std::basic_ostream<char, Traits>& operator<<(std::basic_ostream<char, Traits>& stream,
                                             const Error& error) {
  return stream << error.message();
}

}  // namespace tfmem::inline TFMEM_RELEASE
