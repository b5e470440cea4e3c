// Tells where the memory of a TensorFlow or JAX program went, or why it ran out.
//
//   c++ -std=c++20 -O2 -Iinclude examples/memory_report.cpp -o memory_report
//   ./memory_report tests/data/profiles/profile_keras_default.xplane.pb

// One compact build of the decoder, in place of one for each kind of processor.
#if !defined(TFMEM_SMALL_CODE) && !defined(MEMORY_REPORT_WITHOUT_MAIN)
#define TFMEM_SMALL_CODE
#endif

#include <cctype>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tfmem/report.hpp>
#include <utility>
#include <vector>

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

namespace report {
namespace {

constexpr std::string_view help = R"(Usage: memory_report [OPTION]... FILE

Tells where the memory of a TensorFlow or JAX program went, or why it ran out.
FILE is one of the kinds below, - for standard input, or a folder, of which the
newest profile run is read. Its kind is told from its content.

  --json             print every figure as one JSON object
  --allocator NAME   report and gate on this allocator only; may be repeated
  --program NAME     the same for a compiled program, such as jit_step, whose
                     total then stands for the peak
  --max-peak SIZE    fail unless each peak is known exactly, and is at most
                     SIZE, such as 2GiB, 1.5GB or 4096
  --baseline FILE    show how each peak differs from that of FILE, which may
                     also be the saved output of --json
  --max-growth LIMIT fail unless each peak is known exactly, and exceeds the
                     baseline's by at most LIMIT, such as 5% or 64MiB
  --as KIND          profile       *.xplane.pb, from the profiler
                     program       *.hlo.pb, from XLA's --xla_dump_hlo_as_proto
                     memory_log    standard error, with an out-of-memory report
                                   or the records of TF_CPP_VMODULE=log_memory=2
                     memory_dump   from TF_BFC_MEMORY_DUMP=prefix
                     run_metadata  the trace of a step, as Session.run gives it
                     step_stats    the same trace, saved alone
                     event_file    a TensorBoard event file with such traces
  --format FORMAT    binary, json or text, for a trace or a dump
  --version          print the version and exit
  -h, --help         print this and exit

Exit status: 0 for a report, even one with unknown figures or damaged records;
1 if a file cannot be read or is of another kind; 2 for wrong arguments;
3 if --max-peak or --max-growth is not met.
)";

std::string version() {
  return "memory_report (tfmem) " + std::to_string(TFMEM_VERSION_MAJOR) + "." +
         std::to_string(TFMEM_VERSION_MINOR) + "." + std::to_string(TFMEM_VERSION_PATCH) + "\n";
}

enum Status : int { reported = 0, unreadable = 1, wrong_arguments = 2, gate_not_met = 3 };

struct Arguments {
  std::vector<std::string> files{};
  tfmem::LoadOptions load{};
  std::vector<std::string> allocators{};
  std::vector<std::string> programs{};
  std::optional<std::string> baseline{};
  tfmem::Gate gate{};
  bool wants_json = false;
  /// The help or the version, which is printed in place of a report.
  std::string notice{};
};

/// What is wrong with the arguments; empty if nothing is.
using Complaint = std::string;

template <class Value>
using Choice = std::pair<std::string_view, Value>;

constexpr Choice<tfmem::FileKind> kinds[] = {
    {"run_metadata", tfmem::FileKind::run_metadata}, {"step_stats", tfmem::FileKind::step_stats},
    {"memory_dump", tfmem::FileKind::memory_dump},   {"memory_log", tfmem::FileKind::memory_log},
    {"event_file", tfmem::FileKind::event_file},     {"profile", tfmem::FileKind::profile},
    {"program", tfmem::FileKind::program},
};

constexpr Choice<tfmem::FileFormat> formats[] = {
    {"binary", tfmem::FileFormat::binary},
    {"json", tfmem::FileFormat::json},
    {"text", tfmem::FileFormat::text},
};

/// Makes `run_metadata`, `run-metadata` and `RunMetadata` the same.
std::string letters_of(std::string_view word) {
  std::string letters;
  for (const char letter : word) {
    if (letter == '_' || letter == '-' || letter == ' ') continue;
    letters += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return letters;
}

Complaint choose(const std::string& option, std::string_view word, const auto& choices,
                 auto& chosen) {
  std::string all;
  for (const auto& [choice, value] : choices) {
    all.append(all.empty() ? "" : ", ").append(choice);
    if (letters_of(choice) != letters_of(word)) continue;
    chosen = value;
    return {};
  }
  return option + " takes one of " + all;
}

Complaint set_option(Arguments& arguments, const std::string& option, std::string_view value) {
  if (option == "--as") {
    // Both kinds of log are read alike, so the help and the error list only one name.
    if (letters_of(value) == letters_of("out_of_memory_report")) value = "memory_log";
    return choose(option, value, kinds, arguments.load.kind);
  }
  if (option == "--format") return choose(option, value, formats, arguments.load.format);
  if (option == "--max-peak") {
    const auto size = tfmem::parse_size(value);
    if (!size) return "--max-peak takes a size, such as 2GiB, 1.5GB or 4096";
    arguments.gate.max_peak = *size;
  } else if (option == "--max-growth") {
    const auto allowance = tfmem::Allowance::parse(value);
    if (!allowance) return "--max-growth takes a share or a size, such as 5% or 64MiB";
    arguments.gate.max_growth = *allowance;
  } else if (option == "--allocator") {
    if (value.empty()) return "--allocator takes a name, such as GPU_0_bfc";
    arguments.allocators.emplace_back(value);
  } else if (option == "--program") {
    if (value.empty()) return "--program takes a name, such as jit_train_step";
    arguments.programs.emplace_back(value);
  } else if (option == "--baseline") {
    if (value.empty()) return "--baseline takes a file or a folder";
    arguments.baseline = value;
  } else {
    return option == "--json" ? "--json takes no value" : "there is no option " + option;
  }
  return {};
}

Complaint check_together(const Arguments& arguments) {
  if (arguments.files.empty()) return "give a FILE, such as a profile or a log";
  if (arguments.files.size() > 1)
    return "give one FILE; for the profiles of several hosts, give their folder";
  if (!arguments.allocators.empty() && !arguments.programs.empty())
    return "give --allocator or --program, not both";
  if (arguments.gate.max_growth && !arguments.baseline) return "--max-growth needs --baseline";
  if (arguments.files[0] == "-" && arguments.baseline == "-") {
    return "only one of FILE and --baseline can be standard input";
  }
  return {};
}

Complaint parse_arguments(std::span<const std::string_view> words, Arguments& arguments) {
  bool options_ended = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (options_ended || word == "-" || !word.starts_with('-')) {
      arguments.files.emplace_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "-h" || word == "--help" || word == "--version") {
      arguments.notice = word == "--version" ? version() : help;
      return {};
    } else if (word == "--json") {
      arguments.wants_json = true;
    } else {
      const std::string option(word.substr(0, word.find('=')));
      const std::string_view value = option != word       ? word.substr(option.size() + 1)
                                     : ++i < words.size() ? words[i]
                                                          : "";
      if (Complaint wrong = set_option(arguments, option, value); !wrong.empty()) return wrong;
    }
  }
  return check_together(arguments);
}

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  /// Whether `err` is a terminal, on which a line can be written over.
  bool progress = false;

