#pragma once

// The rare paths of a `Result`.

#include <cstdio>
#include <cstdlib>
#include <new>
#include <utility>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/attributes.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

[[noreturn]] TFMEM_COLD inline void abort_with(const char* cause) {
  std::fprintf(stderr, "tfmem: %s\n", cause);
  std::abort();
}

[[noreturn]] TFMEM_COLD inline void abort_with(const Error& error) {
  abort_with(error.message().c_str());
}

#if defined(__cpp_exceptions) || defined(_CPPUNWIND)
/// What a failed access does. A function that calls `raise` takes this as a template argument, so
/// that the linker keeps both its builds in a program that has objects with and without exceptions.
using OnBadAccess = struct Throw {
  template <class Exception, class... Arguments>
  [[noreturn]] TFMEM_COLD static void raise(const Arguments&... arguments) {
    throw Exception(arguments...);
  }
};
#else
using OnBadAccess = struct Abort {
  template <class Exception, class... Arguments>
  [[noreturn]] TFMEM_COLD static void raise(const Arguments&... arguments) {
    abort_with(Exception(arguments...).what());
  }
};
#endif

// An `Error` is large and rare, so these keep its handling out of every caller's code.

TFMEM_COLD inline void construct_error(Error* at, const Error& from) { ::new (at) Error(from); }
TFMEM_COLD inline void construct_error(Error* at, Error&& from) noexcept {
  ::new (at) Error(std::move(from));
}
TFMEM_COLD inline void destroy_error(Error* error) noexcept { error->~Error(); }

/// Stands in for the value of a `Result<void>`.
struct Success {};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
