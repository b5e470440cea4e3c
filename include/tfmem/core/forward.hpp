#pragma once

// For a header that only names a view, a builder, or the options of a format.

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
class View;

template <class T>
class Builder;

struct JsonWriteOptions;
struct TextWriteOptions;
struct ParseOptions;

}  // namespace tfmem::inline TFMEM_RELEASE
