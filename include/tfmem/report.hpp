#pragma once

// From any file to its answers, as `memory_report` gives them.
//
//   analyze_file(path)          Result<Report>, for a file of any kind or a folder
//   stream << report            the report in prose
//   to_json(report)             every figure of it
//   narrow(report, names)       leaves only those allocators
//   compare(report, baseline)   adds the change in each peak
//   apply_gate(report, gate)    adds whether the peaks keep their limits
//
// <tfmem/tfmem.hpp> leaves this header out, since it takes long to compile.

#include <filesystem>
#include <istream>
#include <ostream>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/report/compare.hpp"
#include "tfmem/detail/memory/report/compare_programs.hpp"
#include "tfmem/detail/memory/report/gate.hpp"
#include "tfmem/detail/memory/report/json.hpp"
#include "tfmem/detail/memory/report/narrow.hpp"
#include "tfmem/detail/memory/report/print.hpp"
#include "tfmem/detail/memory/report/read.hpp"
#include "tfmem/report/contents.hpp"
#include "tfmem/report/options.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Tells the kind of file from its content. Of a folder, it reads the newest profiled run. It fails
/// only if there is nothing to report: unknown figures and damaged records are part of a report.
inline Result<Report> analyze_file(const std::filesystem::path& path,
                                   const ReportOptions& options = {}) {
  return detail::ReportReader(options).read_path(path);
}

/// `stream` is in binary mode. The report calls it `-`, and errors call it `name`.
inline Result<Report> analyze_file(std::istream& stream, std::string name,
                                   const ReportOptions& options = {}) {
  return detail::ReportReader(options).read_stream(InputFile(stream, std::move(name)));
}

/// Drops the other allocators and their failures, and all programs and operations. No names keep
/// all. If a name matches nothing, the error lists those that there are, and no gate will be met.
inline Result<void> narrow(Report& report, std::span<const std::string> names) {
  return detail::keep_allocators(report, names);
}

/// The same for compiled programs, whose totals a gate then checks. A name may lack its `(id)`.
inline Result<void> narrow_to_programs(Report& report, std::span<const std::string> names) {
  return detail::keep_programs(report, names);
}

/// Pairs the allocators by name and process, and those that are left by name, in order. It pairs
/// programs by their names without the ids.
inline void compare(Report& report, const Report& baseline) {
  detail::add_changes(report, baseline);
  detail::add_program_changes(report, baseline);
}

/// Gives whether the gate is met, which it is only if all that could fail it is known exactly.
inline bool apply_gate(Report& report, const Gate& gate) {
  report.gate_reasons.clear();
  detail::GateCheck(report).apply(gate);
  report.gate_met = report.gate_reasons.empty();
  return report.gate_reasons.empty();
}

/// One object, in which an unknown figure is left out. Bytes that are not UTF-8 become `\xNN`.
/// It never fails, and gives a `Result` only as every `to_json` does.
inline Result<std::string> to_json(const Report& report) { return detail::json_of(report); }

/// Control characters in names become `\xNN`, so that a file cannot command a terminal.
inline std::ostream& operator<<(std::ostream& stream, const Report& report) {
  return stream << detail::prose_of(report);
}

/// Makes any text as safe to print as `<<` makes a report's.
inline std::string printable(std::string_view text) { return detail::escaped(text); }

}  // namespace tfmem::inline TFMEM_RELEASE
