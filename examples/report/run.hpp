#pragma once

#include <cstdint>
#include <istream>
#include <ostream>
#include <sstream>
#include <string>
#include <string_view>
#include <tfmem/analysis.hpp>
#include <tfmem/files.hpp>
#include <utility>
#include <vector>

#include "arguments.hpp"
#include "damage.hpp"
#include "dump.hpp"
#include "events.hpp"
#include "log.hpp"
#include "trace.hpp"
#include "words.hpp"

namespace report {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  /// Whether `err` is a terminal, on which a line can be written over.
  bool progress = false;
};

/// One line that counts the MiB of a long read, and is erased afterwards.
class Progress {
 public:
  explicit Progress(std::ostream& terminal) : terminal_(terminal) {}

  void show(std::uint64_t bytes_read) {
    constexpr std::uint64_t step = 16;
    const std::uint64_t whole_mebibytes = bytes_read >> 20;
    if (whole_mebibytes < shown_ + step) return;
    shown_ = whole_mebibytes;
    terminal_ << "\rRead " << shown_ << " MiB" << std::flush;
  }

  void erase() {
    if (shown_ != 0) terminal_ << '\r' << std::string(30, ' ') << '\r' << std::flush;
  }

 private:
  std::ostream& terminal_;
  std::uint64_t shown_ = 0;
};

inline tfmem::Result<void> write_report(tfmem::InputFile file, const Arguments& arguments,
                                        std::ostream& out, Damage& damage) {
  const auto type = tfmem::identify(file, arguments.options);
  if (!type) return type.error();
  out << shown(arguments.file, page_width - 30) << ": " << name_of(type->kind);
  if (type->kind == tfmem::FileKind::memory_log) {
    return report_log(std::move(file), out << '\n', damage);
  }
  if (type->kind == tfmem::FileKind::event_file) {
    return report_events(std::move(file), out << '\n', damage);
  }
  out << " (" << name_of(type->format) << ")\n";
  if (type->kind == tfmem::FileKind::memory_dump) {
    const auto dump = tfmem::load_memory_dump(std::move(file), arguments.options);
    if (!dump) return dump.error();
    print_dump(out, *dump);
  } else {
    const auto trace = tfmem::load_step_stats(std::move(file), arguments.options);
    if (!trace) return trace.error();
    print_trace(out, tfmem::analyze_trace(*trace));
  }
  return {};
}

/// The whole program. `words` are the arguments after its name. Returns the exit status.
inline int run(const std::vector<std::string_view>& words, const Console& console) {
  const auto complain = [&console](const std::string& message) {
    console.err << "memory_report: " << escaped(message) << '\n';
  };
  const auto arguments = parse_arguments(words);
  if (!arguments) {
    complain(arguments.error().message() + "; see --help");
    return 2;
  }

  // Held back, so that a failure prints one line and nothing else.
  std::ostringstream page;
  Damage damage;
  if (arguments->wants_help) {
    page << help;
  } else {
    tfmem::InputFile file = arguments->file == "-" ? tfmem::InputFile(console.in, "standard input")
                                                   : tfmem::InputFile(arguments->file);
    Progress progress(console.err);
    if (console.progress) file.on_progress([&](std::uint64_t bytes) { progress.show(bytes); });
    const auto written = write_report(std::move(file), *arguments, page, damage);
    progress.erase();
    if (!written) {
      complain(written.error().message());
      return 1;
    }
  }
  if (!(console.out << page.str() << std::flush)) {
    complain("the report could not be written");
    return 1;
  }
  for (const tfmem::Error& error : damage.first_errors()) complain("warning: " + error.message());
  return 0;
}

}  // namespace report
