#include "two_releases/release.hpp"

#include <tfmem/binary.hpp>
#include <tfmem/messages/memory_stats.hpp>

Release RELEASE_NAME() {
  using tfmem::MemoryStats;
  return {
      .major_version = TFMEM_VERSION_MAJOR,
      .default_instance = &tfmem::default_instance<MemoryStats>(),
      .encode =
          [](std::int64_t size) {
            return tfmem::encode(MemoryStats{.temp_memory_size = size}).value();
          },
      .decode =
          [](const std::string& bytes) {
            return tfmem::decode<MemoryStats>(bytes).value().temp_memory_size;
          },
  };
}
