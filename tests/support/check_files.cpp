#include <algorithm>
#include <cstddef>
#include <sstream>
#include <utility>
#include <variant>

#include "files/event_writer.hpp"
#include "support/checks.hpp"
#include "support/messages.hpp"
#include "support/results.hpp"
#include "tfmem/files.hpp"
#include "tfmem/text.hpp"

namespace support {
namespace {

std::istringstream file_of(std::string_view content) {
  return std::istringstream(std::string(content));
}

std::string log_line(const tfmem::MemoryLogRecord& record) {
  return std::visit(
      []<class T>(const T& message) {
        return std::string("__LOG_MEMORY__ ")
                   .append(full_name<T>.substr(full_name<T>.find('.') + 1)) +
               " { " + tfmem::to_text(message, {.single_line = true}) + " }\n";
      },
      record);
}

}  // namespace

std::string check_log(std::string_view input) {
  const auto lines = 1 + static_cast<std::size_t>(std::count(input.begin(), input.end(), '\n'));
  auto file = file_of(input);
  for (const auto& record : tfmem::MemoryLogReader(file)) {
    if (!record) {
      if (record.error().line == 0 || record.error().line > lines)
        return "no such line: " + outcome_of(record);
      continue;
    }
    const std::string line = log_line(*record);
    // An escape can put the marker inside a string, where a reader takes it for the next record.
    if (line.rfind("__LOG_MEMORY__") != 0) continue;
    auto rewritten = file_of(line);
    tfmem::MemoryLogReader reader(rewritten);
    if (*reader.begin() != *record) return "a round trip changes " + line;
  }
  return {};
}

std::string check_events(std::string_view input) {
  auto file = file_of(input);
  for (const auto& trace : tfmem::EventReader(file)) {
    if (!trace && trace.error().offset.value_or(input.size()) >= input.size())
      return "no such place: " + outcome_of(trace);
  }
  if (tfmem::detail::starts_with_tfrecord(input)) return {};
  auto framed =
      file_of(event_writer::record(std::string(input)) + event_writer::tagged(7, "last", ""));
  bool ends_well = false;
  for (const auto& trace : tfmem::EventReader(framed)) {
    ends_well = trace && trace->tag == "last" && trace->step_stats == tfmem::StepStats{};
  }
  return ends_well ? "" : "one record's data spoils the next record";
}

std::string check_load(std::string_view input) {
  using tfmem::FileKind;
  auto stream = file_of(input);
  tfmem::InputFile file(stream);
  const auto type = tfmem::identify(file);
  const auto is = [&type](FileKind kind) { return type && type->kind == kind; };
  if (tfmem::load_step_stats(std::move(file)) && !is(FileKind::run_metadata) &&
      !is(FileKind::step_stats)) {
    return "a file of another kind loads as a trace";
  }
  stream = file_of(input);
  if (tfmem::load_memory_dump(stream) && !is(FileKind::memory_dump))
    return "a file of another kind loads as a dump";
  return {};
}

}  // namespace support
