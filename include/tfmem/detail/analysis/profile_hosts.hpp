#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/operation.hpp"
#include "tfmem/detail/analysis/profile_allocator.hpp"
#include "tfmem/detail/analysis/profile_parts.hpp"
#include "tfmem/detail/analysis/xla_program.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Goes through a profile, host by host.
class ProfiledHosts {
 public:
  explicit ProfiledHosts(const View<XSpace>& profile)
      : profile_(profile),
        parts_(profile),
        events_(profile),
        step_levels_left_((1 << 20) + profile.bytes().size() / 16) {}

  /// Comes first.
  TFMEM_COLD Result<void> read() {
    std::size_t host = 0;
    std::size_t number = 0;
    for (const View<XPlane>& plane : get<&XSpace::planes>(profile_)) {
      if (parts_.begins(host + 1, number++)) finish_host(host++);
      if (Result<void> read = read_plane(plane); !read) return read;
    }
    finish_host(host);
    return {};
  }

  /// Empty if there are several.
  [[nodiscard]] const std::string& name() const { return name_; }

  /// The one that needs most first.
  TFMEM_COLD std::vector<ProgramMemory> programs() {
    sort_by(programs_, [](const ProgramSums& sums) {
      return largest_first(saturated_sum(saturated_sum(sums.argument_bytes, sums.output_bytes),
                                         sums.temporary_bytes));
    });
    std::vector<ProgramMemory> all(programs_.size());
    ProgramMemory* program = all.data();
    for (const ProgramSums& sums : programs_) {
      append_text(program->name, sums.name);
      program->argument_bytes = sums.argument_bytes;
      program->output_bytes = sums.output_bytes;
      program++->temporary_bytes = sums.temporary_bytes;
    }
    return all;
  }

  [[nodiscard]] std::int64_t start_time() const { return start_time_.value_or(0); }

  [[nodiscard]] TFMEM_COLD Result<std::vector<ProfiledAllocator>> take_allocators() {
    if (!start_time_) return no_events();
    if (!is_too_large_) return std::move(allocators_);
    return Error{.code = ErrorCode::memory_limit,
                 .cause = "the profile has too many hosts, allocators and steps for its size"};
  }

 private:
  /// What an allocator's or an idle host's result weighs, apart from its steps.
  static constexpr std::uint64_t levels_in_a_result = 32;

  static Error no_events() {
    return no_answer(
        "the profile has no memory events. A GPU or TPU writes them while host_tracer_level is "
        "at least 2, which is the default. For TensorFlow on a CPU, set "
        "TF_CPU_ALLOCATOR_USE_BFC=true and TF_ENABLE_ONEDNN_OPTS=0; JAX on a CPU writes none");
  }

  bool spend(std::uint64_t step_levels) {
    is_too_large_ = is_too_large_ || step_levels > step_levels_left_;
    if (!is_too_large_) step_levels_left_ -= step_levels;
    return !is_too_large_;
  }

  TFMEM_COLD void finish_host(std::size_t host) {
    const std::string process = parts_.name_of(host);
    if (parts_.size() == 1) append_text(name_, process);
    events_.sort();
    if (events_.order().empty()) {
      if (spend(levels_in_a_result)) mark_unknown(add_allocator("", process), no_events());
    } else {
      const std::int64_t first = events_.order()[0].key;
      if (!start_time_ || first < *start_time_) start_time_ = first;
      if (!is_too_large_) follow_events(process);
    }
    events_.clear();
  }

  TFMEM_NOINLINE void follow_events(std::string_view process) {
    Names names;
    std::vector<AllocatorEvents> followed;
    EventStats stats;
    std::string index;
    std::uint64_t step_levels = 0;
    for (std::size_t position = 0; position < events_.order().size(); ++position) {
      const EventKind kind = events_.read(events_.order()[position], stats);
      std::string_view allocator = stats.text(Stat::allocator_name);
      if (const auto core = stats.integer(Stat::index_on_host); core && allocator.empty()) {
        index.clear();
        append_number(index, "", static_cast<std::uint64_t>(*core));
        allocator = index;
      }
      names.item_of(allocator, followed).add(events_, position, kind, stats);
      step_levels = followed.size() * (events_.steps().size() + levels_in_a_result);
      if (step_levels > step_levels_left_) break;
    }
    if (!spend(step_levels)) return;
    names.for_each([&](const std::string& allocator, std::size_t number) {
      followed[number].write_to(add_allocator(allocator, process), events_);
    });
  }

  TFMEM_COLD ProfiledAllocator& add_allocator(std::string_view allocator,
                                              std::string_view process) {
    ProfiledAllocator& added = allocators_.emplace_back();
    append_text(added.name, allocator);
    append_text(added.process, process);
    return added;
  }

  TFMEM_NOINLINE Result<void> read_plane(const View<XPlane>& plane) {
    const auto stat_map = get<&XPlane::stat_metadata>(plane);
    const auto event_map = get<&XPlane::event_metadata>(plane);
    ProfileEvents::Plane& names = events_.begin_plane(event_map.size(), stat_map.size());
    for (const auto& [id, metadata] : stat_map)
      names.stats.add(id, get<&XStatMetadata::name>(metadata));
    for (const auto& [id, metadata] : event_map) {
      names.events.add(id, get<&XEventMetadata::name>(metadata));
      if (!names.stats.has(Stat::program)) continue;
      if (Result<void> read = read_program(metadata, names.stats); !read) return read;
    }
    events_.add(plane);
    return {};
  }

  TFMEM_COLD Result<void> read_program(const View<XEventMetadata>& metadata,
                                       const NameTable& stats) {
    std::string_view bytes;
    for (const View<XStat>& stat : get<&XEventMetadata::stats>(metadata)) {
      const auto id = static_cast<std::uint64_t>(get<&XStat::metadata_id>(stat));
      if (static_cast<Stat>(stats[id].kind) == Stat::program) bytes = get<"bytes_value">(stat);
    }
    const std::string_view name = clean_name(get<&XEventMetadata::name>(metadata));
    const std::size_t known = programs_.size();
    Result<void> read = append_program(name, bytes, programs_);
    if (!read) {
      // An offset would count from the program, and not from the file.
      read.error().offset.reset();
      prepend_field(read.error(), name);
    } else if (programs_.size() != known && is_listed(programs_.back())) {
      programs_.pop_back();
    }
    return read;
  }

  /// Each device may list the same program, and one name may be compiled for several shapes.
  bool is_listed(const ProgramSums& program) {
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
  ProfileParts parts_;
  /// Of the current host.
  ProfileEvents events_;
  std::string name_;
  std::vector<ProgramSums> programs_;
  Names programs_seen_;
  std::vector<ProfiledAllocator> allocators_;
  std::optional<std::int64_t> start_time_;
  /// Each allocator has a level in each step, which must not grow with the square of the file.
  std::uint64_t step_levels_left_;
  bool is_too_large_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
