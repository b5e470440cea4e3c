#pragma once

// What the tests of out-of-memory reports share.

#include <gmock/gmock.h>

#include <algorithm>
#include <cstddef>
#include <sstream>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "support/data.hpp"
#include "tfmem/analysis/failure.hpp"
#include "tfmem/files.hpp"

namespace failure_logs {

using tfmem::AllocationFailure;
using tfmem::Figure;
using tfmem::Precision;
using Lines = std::vector<std::string>;

inline std::vector<AllocationFailure> failures_in(const std::string& log) {
  std::istringstream stream(log);
  std::vector<AllocationFailure> failures;
  for (const auto& entry : tfmem::LogReader(stream)) {
    if (const auto* failure = std::get_if<AllocationFailure>(&entry.value())) {
      failures.push_back(*failure);
    }
  }
  return failures;
}

inline std::string failure_log(const std::string& name) {
  return support::read_file(TFMEM_TEST_DATA "/failures/" + name + ".log");
}

inline std::string shown(Figure figure) {
  if (figure.precision == Precision::unknown) return "?";
  const char* const marks[] = {"", ">=", "~", ""};
  return marks[static_cast<int>(figure.precision)] + std::to_string(figure.bytes);
}

/// For each failure: request, used, free, largest free chunk, limit, chunks and cause.
inline Lines summaries_of(const std::string& log) {
  Lines summaries;
  for (const AllocationFailure& failure : failures_in(log)) {
    std::string& text = summaries.emplace_back();
    for (const Figure figure : {failure.requested, failure.used, failure.free,
                                failure.largest_free_chunk, failure.limit}) {
      text += shown(figure) + " ";
    }
    const auto cause = tfmem::cause_of(failure);
    text.append(std::to_string(failure.dump.chunk.size())).append(" ");
    text.append(cause ? name_of(*cause) : failure.mixed ? "mixed" : "?");
  }
  return summaries;
}

inline Lines lines_of(const std::string& text) {
  std::istringstream stream(text);
  Lines lines;
  for (std::string line; std::getline(stream, line);) lines.push_back(line);
  return lines;
}

/// The lines from `first` to `last` of a log with two reports, on lines 3 to 209 and 215 to 421.
inline Lines keras(std::size_t first = 3, std::size_t last = 209) {
  Lines lines = lines_of(support::read_file(support::profile_path("oom_report_keras.log")));
  lines.resize((std::min)(last, lines.size()));
  lines.erase(lines.begin(), lines.begin() + static_cast<std::ptrdiff_t>(first) - 1);
  return lines;
}

inline const char* const keras_summary =
    "16777216 110189056 24028672 10354688 134217728 148 fragmented";

inline std::string joined(const Lines& lines, const std::string& before = "",
                          const std::string& after = "\n") {
  std::string text;
  for (const std::string& line : lines) text.append(before).append(line).append(after);
  return text;
}

inline std::string replaced(std::string text, std::string_view old, std::string_view fresh) {
  for (auto at = text.find(old); at != std::string::npos; at = text.find(old, at + fresh.size())) {
    text.replace(at, old.size(), fresh);
  }
  return text;
}

/// Whether each figure of `part` agrees with the whole report's, as far as it claims to.
inline void expect_no_false_figure(const AllocationFailure& part, const AllocationFailure& whole) {
  for (const auto member :
       {&AllocationFailure::requested, &AllocationFailure::used, &AllocationFailure::free,
        &AllocationFailure::largest_free_chunk, &AllocationFailure::pool, &AllocationFailure::limit,
        &AllocationFailure::peak}) {
    EXPECT_TRUE(tfmem::detail::range_of(part.*member).holds((whole.*member).bytes))
        << shown(part.*member) << " for " << shown(whole.*member);
  }
  EXPECT_TRUE(part.dump.chunk.empty() || part.dump.chunk == whole.dump.chunk);
  if (const auto cause = tfmem::cause_of(part)) {
    EXPECT_EQ(*cause, tfmem::FailureCause::fragmented);
  }
}

}  // namespace failure_logs
