#pragma once

// Protobuf's well-known types, under their own names: `google.protobuf.Duration` is
// `tfmem::Duration`.

#include "tfmem/well_known/any.hpp"
#include "tfmem/well_known/duration.hpp"
#include "tfmem/well_known/empty.hpp"
#include "tfmem/well_known/field_mask.hpp"
#include "tfmem/well_known/pack.hpp"
#include "tfmem/well_known/struct.hpp"
#include "tfmem/well_known/timestamp.hpp"
#include "tfmem/well_known/wrappers.hpp"
