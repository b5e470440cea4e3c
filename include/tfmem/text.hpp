#pragma once

// Protobuf's text format, for any message.
//
//   to_text(message, TextWriteOptions)           std::string
//   from_text<T>(text, ParseOptions)             Result<T>
//   from_text_into(text, message, ParseOptions)  Result<void>
//
//   stream << message                            one line
//   std::format("{}", message)                   one line, or many with "{:#}"

#include "tfmem/detail/text/format.hpp"
#include "tfmem/detail/text/read.hpp"
#include "tfmem/detail/text/write.hpp"
#include "tfmem/schema.hpp"
