#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tfmem/core/limits.hpp"

namespace tfmem::inline TFMEM_RELEASE {

enum class FileKind : std::uint8_t {
  run_metadata,
  step_stats,
  memory_dump,
  memory_log,
  event_file,
};

enum class FileFormat : std::uint8_t { binary, json, text };

struct FileType {
  FileKind kind{};
  FileFormat format{};

  bool operator==(const FileType&) const = default;
};

struct LoadOptions {
  /// Told from the content where they are unset.
  std::optional<FileKind> kind{};
  std::optional<FileFormat> format{};
  Limits limits{};
};

/// Such as `RunMetadata` or `memory log`.
constexpr std::string_view name_of(FileKind kind) {
  constexpr std::string_view names[] = {"RunMetadata", "StepStats", "MemoryDump", "memory log",
                                        "TensorBoard event file"};
  return names[static_cast<int>(kind)];
}

constexpr std::string_view name_of(FileFormat format) {
  constexpr std::string_view names[] = {"binary", "JSON", "text"};
  return names[static_cast<int>(format)];
}

}  // namespace tfmem::inline TFMEM_RELEASE
