#pragma once

// The files that people mistake for those that tfmem reads, and what to do about each.

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include "tfmem/core/error.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline Error wrong_file(std::string_view cause) {
  return {.code = ErrorCode::wrong_type, .cause = std::string(cause)};
}

inline constexpr const char* chrome_timeline =
    "another kind of file: a Chrome timeline, which tfmem does not read; use the RunMetadata that "
    "it was made from, or the profiler's *.xplane.pb";

inline constexpr const char* pprof_profile =
    "another kind of file: a pprof profile, such as jax.profiler.save_device_memory_profile "
    "writes; open it with pprof, or record a *.xplane.pb with jax.profiler.trace";

inline constexpr const char* quoted_message =
    "the message is inside a quoted string, as in Python's repr or a JSON log; write it to a file "
    "of its own, with open(path, 'wb').write(message.SerializeToString())";

inline constexpr const char* xla_text_dump =
    "another kind of file: one of XLA's text dumps; add --xla_dump_hlo_as_proto to XLA_FLAGS, and "
    "give the file named *after_optimizations.hlo.pb";

inline bool is_xla_text_dump(std::string_view start) {
  start.remove_prefix((std::min)(start.find_first_not_of("\xef\xbb\xbf \r\n"), start.size()));
  static constexpr std::string_view first_words[] = {
      "HloModule ", "HloLiveRange ", "BufferAssignment:", "Memory Space: ", "Total bytes used: "};
  return std::ranges::any_of(first_words,
                             [&](std::string_view opening) { return start.starts_with(opening); });
}

struct Signature {
  std::string_view start;
  const char* cause;
};

/// How much of a file the signatures need.
inline constexpr std::size_t foreign_start_size = 512;

/// Why no line of this file can be read, or null.
inline const char* packing_of(std::string_view start, std::string_view name) {
  static constexpr const char* utf16 = "the file is in UTF-16; save it as UTF-8";
  static constexpr Signature signatures[] = {
      {"\x1f\x8b\x08",
       "the file is compressed with gzip; unpack it first, or pipe it in from `gzip -dc`. If it "
       "is a pprof profile or a Chrome timeline, use the profiler's *.xplane.pb instead"},
      {"PK\x03\x04", "the file is a zip archive; unpack it first"},
      {"\x28\xb5\x2f\xfd", "the file is compressed with zstd; unpack it first"},
      {"\xfd\x37\x7a\x58\x5a", "the file is compressed with xz; unpack it first"},
      {"BZh9", "the file is compressed with bzip2; unpack it first"},
      {"\xff\xfe", utf16},
      {"\xfe\xff", utf16},
      {"version https://git-lfs",
       "the file is a Git LFS pointer; fetch its content with `git lfs pull`"},
  };
  if (start.starts_with(signatures[0].start)) {
    if (name.ends_with("trace.json.gz")) return chrome_timeline;
    if (name.ends_with(".prof") || name.ends_with(".pprof")) return pprof_profile;
  }
  for (const Signature& signature : signatures) {
    if (start.starts_with(signature.start)) return signature.cause;
  }
  constexpr std::size_t tar_mark = 257;
  if (start.size() > tar_mark && start[tar_mark - 1] == 0 &&
      start.substr(tar_mark).starts_with("ustar")) {
    return "the file is a tar archive; unpack it first";
  }
  constexpr std::size_t sample = 16;
  bool alternates = start.size() >= sample;
  for (std::size_t at = 1; alternates && at < sample; ++at) {
    alternates = (start[at] == 0) != (start[at - 1] == 0);
  }
  return alternates ? utf16 : nullptr;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
