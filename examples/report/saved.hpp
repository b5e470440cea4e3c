#pragma once

// The output of `--json`, read back as a baseline.

#include <cstddef>
#include <string_view>
#include <tfmem/json.hpp>

#include "findings.hpp"
#include "gather.hpp"
#include "json.hpp"

namespace report {

inline bool is_saved_report(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return first != std::string_view::npos && start[first] == '{' &&
         (start.find("\"includes_earlier\":") != std::string_view::npos ||
          start.find("\"allocators\":") != std::string_view::npos);
}

/// `baseline` has its one file already. The text may have been edited, so this takes only what a
/// comparison needs, and makes that consistent.
inline tfmem::Result<void> restore_baseline(std::string_view json, Findings& baseline) {
  auto read = tfmem::from_json<Findings>(json, {.ignore_unknown_fields = true});
  if (!read) return read.error();
  Findings& saved = *read;
  File& file = baseline.files.back();
  set_text(file.kind, "saved report");
  set_text(file.format, "JSON");
  for (const File& source : saved.files) {
    if (source.reason) set_text(file.reason, *source.reason);
    file.errors.insert(file.errors.end(), source.errors.begin(), source.errors.end());
  }
  baseline.includes_earlier = saved.includes_earlier;
  baseline.allocators.swap(saved.allocators);
  for (Allocator& allocator : baseline.allocators) {
    allocator.exact = allocator.exact && allocator.peak_bytes >= 0;
    if (!allocator.reason) set_text(allocator.reason, "the saved report has no exact peak");
    allocator.reserved_bytes = allocator.reserved_bytes.value_or(0);
  }
  return {};
}

}  // namespace report
