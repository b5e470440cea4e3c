#pragma once

// Every built-in message, with no format.

#include "tfmem/messages/allocation_description.hpp"
#include "tfmem/messages/data_type.hpp"
#include "tfmem/messages/log_memory.hpp"
#include "tfmem/messages/mem_allocator_stats.hpp"
#include "tfmem/messages/memory_dump.hpp"
#include "tfmem/messages/memory_log_record.hpp"
#include "tfmem/messages/memory_stats.hpp"
#include "tfmem/messages/run_metadata.hpp"
#include "tfmem/messages/step_stats.hpp"
#include "tfmem/messages/tensor_description.hpp"
#include "tfmem/messages/tensor_memory_stats.hpp"
#include "tfmem/messages/tensor_shape.hpp"
#include "tfmem/messages/xplane.hpp"
