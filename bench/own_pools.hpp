#pragma once

// The pools as tfmem's types. The generated `tfmem::TensorMemoryStats` cannot share a file with
// them.

#include <string_view>

#include "harness.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages.hpp"

namespace bench {

template <class Visit>
void for_each_pool(Visit visit) {
  for_each_pool_as<tfmem::AllocationDescription, tfmem::MemoryStats, tfmem::MemAllocatorStats,
                   tfmem::TensorMemoryStats, tfmem::StepStats, tfmem::MemoryDump>(
      []<class T>() { return tfmem_schema(tfmem::Type<T>{}).full_name; }, visit);
}

/// tfmem as users get it, or with a lesser kernel forced under another name.
inline Contender tfmem_contender(std::string name = "tfmem",
                                 tfmem::detail::Kernel kernel = tfmem::detail::best_kernel()) {
  return {std::move(name), "", [kernel] { tfmem::detail::active_kernel = kernel; }};
}

template <class T>
auto decode_all(const Pool& pool) {
  return parse_all(pool, [](std::string_view bytes) { return tfmem::decode<T>(bytes).value(); });
}

}  // namespace bench
