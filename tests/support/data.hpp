#pragma once

// The files under tests/data.

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "support/json_value.hpp"

namespace support {

/// Aborts if the file cannot be read.
std::string read_file(const std::string& path);

/// One line of vectors.jsonl.
struct Vector {
  std::string name;
  /// `MemoryStats`, `AllocationDescription`, `MemAllocatorStats` or `Probe`.
  std::string type;
  std::string input;
  /// Null where either verdict will do; otherwise `ok` and, if true, `binary_hex`, `json`, `text`.
  JsonValue expect;
  /// The whole line.
  JsonValue line;
};

/// The vectors of one format: `binary`, `delimited`, `json` or `text`.
std::vector<Vector> vectors(std::string_view format);

/// The path of one of the repository's own captures.
std::string capture_path(std::string_view name);
std::string read_capture(std::string_view name);

struct Capture {
  std::string name;
  std::string path;
  /// Its entry in expected.json.
  JsonValue facts;
};

/// Each file of one format (`binary`, `json`, `text`, `log` or `tfrecord`) that expected.json lists
/// and its folder has. The folder is `$TFMEM_CAPTURES` if that is set.
std::vector<Capture> captures(std::string_view format);

std::string profile_path(std::string_view name);
/// The same as `captures` for the `*.xplane.pb` files. The folder is `$TFMEM_PROFILES` if that is
/// set.
std::vector<Capture> profiles();

/// The seeds of one fuzzer, by file name.
std::map<std::string, std::string> corpus(std::string_view target);

}  // namespace support
