#pragma once

// Protobuf's JSON format, for any message.
//
//   to_json(message, JsonWriteOptions)           Result<std::string>
//   from_json<T>(text, ParseOptions)             Result<T>
//   from_json_into(text, message, ParseOptions)  Result<void>

#include "tfmem/detail/json/read.hpp"
#include "tfmem/detail/json/write.hpp"
#include "tfmem/schema.hpp"
