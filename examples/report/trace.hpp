#pragma once

#include <cstddef>
#include <cstdint>
#include <ostream>
#include <string>
#include <tfmem/analysis.hpp>
#include <vector>

#include "allocator.hpp"
#include "table.hpp"
#include "words.hpp"

namespace report {

inline void print_allocator(std::ostream& out, const tfmem::TracedAllocator& allocator) {
  const auto since_start = [&allocator](std::int64_t micros) {
    const auto start = static_cast<double>(allocator.use->timeline.front().time);
    return decimal((static_cast<double>(micros) - start) / 1000, 3) + " ms";
  };
  const auto& use = allocator.use;
  out << '\n' << headline(allocator.name, use);
  if (use) {
    out << " at " << since_start(use->peak.time)
        << "\n  Still held at the end: " << amount(use->bytes_at_end);
  }
  out << '\n';
  if (allocator.highest_reported_bytes) {
    out << "  Its own highest reading, earlier steps included: "
        << amount(*allocator.highest_reported_bytes) << '\n';
  }
  if (!use) return;
  print_chart(out, *use, "0 ms", since_start(use->timeline.back().time));
  print_holders(out, "  Held at the peak", use->holders_at_peak, use->peak.bytes);
}

inline void print_operations(std::ostream& out,
                             const std::vector<tfmem::OperationMemory>& operations) {
  if (operations.empty()) return;
  print_title(out, "Operations that use most memory, in bytes", operations.size());
  Table table({"allocated", "MiB", "output", "temporary", "persistent", "operation"}, true);
  for (std::size_t i = 0; i < operations.size() && i < table_rows; ++i) {
    const tfmem::OperationMemory& operation = operations[i];
    const std::string runs = operation.runs > 1 ? " (" + count(operation.runs, "run") + ")" : "";
    table.add({std::to_string(operation.allocated_bytes), mebibytes(operation.allocated_bytes),
               std::to_string(operation.output_bytes), std::to_string(operation.temporary_bytes),
               std::to_string(operation.persistent_bytes), operation.name + runs});
  }
  table.print(out);
}

inline void print_trace(std::ostream& out, const tfmem::TraceAnalysis& trace) {
  if (trace.allocators) {
    for (const tfmem::TracedAllocator& allocator : *trace.allocators)
      print_allocator(out, allocator);
  } else {
    out << '\n' << peak_unknown(trace.allocators.error()) << '\n';
  }
  print_operations(out, trace.operations);
}

}  // namespace report
