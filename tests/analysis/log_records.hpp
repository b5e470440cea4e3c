#pragma once

// Making and following the records of a memory log.

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "analysis/shared.hpp"
#include "tfmem/analysis/log.hpp"
#include "tfmem/files.hpp"

namespace log_records {

inline tfmem::MemoryLogRecord allocation(std::int64_t id, std::int64_t bytes,
                                         const std::string& by = "op") {
  return tfmem::MemoryLogRawAllocation{.operation = by, .num_bytes = bytes, .allocation_id = id};
}

inline tfmem::MemoryLogRecord release(std::int64_t id) {
  return tfmem::MemoryLogTensorDeallocation{.allocation_id = id};
}

inline tfmem::LoggedAllocator follow(const std::vector<tfmem::MemoryLogRecord>& records) {
  tfmem::LogAnalyzer analyzer;
  for (std::size_t i = 0; i < records.size(); ++i) analyzer.add(records[i], i + 1);
  return analyzer.allocators().value().at(0);
}

inline std::vector<tfmem::LoggedAllocator> follow_file(const std::string& path) {
  tfmem::MemoryLogReader reader(path);
  tfmem::LogAnalyzer analyzer;
  for (const auto& record : reader) analyzer.add(record.value(), reader.line());
  return analyzer.allocators().value_or({});
}

inline tfmem::MemoryLogRecord placed(std::int64_t id, std::int64_t bytes, std::uint64_t address) {
  return tfmem::MemoryLogRawAllocation{.num_bytes = bytes, .ptr = address, .allocation_id = id};
}

/// Follows a log as the manual does.
inline tfmem::Result<std::vector<tfmem::LoggedAllocator>> follow_fault(const std::string& name) {
  tfmem::MemoryLogReader reader(analysis_test::fault_path(name));
  tfmem::LogAnalyzer analyzer;
  for (const auto& record : reader) {
    if (record) {
      analyzer.add(*record, reader.line(), reader.process());
    } else {
      analyzer.add(record.error());
    }
  }
  return analyzer.allocators();
}

/// A run that allocates and frees `count` buffers of 1,000 bytes, one at a time.
inline std::vector<tfmem::MemoryLogRecord> run_of(std::int64_t count) {
  std::vector<tfmem::MemoryLogRecord> records;
  for (std::int64_t id = 1; id <= count; ++id) {
    records.insert(records.end(), {placed(id, 1000, 64), release(id)});
  }
  return records;
}

}  // namespace log_records
