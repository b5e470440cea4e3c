#pragma once

// Declaring a message, and what every message can do with no format: `==`, `<<`, `std::hash`,
// `clear`, `merge`, `check_required`, `default_instance`, fields by their names, and the names of
// enums.

#include "tfmem/core/arena.hpp"
#include "tfmem/core/codec.hpp"
#include "tfmem/schema/access.hpp"
#include "tfmem/schema/box.hpp"
#include "tfmem/schema/compare.hpp"
#include "tfmem/schema/declare.hpp"
#include "tfmem/schema/edit.hpp"
#include "tfmem/schema/enums.hpp"
#include "tfmem/schema/field.hpp"
#include "tfmem/schema/holder.hpp"
#include "tfmem/schema/print.hpp"
#include "tfmem/schema/required.hpp"
#include "tfmem/schema/unknown_fields.hpp"
#include "tfmem/schema/wide_variant.hpp"
