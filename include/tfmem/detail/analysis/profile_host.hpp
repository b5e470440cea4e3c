#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/analysis/profile_allocator.hpp"
#include "tfmem/detail/analysis/xla_program.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Goes through one host's profile.
class ProfiledHost {
 public:
  explicit ProfiledHost(const View<XSpace>& profile) : profile_(profile), events_(profile) {}

  [[nodiscard]] std::string_view name() const {
    const auto names = get<&XSpace::hostnames>(profile_);
    return names.empty() ? std::string_view() : clean_name(*names.begin());
  }

  /// Comes first, and gives the compiled programs.
  TFMEM_COLD Result<void> read_planes(std::vector<ProgramMemory>& programs) {
    for (const View<XPlane>& plane : get<&XSpace::planes>(profile_)) {
      if (Result<void> read = read_plane(plane, programs); !read) return read;
    }
    events_.sort();
    sort_by(programs, [](const ProgramMemory& program) {
      return largest_first(saturated_sum(
          saturated_sum(program.argument_bytes, program.output_bytes), program.temporary_bytes));
    });
    return {};
  }

  [[nodiscard]] std::int64_t start_time() const {
    return events_.order().empty() ? 0 : events_.order().front().key;
  }

  [[nodiscard]] TFMEM_NOINLINE Result<std::vector<ProfiledAllocator>> allocators() const {
    if (events_.order().empty()) {
      return no_answer(
          "the profile has no memory events. A GPU or TPU writes them while host_tracer_level is "
          "at least 2, which is the default. For TensorFlow on a CPU, set "
          "TF_CPU_ALLOCATOR_USE_BFC=true and TF_ENABLE_ONEDNN_OPTS=0; JAX on a CPU writes none");
    }
    Names names;
    std::vector<AllocatorEvents> followed;
    EventStats stats;
    std::string index;
    for (std::size_t position = 0; position < events_.order().size(); ++position) {
      const EventKind kind = events_.read(events_.order()[position], stats);
      std::string_view name = stats.text(Stat::allocator_name);
      if (const auto core = stats.integer(Stat::index_on_host); core && name.empty()) {
        index.clear();
        append_number(index, "", static_cast<std::uint64_t>(*core));
        name = index;
      }
      names.item_of(name, followed).add(events_, position, kind, stats);
      if (followed.size() * std::uint64_t{events_.steps().size()} > max_step_levels()) {
        return Error{.code = ErrorCode::memory_limit,
                     .cause = "the profile has too many allocators times steps for its size"};
      }
    }
    std::vector<ProfiledAllocator> all(followed.size());
    auto next = all.begin();
    names.for_each([&](const std::string& allocator, std::size_t number) {
      append_text(next->name, allocator);
      append_text(next->process, name());
      followed[number].write_to(*next++, events_);
    });
    return all;
  }

 private:
  /// Each allocator has a level in each step, which must not grow with the square of the file.
  [[nodiscard]] std::uint64_t max_step_levels() const {
    return (1 << 20) + profile_.bytes().size() / 16;
  }

  TFMEM_NOINLINE Result<void> read_plane(const View<XPlane>& plane,
                                         std::vector<ProgramMemory>& programs) {
    const auto stat_map = get<&XPlane::stat_metadata>(plane);
    NameTable stat_table(stat_names, stat_map.size());
    for (const auto& [id, metadata] : stat_map)
      stat_table.add(id, get<&XStatMetadata::name>(metadata));

    const auto event_map = get<&XPlane::event_metadata>(plane);
    NameTable event_table(event_names, event_map.size());
    EventStats stats;
    for (const auto& [id, metadata] : event_map) {
      const std::string_view name = get<&XEventMetadata::name>(metadata);
      event_table.add(id, name);
      if (!stat_table.has(Stat::program)) continue;
      stats.read(get<&XEventMetadata::stats>(metadata), stat_table);
      if (!stats.has(Stat::program)) continue;
      const std::size_t known = programs.size();
      Result<void> read = append_program(clean_name(name), stats.bytes(Stat::program), programs);
      if (!read) return read;
      if (programs.size() != known && is_listed(programs.back())) programs.pop_back();
    }
    events_.add(plane, std::move(event_table), std::move(stat_table));
    return {};
  }

  /// Each device may list the same program, and one name may be compiled for several shapes.
  bool is_listed(const ProgramMemory& program) {
    std::string identity;
    for (const std::int64_t bytes :
         {program.argument_bytes, program.output_bytes, program.temporary_bytes}) {
      append_number(identity, " ", static_cast<std::uint64_t>(bytes));
    }
    append_text(identity, " ");
    append_text(identity, program.name);
    const std::size_t known = programs_seen_.size();
    return programs_seen_.number_of(identity) < known;
  }

  const View<XSpace>& profile_;
  ProfileEvents events_;
  Names programs_seen_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