  void complain(std::string_view message) const {
    err << "memory_report: " << tfmem::printable(message) << '\n';
  }

  [[nodiscard]] bool write(const auto& text) const {
    if (out << text << std::flush) return true;
    complain("the report could not be written");
    return false;
  }
};

/// Complains if it fails. On a terminal, one line counts the MiB of a long read.
tfmem::Result<tfmem::Report> read(const std::string& path, tfmem::ReportOptions options,
                                  const Console& console) {
  std::uint64_t shown = 0;
  if (console.progress) {
    options.on_progress = [&](std::uint64_t bytes) {
      const std::uint64_t mebibytes = (bytes >> 20) / 16 * 16;
      if (mebibytes == 0 || mebibytes == std::exchange(shown, mebibytes)) return;
      console.err << "\rRead " << mebibytes << " MiB" << std::flush;
    };
  }
  auto report = path == "-" ? tfmem::analyze_file(console.in, "standard input", options)
                            : tfmem::analyze_file(path, options);
  if (shown != 0) console.err << "\r                              \r" << std::flush;
  if (!report) {
    // The library names the option that raises a limit, which this program's user cannot set.
    std::string& cause = report.error().cause;
    cause = cause.substr(0, cause.find(" (Limits::"));
    console.complain(report.error().message());
  }
  return report;
}

/// The whole program. `words` are the arguments after its name. A failure prints one line and
/// nothing else.
Status run(std::span<const std::string_view> words, const Console& console) {
  Arguments arguments;
  if (const Complaint wrong = parse_arguments(words, arguments); !wrong.empty()) {
    console.complain(wrong + "; see --help");
    return wrong_arguments;
  }
  if (!arguments.notice.empty()) return console.write(arguments.notice) ? reported : unreadable;

  auto report = read(arguments.files[0], {.load = arguments.load}, console);
  if (!report) return unreadable;
  const bool has_gate = arguments.gate.max_peak || arguments.gate.max_growth;
  const auto narrowed = arguments.programs.empty()
                            ? tfmem::narrow(*report, arguments.allocators)
                            : tfmem::narrow_to_programs(*report, arguments.programs);
  if (!narrowed && !has_gate) {
    console.complain(narrowed.error().message());
    return wrong_arguments;
  }
  if (arguments.baseline) {
    const auto baseline =
        read(*arguments.baseline, {.load = arguments.load, .is_baseline = true}, console);
    if (!baseline) return unreadable;
    tfmem::compare(*report, *baseline);
  }
  const bool is_met = !has_gate || tfmem::apply_gate(*report, arguments.gate);

  if (!(arguments.wants_json ? console.write(*tfmem::to_json(*report)) : console.write(*report)))
    return unreadable;
  for (const auto* warnings : {&report->warnings, &report->baseline_warnings}) {
    for (const std::string& warning : *warnings) console.complain("warning: " + warning);
  }
  for (const std::string& reason : report->gate_reasons) console.complain("gate: " + reason);
  return is_met ? reported : gate_not_met;
}

}  // namespace
}  // namespace report

// The tests call `run` themselves.
#ifndef MEMORY_REPORT_WITHOUT_MAIN
// It catches nothing, so that it also builds with -fno-exceptions. Errors come as `Result`s.
// NOLINTNEXTLINE(bugprone-exception-escape)
int main(int argc, char** argv) {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  const bool on_terminal = _isatty(_fileno(stderr)) != 0;
#else
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
#endif
  std::set_new_handler([] {
    std::fputs("memory_report: out of memory\n", stderr);
    std::_Exit(1);
  });
  std::ios::sync_with_stdio(false);
  const std::vector<std::string_view> words(argv + (argc > 0 ? 1 : 0), argv + argc);
  return report::run(words,
                     {.in = std::cin, .out = std::cout, .err = std::cerr, .progress = on_terminal});
}
#endif
