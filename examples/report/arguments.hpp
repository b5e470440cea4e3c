#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <tfmem/files.hpp>
#include <vector>

#include "numbers.hpp"
#include "words.hpp"

namespace report {

inline constexpr std::string_view help = R"(Usage: memory_report [OPTION]... FILE

Tells where the memory of a TensorFlow or JAX program went, or why it ran out.
FILE is one of the kinds below, - for standard input, or a folder, of which the
newest profile run is read. Its kind is told from its content.

  --json             print every figure as one JSON object
  --allocator NAME   report and gate on this allocator only; may be repeated
  --max-peak SIZE    fail unless each peak is known exactly, and is at most
                     SIZE, such as 2GiB, 1.5GB or 4096
  --baseline FILE    show how each peak differs from that of FILE, which may
                     also be the saved output of --json
  --max-growth LIMIT fail unless each peak is known exactly, and exceeds the
                     baseline's by at most LIMIT, such as 5% or 64MiB
  --as KIND          profile       *.xplane.pb, from the profiler
                     memory_log    standard error, with an out-of-memory report
                                   or the records of TF_CPP_VMODULE=log_memory=2
                     memory_dump   from TF_BFC_MEMORY_DUMP=prefix
                     run_metadata  the trace of a step, as Session.run gives it
                     step_stats    the same trace, saved alone
                     event_file    a TensorBoard event file with such traces
  --format FORMAT    binary, json or text, for a trace or a dump
  -h, --help         print this and exit

Exit status: 0 for a report, even one with unknown figures or damaged records;
1 if a file cannot be read or is of another kind; 2 for wrong arguments;
3 if --max-peak or --max-growth is not met.
)";

/// A size, or a share of another one.
struct Allowance {
  Decimal number{};
  /// In bytes; 0 for a share.
  std::int64_t unit = 0;

  [[nodiscard]] std::int64_t bytes(std::int64_t whole = 0) const {
    return number.times(unit != 0 ? unit : whole);
  }
};

struct Arguments {
  std::string_view file{};
  tfmem::LoadOptions options{};
  std::vector<std::string> allocators{};
  std::optional<std::string_view> baseline{};
  std::optional<Allowance> max_peak{};
  std::optional<Allowance> max_growth{};
  bool wants_json = false;
  bool wants_help = false;

  [[nodiscard]] bool has_gate() const { return max_peak || max_growth; }
};

/// A word that an option takes, and the number or enumerator that it stands for.
struct Choice {
  std::string_view word;
  std::int64_t value;

  template <class Value>
  constexpr Choice(std::string_view choice, Value meaning)
      : word(choice), value(static_cast<std::int64_t>(meaning)) {}
};

inline constexpr Choice kinds[] = {
    {"run_metadata", tfmem::FileKind::run_metadata},
    {"step_stats", tfmem::FileKind::step_stats},
    {"memory_dump", tfmem::FileKind::memory_dump},
    {"memory_log", tfmem::FileKind::memory_log},
    {"event_file", tfmem::FileKind::event_file},
    {"profile", tfmem::FileKind::profile},
    {"out_of_memory_report", tfmem::FileKind::out_of_memory_report},
};

inline constexpr Choice formats[] = {
    {"binary", tfmem::FileFormat::binary},
    {"json", tfmem::FileFormat::json},
    {"text", tfmem::FileFormat::text},
};

inline constexpr Choice units[] = {
    {"", 1},          {"B", 1},          {"bytes", 1},          {"%", 0},
    {"KiB", 1 << 10}, {"MiB", 1 << 20},  {"GiB", 1 << 30},      {"TiB", 1LL << 40},
    {"kB", 1'000},    {"MB", 1'000'000}, {"GB", 1'000'000'000}, {"TB", 1'000'000'000'000},
};

/// Makes `run_metadata`, `run-metadata` and `RunMetadata` the same.
[[gnu::noinline]] inline std::string letters_of(std::string_view word) {
  std::string letters;
  for (const char letter : word) {
    if (letter == '_' || letter == '-' || letter == ' ') continue;
    letters += letter >= 'A' && letter <= 'Z' ? static_cast<char>(letter - 'A' + 'a') : letter;
  }
  return letters;
}

