#pragma once

// A report that was saved as JSON, read back as a baseline. The text may have been edited, so this
// takes only what a comparison needs, and believes only what is consistent.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/json.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct SavedAllocator {
  std::string name{};
  std::string process{};
  std::optional<std::int64_t> peak_bytes{};
  bool exact = false;
  std::optional<std::string> reason{};
  std::optional<std::int64_t> earlier_bytes{};
  std::int64_t reserved_bytes = 0;
  std::vector<Holder> holders{};
};

// clang-format off
constexpr auto tfmem_schema(Type<SavedAllocator>) {
  using T = SavedAllocator;
  return message("tfmem.SavedAllocator",
                 field(1, "name", &T::name),
                 field(2, "process", &T::process),
                 field(3, "peak_bytes", &T::peak_bytes),
                 field(4, "exact", &T::exact),
                 field(5, "reason", &T::reason),
                 field(6, "earlier_bytes", &T::earlier_bytes),
                 field(7, "reserved_bytes", &T::reserved_bytes),
                 field(8, "holders", &T::holders));
}
// clang-format on

struct SavedReport {
  std::vector<ReportedFile> files{};
  bool includes_earlier = false;
  std::vector<SavedAllocator> allocators{};
  std::vector<ProgramMemory> programs{};
};

// clang-format off
constexpr auto tfmem_schema(Type<SavedReport>) {
  using T = SavedReport;
  return message("tfmem.SavedReport",
                 field(1, "files", &T::files),
                 field(2, "includes_earlier", &T::includes_earlier),
                 field(3, "allocators", &T::allocators),
                 field(4, "programs", &T::programs));
}
// clang-format on

inline bool is_saved_report(std::string_view start) {
  const std::size_t first = start.find_first_not_of("\xef\xbb\xbf \t\r\n");
  return first != std::string_view::npos && start[first] == '{' &&
         (start.find("\"includes_earlier\":") != std::string_view::npos ||
          start.find("\"allocators\":") != std::string_view::npos);
}

inline ReportedAllocator restored(SavedAllocator saved) {
  ReportedAllocator allocator{{{std::move(saved.name), std::move(saved.process)}}};
  allocator.has_history = saved.earlier_bytes.has_value();
  if (const std::int64_t peak = saved.peak_bytes.value_or(-1); saved.exact && peak >= 0) {
    allocator.use = MemoryUse{.peak = {.bytes = peak},
                              .holders_at_peak = std::move(saved.holders),
                              .earlier_bytes = saved.earlier_bytes.value_or(0),
                              .reserved_bytes = saved.reserved_bytes};
  } else {
    allocator.use = no_answer(saved.reason.value_or("the saved report has no exact peak"));
  }
  return allocator;
}

/// A saved program lacks its total if it was damaged, or if a version before 1.4 saved it. The
/// total then reads as 0, which is right only for a program that has no other figure and no reason.
inline bool has_total(const ProgramMemory& saved) {
  return saved.total_bytes > 0 || saved == ProgramMemory{.name = saved.name, .ran = saved.ran};
}

/// `baseline` has its one file already.
inline Result<void> restore_baseline(std::string_view json, Report& baseline) {
  Result<SavedReport> saved = from_json<SavedReport>(json, {.ignore_unknown_fields = true});
  if (!saved) return saved.error();
  ReportedFile& file = baseline.files.back();
  file.kind = "saved report";
  file.format = "JSON";
  for (const ReportedFile& source : saved->files) {
    if (source.reason) file.reason = source.reason;
    file.errors.insert(file.errors.end(), source.errors.begin(), source.errors.end());
  }
  baseline.includes_earlier = saved->includes_earlier;
  for (SavedAllocator& allocator : saved->allocators) {
    baseline.allocators.push_back(restored(std::move(allocator)));
  }
  for (ProgramMemory& program : saved->programs) {
    if (has_total(program)) {
      baseline.programs.push_back(std::move(program));
    } else {
      baseline.unknown_programs.push_back(
          {program.name, no_answer("the saved report has no total")});
    }
  }
  return {};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
