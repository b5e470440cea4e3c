#pragma once

// The JSON keys of a failure. The list has an element for each operation that met one.

#include <utility>
#include <vector>

#include "tfmem/analysis/failure.hpp"
#include "tfmem/detail/memory/report/json_pool.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Writes the figures that are known, and then lists those that are not exact.
inline void write_figures(ResultsJson& json, const AllocationFailure& failure) {
  const std::pair<const char*, Figure> figures[] = {
      {"requested_bytes", failure.requested}, {"used_bytes", failure.used},
      {"free_bytes", failure.free},           {"largest_free_chunk", failure.largest_free_chunk},
      {"limit_bytes", failure.limit},         {"peak_bytes", failure.peak},
      {"device_bytes", failure.device_total}};
  std::vector<Holder> approximate;
  std::vector<Holder> lower_bounds;
  for (const auto& [name, figure] : figures) {
    if (figure.precision >= Precision::approximate) json.key(name, figure.bytes);
    if (figure.precision == Precision::approximate) approximate.push_back({name, figure.bytes});
    if (figure.precision == Precision::lower_bound) lower_bounds.push_back({name, figure.bytes});
  }
  json.key("approximate", approximate);
  json.key("lower_bounds", lower_bounds);
}

inline void write_request(ResultsJson& json, const AllocationFailure& failure) {
  if (failure.memory != MemoryKind::unknown) json.key("memory", name_of(failure.memory));
  if (failure.request != RequestKind::unknown) json.key("request", name_of(failure.request));
  write_figures(json, failure);
}

inline void write_keys(ResultsJson& json, const RepeatedWarning& warning) {
  json.key("count", warning.count);
  json.key("line", warning.largest.line);
  write_request(json, warning.largest);
}

inline void write_pool(ResultsJson& json, const MemoryDump& dump) {
  if (dump.stats) write_counters(json, *dump.stats);
  write_chunks(json, dump,
               dump.chunk.empty() ? no_answer("the whole list of chunks is not at hand")
                                  : analyze_pool(dump));
}

inline void write_failure(ResultsJson& json, const RepeatedFailure& failure,
                          const FailedOperation& operation) {
  const AllocationFailure& first = failure.first;
  const bool is_repeat = &operation != &failure.operations.front();
  json.key("allocator", first.dump.allocator_name);
  if (!operation.name.empty()) json.key("operation", operation.name);
  json.key("count", operation.count);
  json.key("repeat", is_repeat);
  json.key("line", first.line);
  if (failure.cause) {
    json.key("cause", name_of(*failure.cause));
  } else {
    json.key("reason", failure.cause.error().message());
  }
  write_request(json, first);
  if (!is_repeat && !first.buffers.empty()) json.key("buffers", first.buffers);
  json.key("empty_hundredths", first.empty_hundredths);
  if (!is_repeat) json.object("pool", [&] { write_pool(json, first.dump); });
  if (!first.message.empty()) json.key("message", first.message);
}

inline void write_failures(ResultsJson& json, const std::vector<RepeatedFailure>& failures) {
  for (const RepeatedFailure& failure : failures) {
    for (const FailedOperation& operation : failure.operations) {
      json.element([&] { write_failure(json, failure, operation); });
    }
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
