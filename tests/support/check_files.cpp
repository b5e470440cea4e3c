#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <sstream>
#include <utility>
#include <variant>

#include "files/event_writer.hpp"
#include "support/checks.hpp"
#include "support/messages.hpp"
#include "support/results.hpp"
#include "tfmem/analysis/failure.hpp"
#include "tfmem/analysis/pool.hpp"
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

std::string fault_of(const tfmem::AllocationFailure& failure, std::string_view log) {
  using tfmem::Figure;
  for (const Figure figure : {failure.requested, failure.used, failure.free,
                              failure.largest_free_chunk, failure.pool, failure.limit}) {
    if (figure.bytes < 0) return "a negative figure";
  }
  if (failure.line == 0) return "a failure with no line";
  if (!std::ranges::is_sorted(failure.buffers, std::greater(), &tfmem::ProgramBuffer::bytes)) {
    return "the buffers are out of order";
  }
  if (failure.dump.chunk.empty()) return {};
  const auto pool = tfmem::analyze_pool(failure.dump);
  if (!pool) return outcome_of(pool);
  const auto exactly = [](std::int64_t bytes) { return Figure{bytes, tfmem::Precision::exact}; };
  // In a pool with two ends, the largest free chunk may belong to the other end.
  const bool has_two_ends = log.find("usable") != std::string_view::npos;
  const bool agree =
      failure.used == exactly(pool->used.bytes) && failure.free == exactly(pool->free.bytes) &&
      (has_two_ends || failure.largest_free_chunk == exactly(pool->largest_free_chunk));
  return agree ? "" : "the figures differ from the chunks";
}

}  // namespace

std::string check_log(std::string_view input) {
  const auto lines =
      1 + static_cast<std::size_t>(std::count_if(
              input.begin(), input.end(), [](char byte) { return byte == '\n' || byte == '\r'; }));
  auto file = file_of(input);
  for (const auto& record : tfmem::MemoryLogReader(file)) {
    if (!record) {
      if (record.error().code == tfmem::ErrorCode::wrong_type) continue;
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

std::string check_failures(std::string_view input) {
  auto file = file_of(input);
  tfmem::FailureAnalyzer analyzer;
  std::size_t records = 0;
  for (const auto& entry : tfmem::LogReader(file)) {
    const auto* const failure = entry ? std::get_if<tfmem::AllocationFailure>(&*entry) : nullptr;
    if (failure == nullptr) {
      ++records;
    } else if (std::string fault = fault_of(*failure, input); !fault.empty()) {
      return fault;
    } else {
      analyzer.add(*failure);
    }
  }
  file = file_of(input);
  for ([[maybe_unused]] const auto& record : tfmem::MemoryLogReader(file)) --records;
  return records == 0 ? "" : "the two readers find different records";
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
  stream = file_of(input);
  if (tfmem::load_profile(stream) && !is(FileKind::profile))
    return "a file of another kind loads as a profile";
  return {};
}

}  // namespace support
