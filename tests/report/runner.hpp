#pragma once

// Runs the whole program in this process.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <random>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#define MEMORY_REPORT_WITHOUT_MAIN
#include "../../examples/memory_report.cpp"
#include "support/data.hpp"

namespace report {

using tfmem::detail::escaped;
using tfmem::detail::page_width;

}  // namespace report

namespace report_test {

using support::JsonValue;
using support::read_capture;
using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::StartsWith;

inline std::string data_path(std::string_view name) {
  return std::string(TFMEM_TEST_DATA "/").append(name);
}

inline std::string profile_path(std::string_view name) {
  return data_path("profiles/profile_").append(name).append(".xplane.pb");
}

struct Outcome {
  int status;
  std::string out;
  std::string err;
};

inline Outcome run(const std::vector<std::string>& words, const std::string& input = "",
                   bool progress = false) {
  std::istringstream in(input);
  std::ostringstream out;
  std::ostringstream err;
  const std::vector<std::string_view> views(words.begin(), words.end());
  const int status = report::run(views, {in, out, err, progress});
  return {status, out.str(), err.str()};
}

/// The report, which must succeed and fit the page.
inline std::string report_on(const std::string& content) {
  const auto [status, out, err] = run({"-"}, content);
  EXPECT_EQ(status, 0) << err;
  std::istringstream lines(out);
  for (std::string line; std::getline(lines, line);) {
    EXPECT_LE(line.size(), report::page_width) << line;
  }
  return out;
}

/// With one space for each run of spaces and line breaks.
inline std::string unwrapped(std::string_view page) {
  std::string text;
  for (const char letter : page) {
    const bool is_gap = letter == ' ' || letter == '\n';
    if (!is_gap || !text.ends_with(' ')) text += is_gap ? ' ' : letter;
  }
  return text;
}

inline std::string prose_of(std::string_view data_file) {
  return unwrapped(report_on(support::read_file(data_path(data_file))));
}

inline JsonValue json_of(std::vector<std::string> words, const std::string& input = "") {
  words.emplace_back("--json");
  const auto [status, out, err] = run(words, input);
  EXPECT_EQ(status, 0) << err;
  return JsonValue::parse(status == 0 ? out : "{}");
}

/// The complaint, which must be one line and all that is printed.
inline std::string failure_of(const Outcome& outcome, int status = 1) {
  EXPECT_EQ(outcome.status, status);
  EXPECT_EQ(outcome.out, "");
  EXPECT_EQ(std::count(outcome.err.begin(), outcome.err.end(), '\n'), 1);
  return outcome.err;
}

/// A device of a trace, in text format, on which `node` takes `bytes` from `allocator`.
inline std::string device(std::int64_t bytes, const std::string& allocator = "cpu",
                          const std::string& job = "a", const std::string& node = "n") {
  return "dev_stats { device: '/job:" + job + "/replica:0/task:0/device:CPU:0' node_stats { " +
         "node_name: '" + node + "' memory { allocator_name: '" + allocator +
         "' allocation_records { alloc_micros: 1 alloc_bytes: " + std::to_string(bytes) +
         " } } } }\n";
}

/// A log of four lines, in which `GPU_0_bfc` peaks at 3,000 bytes.
inline std::string exact_log() {
  return support::read_file(data_path("faults/saved_with_suffix.log"));
}

/// A folder that goes away with the test.
class Folder {
 public:
  Folder() { std::filesystem::create_directories(path_); }
  Folder(const Folder&) = delete;
  Folder& operator=(const Folder&) = delete;
  ~Folder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
  }

  [[nodiscard]] const std::string& path() const { return path_; }

  std::string write(const std::string& name, const std::string& content) const {
    const std::filesystem::path file = path_ + "/" + name;
    std::filesystem::create_directories(file.parent_path());
    std::ofstream(file, std::ios::binary) << content;
    return file.generic_string();
  }

 private:
  std::string path_ = testing::TempDir() + "report_" + std::to_string(std::random_device()());
};

}  // namespace report_test
