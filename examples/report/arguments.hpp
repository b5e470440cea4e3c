#pragma once

#include <cctype>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tfmem/files.hpp>
#include <utility>
#include <vector>

namespace report {

inline constexpr std::string_view help = R"(Usage: memory_report [--as KIND] [--format FORMAT] FILE

Prints the peak memory use that a TensorFlow or JAX file records, who held the
memory, and how fragmented the pool is. FILE may be - for standard input.
Its kind and format are told from its content, unless they are stated.

  --as KIND        run_metadata   the trace of a step, as Session.run gives it
                   step_stats     the same trace, saved alone
                   memory_dump    from TF_BFC_MEMORY_DUMP=prefix
                   memory_log     from TF_CPP_VMODULE=log_memory=2
                   event_file     a TensorBoard event file
  --format FORMAT  binary, json or text, for a trace or a dump
  -h, --help       print this and exit

Exit status: 0 for a report, even one with unknown figures or damaged records;
1 if the file cannot be read or is of another kind; 2 for wrong arguments.
)";

struct Arguments {
  std::string file{};
  tfmem::LoadOptions options{};
  bool wants_help = false;
};

inline constexpr std::pair<std::string_view, tfmem::FileKind> kinds[] = {
    {"run_metadata", tfmem::FileKind::run_metadata}, {"step_stats", tfmem::FileKind::step_stats},
    {"memory_dump", tfmem::FileKind::memory_dump},   {"memory_log", tfmem::FileKind::memory_log},
    {"event_file", tfmem::FileKind::event_file},
};

inline constexpr std::pair<std::string_view, tfmem::FileFormat> formats[] = {
    {"binary", tfmem::FileFormat::binary},
    {"json", tfmem::FileFormat::json},
    {"text", tfmem::FileFormat::text},
};

inline tfmem::Error usage_error(std::string cause) {
  return {.code = tfmem::ErrorCode::bad_value, .cause = std::move(cause)};
}

/// Makes `run_metadata`, `run-metadata` and `RunMetadata` the same.
inline std::string letters_of(std::string_view word) {
  std::string letters;
  for (const char letter : word) {
    if (letter == '_' || letter == '-') continue;
    letters += static_cast<char>(std::tolower(static_cast<unsigned char>(letter)));
  }
  return letters;
}

template <class Value, std::size_t size>
tfmem::Result<void> choose(std::string_view option, std::string_view word,
                           const std::pair<std::string_view, Value> (&choices)[size],
                           std::optional<Value>& chosen) {
  std::string complaint = std::string(option) + " takes one of";
  for (const auto& [name, value] : choices) {
    if (letters_of(name) == letters_of(word)) {
      chosen = value;
      return {};
    }
    complaint.append(name == choices[0].first ? " " : ", ").append(name);
  }
  return usage_error(complaint);
}

inline tfmem::Result<Arguments> parse_arguments(const std::vector<std::string_view>& words) {
  Arguments arguments;
  std::vector<std::string_view> files;
  bool options_ended = false;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const std::string_view word = words[i];
    const std::string_view option = word.substr(0, word.find('='));
    if (options_ended || word == "-" || !word.starts_with('-')) {
      files.push_back(word);
    } else if (word == "--") {
      options_ended = true;
    } else if (word == "-h" || word == "--help") {
      return Arguments{.wants_help = true};
    } else if (option == "--as" || option == "--format") {
      std::string_view value;
      if (option != word) {
        value = word.substr(option.size() + 1);
      } else if (++i < words.size()) {
        value = words[i];
      }
      const auto chosen = option == "--as"
                              ? choose(option, value, kinds, arguments.options.kind)
                              : choose(option, value, formats, arguments.options.format);
      if (!chosen) return chosen.error();
    } else {
      return usage_error("there is no option " + std::string(word));
    }
  }
  if (files.size() != 1) return usage_error("usage: memory_report [--as KIND] FILE");
  arguments.file = files.front();
  return arguments;
}

}  // namespace report
