#pragma once

// For a header that only names a view.

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
class View;

}  // namespace tfmem::inline TFMEM_RELEASE
