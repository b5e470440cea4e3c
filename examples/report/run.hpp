#pragma once

#include <ostream>
#include <span>
#include <string>
#include <string_view>

#include "arguments.hpp"
#include "compare.hpp"
#include "findings.hpp"
#include "gate.hpp"
#include "json.hpp"
#include "page.hpp"
#include "print.hpp"
#include "read.hpp"
#include "words.hpp"

namespace report {

enum Status : int { reported = 0, unreadable = 1, wrong_arguments = 2, gate_not_met = 3 };

[[gnu::noinline]] inline void complain(const Console& console, std::string_view pattern,
                                       std::string_view message) {
  console.err << "memory_report: " << sentence(pattern, {message}) << '\n';
}

[[gnu::noinline]] inline bool succeeded(const Console& console, const tfmem::Result<void>& result) {
  if (result) return true;
  // The library names the option that raises a limit, which this program's user cannot set.
  tfmem::Error error = result.error();
  error.cause = error.cause.substr(0, error.cause.find(" (Limits::"));
  complain(console, "{}", error.message());
  return false;
}

[[gnu::noinline]] inline bool read(Findings& findings, Reader::Role role,
                                   const Arguments& arguments, const Console& console) {
  const std::string path(role == Reader::Role::subject ? arguments.file : *arguments.baseline);
  return succeeded(console, Reader(findings, role, arguments.options, console).read(path));
}

[[gnu::noinline]] inline bool write(const Console& console, std::string_view text) {
  if (console.out << text << std::flush) return true;
  complain(console, "{}", "the report could not be written");
  return false;
}

inline bool write(const Console& console, const Findings& findings, bool as_json) {
  if (as_json) {
    const auto json = json_of(findings);
    return json ? write(console, *json) : succeeded(console, json.error());
  }
  Page page;
  print(page, findings);
  return write(console, page.text());
}

/// The whole program. `words` are the arguments after its name. A failure prints one line and
/// nothing else.
inline Status run(std::span<const std::string_view> words, const Console& console) {
  Arguments arguments;
  if (const std::string wrong = parse_arguments(words, arguments); !wrong.empty()) {
    complain(console, "{}; see --help", wrong);
    return wrong_arguments;
  }
  if (arguments.wants_help) return write(console, help) ? reported : unreadable;

  Findings findings;
  if (!read(findings, Reader::Role::subject, arguments, console)) return unreadable;
  if (const std::string missing = missing_allocator(findings, arguments.allocators);
      !missing.empty()) {
    if (!arguments.has_gate()) {
      complain(console, "{}", missing);
      return wrong_arguments;
    }
    fail_gate(findings, "{}", {missing});
  }
  narrow(findings, arguments.allocators);
  if (arguments.baseline) {
    Findings baseline;
    if (!read(baseline, Reader::Role::baseline, arguments, console)) return unreadable;
    narrow(baseline, arguments.allocators);
    compare(findings, baseline);
  }
  if (arguments.has_gate()) apply_gates(findings, arguments);

  if (!write(console, findings, arguments.wants_json)) return unreadable;
  for (const std::string& warning : findings.warnings) complain(console, "warning: {}", warning);
  for (const std::string& reason : findings.gate_reasons) complain(console, "gate: {}", reason);
  return findings.gate_reasons.empty() ? reported : gate_not_met;
}

}  // namespace report
