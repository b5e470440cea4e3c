#include <tfmem/binary.hpp>
#include <tfmem/messages/memory_stats.hpp>

int main() {
  return tfmem::encode(tfmem::MemoryStats{.temp_memory_size = 1}).value() == "\x08\x01" ? 0 : 1;
}
