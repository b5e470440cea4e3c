#pragma once

// A missing header is the one error after which every compiler stops.
#if !defined(__cpp_concepts) || __cpp_concepts < 201907L
#include <tfmem needs C++20: compile with -std=c++20 or later>
#endif

// The build reads the version from these three lines.
#define TFMEM_VERSION_MAJOR 1
#define TFMEM_VERSION_MINOR 4
#define TFMEM_VERSION_PATCH 0

#ifdef TFMEM_SMALL_CODE
#define TFMEM_PASTE_VERSION(major, minor, patch) v##major##_##minor##_##patch##_small_code
#else
#define TFMEM_PASTE_VERSION(major, minor, patch) v##major##_##minor##_##patch
#endif
#define TFMEM_EXPAND_VERSION(major, minor, patch) TFMEM_PASTE_VERSION(major, minor, patch)

/// The inline namespace around the whole library, which lets two releases share a process.
/// `TFMEM_SMALL_CODE` changes what many functions do, so it gives the namespace another name too.
#define TFMEM_RELEASE \
  TFMEM_EXPAND_VERSION(TFMEM_VERSION_MAJOR, TFMEM_VERSION_MINOR, TFMEM_VERSION_PATCH)
