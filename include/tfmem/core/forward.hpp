#pragma once

// For a header that only names these types.

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE {

template <class T>
class View;

template <class T>
class Builder;

class Arena;

struct JsonWriteOptions;
struct TextWriteOptions;
struct ParseOptions;

}  // namespace tfmem::inline TFMEM_RELEASE
