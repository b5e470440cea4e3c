#pragma once

// What a library that embeds its own copy of tfmem might export. release.cpp is compiled three
// times, and sees another version or build of tfmem each time.

#include <cstdint>
#include <string>

struct Release {
  int major_version;
  /// The linker would merge the two if both releases gave them the same name.
  const void* default_instance;
  std::string (*encode)(std::int64_t temp_memory_size);
  std::int64_t (*decode)(const std::string& bytes);
};

Release this_release();
Release next_release();
Release small_code_release();
