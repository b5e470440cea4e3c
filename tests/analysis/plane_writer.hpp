#pragma once

// Making and analyzing small profiles.

#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include "analysis/shared.hpp"
#include "tfmem/analysis/profile.hpp"
#include "tfmem/binary.hpp"

namespace plane_writer {

inline tfmem::Result<tfmem::ProfileAnalysis> analyze_bytes(const std::string& bytes) {
  return tfmem::analyze_profile(tfmem::view<tfmem::XSpace>(bytes).value());
}

inline tfmem::ProfileAnalysis analyze_file(const std::string& name) {
  return analyze_bytes(support::read_file(support::profile_path(name + ".xplane.pb"))).value();
}

using Value = decltype(tfmem::XStat::value);
using Stats = std::vector<std::pair<std::string, Value>>;

inline Value whole(std::int64_t number) { return Value(std::in_place_index<3>, number); }
inline Value text(const std::string& text) { return Value(std::in_place_index<4>, text); }

/// Writes a plane. Its ids start at `first_id`, and its names with `prefix`.
struct PlaneWriter {
  std::int64_t first_id = 1;
  std::string prefix{};
  tfmem::XPlane plane{};

  template <class Metadata>
  std::int64_t id_of(std::map<std::int64_t, Metadata>& names, const std::string& name) const {
    for (const auto& [id, metadata] : names) {
      if (metadata.name == prefix + name) return id;
    }
    const std::int64_t id = first_id + static_cast<std::int64_t>(names.size());
    names[id].name = prefix + name;
    return id;
  }

  /// On a line of its own.
  tfmem::XEvent& event(const std::string& name, std::int64_t picos, const Stats& stats) {
    tfmem::XEvent& event = plane.lines.emplace_back().events.emplace_back();
    event.metadata_id = id_of(plane.event_metadata, name);
    event.data.emplace<1>(picos);
    for (const auto& [stat, value] : stats)
      event.stats.push_back({id_of(plane.stat_metadata, stat), value});
    return event;
  }

  void allocate(std::int64_t picos, std::int64_t level, std::int64_t address, std::int64_t bytes,
                const Stats& more = {}) {
    Stats stats{{"bytes_allocated", whole(level)},
                {"addr", whole(address)},
                {"allocation_bytes", whole(bytes)},
                {"tf_op", text("op")}};
    for (const auto& stat : more) stats.push_back(stat);
    event("MemoryAllocation", picos, stats);
  }

  void free(std::int64_t picos, std::int64_t level, std::int64_t address) {
    event("MemoryDeallocation", picos,
          {{"bytes_allocated", whole(level)}, {"addr", whole(address)}});
  }

  void step(std::int64_t id, std::int64_t start, std::int64_t end) {
    event("train", start, {{"step_num", whole(id)}}).duration_ps = end - start;
  }
};

inline tfmem::Result<tfmem::ProfileAnalysis> analyze_planes(
    const std::vector<tfmem::XPlane>& planes) {
  return analyze_bytes(tfmem::encode(tfmem::XSpace{.planes = planes}).value());
}

inline tfmem::ProfiledAllocator allocator_of(const PlaneWriter& writer) {
  return analyze_planes({writer.plane}).value().allocators.value().at(0);
}

inline tfmem::ProfileAnalysis analyze_faulty_profile(const std::string& name) {
  return analyze_bytes(support::read_file(analysis_test::fault_path(name + ".xplane.pb"))).value();
}

}  // namespace plane_writer