[[gnu::noinline]] inline const Choice* choose(std::string_view word,
                                              std::span<const Choice> choices) {
  for (const Choice& choice : choices) {
    if (letters_of(choice.word) == letters_of(word)) return &choice;
  }
  return nullptr;
}

inline std::string one_of(std::string_view option, std::span<const Choice> choices) {
  std::string complaint = sentence("{} takes one of {}", {option, choices[0].word});
  for (const Choice& choice : choices.subspan(1)) append(complaint, ", {}", {choice.word});
  return complaint;
}

/// Such as `2GiB`, `1.5 GB` or `5%`. A bare number is bytes if `unit_needed` allows, or if it is 0.
inline std::optional<Allowance> parse_allowance(std::string_view text, bool unit_needed) {
  // Two zeros in front leave room to divide by 100.
  Decimal number{.digits = "00"};
  bool has_point = false;
  for (; !text.empty(); text.remove_prefix(1)) {
    if (text[0] >= '0' && text[0] <= '9') {
      number.digits += text[0];
      number.places += has_point ? 1 : 0;
    } else if (text[0] == '.' && !has_point) {
      has_point = true;
    } else {
      break;
    }
  }
  const Choice* const unit = choose(text, units);
  if (number.digits.size() == 2 || unit == nullptr) return std::nullopt;
  const bool is_zero = number.digits.find_first_not_of('0') == std::string::npos;
  if (unit->word.empty() && !is_zero && (unit_needed || has_point)) return std::nullopt;
  if (unit->value == 0) number.places += 2;
  return Allowance{number, unit->value};
}

/// Returns what is wrong with the option or its value, or nothing.
inline std::string set_option(Arguments& arguments, std::string_view option,
                              std::string_view value) {
  if (option == "--as") {
    const Choice* const kind = choose(value, kinds);
    if (kind == nullptr) return one_of(option, kinds);
    arguments.options.kind = static_cast<tfmem::FileKind>(kind->value);
  } else if (option == "--format") {
    const Choice* const format = choose(value, formats);
    if (format == nullptr) return one_of(option, formats);
    arguments.options.format = static_cast<tfmem::FileFormat>(format->value);
  } else if (option == "--max-peak") {
    arguments.max_peak = parse_allowance(value, false);
    if (!arguments.max_peak || arguments.max_peak->unit == 0) {
      return "--max-peak takes a size, such as 2GiB, 1.5GB or 4096";
    }
  } else if (option == "--max-growth") {
    arguments.max_growth = parse_allowance(value, true);
    if (!arguments.max_growth) return "--max-growth takes a share or a size, such as 5% or 64MiB";
  } else if (option == "--allocator") {
    if (value.empty()) return "--allocator takes a name, such as GPU_0_bfc";
    append(arguments.allocators.emplace_back(), value, {});
  } else if (option == "--baseline") {
    if (value.empty()) return "--baseline takes a file or a folder";
    arguments.baseline = value;
  } else {
    return sentence(option == "--json" ? "{} takes no value" : "there is no option {}", {option});
  }
  return {};
}

/// Returns what is wrong with `words`, or nothing. `arguments` borrows from them.
inline std::string parse_arguments(std::span<const std::string_view> words, Arguments& arguments) {
  std::size_t files = 0;
  bool options_ended = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    if (options_ended || word == "-" || !word.starts_with('-')) {
      arguments.file = word;
      ++files;
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "-h" || word == "--help") {
      arguments.wants_help = true;
      return {};
    } else if (word == "--json") {
      arguments.wants_json = true;
    } else {
      const std::string_view option = word.substr(0, word.find('='));
      const std::string_view value = option != word       ? word.substr(option.size() + 1)
                                     : ++i < words.size() ? words[i]
                                                          : "";
      std::string complaint = set_option(arguments, option, value);
      if (!complaint.empty()) return complaint;
    }
  }
  if (files == 0) return "give a FILE, such as a profile or a log";
  if (files > 1) return "give one FILE; for the profiles of several hosts, give their folder";
  if (arguments.max_growth && !arguments.baseline) return "--max-growth needs --baseline";
  if (arguments.file == "-" && arguments.baseline == "-") {
    return "only one of FILE and --baseline can be standard input";
  }
  return {};
}

}  // namespace report
