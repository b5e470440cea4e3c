#include "library.hpp"

#include <tfmem/core/version.hpp>

int release_of_tfmem() { return TFMEM_VERSION_MAJOR; }
