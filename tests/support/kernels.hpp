#pragma once

#include <string_view>

#include "tfmem/detail/simd/choose_kernel.hpp"

namespace support {

/// Calls `visit(name)` once with each kernel that this processor has as the active one.
template <class Visit>
void for_each_kernel(Visit&& visit) {
  using tfmem::detail::active_kernel, tfmem::detail::Kernel;
  constexpr std::string_view names[] = {"portable", "avx2", "avx512"};
  static const Kernel best = tfmem::detail::best_kernel();
  const struct Restore {
    Kernel before = active_kernel;
    ~Restore() { active_kernel = before; }
  } restore;
  for (int kernel = 0; kernel <= static_cast<int>(best); ++kernel) {
    active_kernel = static_cast<Kernel>(kernel);
    visit(names[kernel]);
  }
}

}  // namespace support
