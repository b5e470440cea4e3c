#pragma once

// Fields by name or number at run time, for any message.
//
//   descriptor<T>()    the names, numbers and types of a message's fields, or an enum's values
//   reflect(message)   a MessageView, which reads fields, or a MessageRef, which also writes them

#include "tfmem/reflection/describe.hpp"
#include "tfmem/reflection/message_ref.hpp"
#include "tfmem/reflection/message_view.hpp"
#include "tfmem/schema.hpp"
