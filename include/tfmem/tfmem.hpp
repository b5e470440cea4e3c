#pragma once

// All of tfmem but <tfmem/report.hpp>. For a quicker build, include one message and one format
// instead, such as <tfmem/messages/memory_stats.hpp> and <tfmem/binary.hpp>.

#include "tfmem/analysis.hpp"
#include "tfmem/any.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/files.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages.hpp"
#include "tfmem/reflection.hpp"
#include "tfmem/schema.hpp"
#include "tfmem/text.hpp"
#include "tfmem/view.hpp"
#include "tfmem/well_known.hpp"
