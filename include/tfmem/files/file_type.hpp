#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "tfmem/core/limits.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// `run_metadata` and `step_stats` are the two forms of a trace; a `profile` is an `XSpace`.
enum class FileKind : std::uint8_t {
  run_metadata,
  step_stats,
  memory_dump,
  memory_log,
  event_file,
  profile,
  /// A log whose start has a report but no record. Either kind of log may hold both.
  out_of_memory_report,
  /// An `HloProto`, which XLA dumps as `*.hlo.pb`.
  program,
};

enum class FileFormat : std::uint8_t { binary, json, text };

struct FileType {
  FileKind kind{};
  FileFormat format{};

  bool operator==(const FileType&) const = default;
};

struct LoadOptions {
  /// Told from the content where they are unset. A stated kind settles doubt, but a file that is
  /// plainly of another kind is still refused.
  std::optional<FileKind> kind{};
  std::optional<FileFormat> format{};
  Limits limits{};
};

/// Such as `RunMetadata` or `memory log`.
constexpr std::string_view name_of(FileKind kind) {
  constexpr std::string_view names[] = {"RunMetadata",
                                        "StepStats",
                                        "MemoryDump",
                                        "memory log",
                                        "TensorBoard event file",
                                        "profile",
                                        "out-of-memory report",
                                        "compiled XLA program"};
  return names[static_cast<int>(kind)];
}

constexpr std::string_view name_of(FileFormat format) {
  constexpr std::string_view names[] = {"binary", "JSON", "text"};
  return names[static_cast<int>(format)];
}

}  // namespace tfmem::inline TFMEM_RELEASE
