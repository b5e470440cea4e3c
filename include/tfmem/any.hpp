#pragma once

// A message whose type is chosen at run time.
//
//   AnyMessage any = message;       works with encode, decode_into, merge, to_json, reflect, ...
//   any.as<T>()                     the message, or null
//   make_message(full_name)         Result<AnyMessage>, of a built-in type

#include "tfmem/any/any_message.hpp"
#include "tfmem/any/by_name.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/text.hpp"
