// Built without exceptions, and linked ahead of mixed_test.cpp.

#include "no_exceptions/strict.hpp"

#include "tfmem/binary.hpp"
#include "tfmem/messages/memory_stats.hpp"

std::int64_t strict::temp_memory_size(std::string_view bytes) {
  const tfmem::Box<int> zero(0);
  return tfmem::decode<tfmem::MemoryStats>(bytes).value().temp_memory_size + zero.value();
}
