#pragma once

#include <algorithm>
#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/profile/allocator.hpp"
#include "tfmem/detail/memory/profile/host_boundaries.hpp"
#include "tfmem/detail/memory/profile/programs.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Goes through a profile, host by host and process by process.
class ProfileWalk {
 public:
  explicit ProfileWalk(const View<XSpace>& profile)
      : profile_(profile),
        hosts_(profile),
        events_(profile),
        result_budget_((32 << 20) + 2 * std::uint64_t{profile.bytes().size()}),
        buffer_text_budget_((1 << 20) + profile.bytes().size()) {}

  /// Call this before the other members.
  void read() {
    std::size_t host = 0;
    std::size_t number = 0;
    for (const View<XPlane>& plane : get<&XSpace::planes>(profile_)) {
      if (hosts_.begins(host + 1, number++)) finish_host(host++);
      if (const std::string_view pid = subprocess_of(get<&XPlane::name>(plane)); !pid.empty()) {
        subprocess_planes_[pid].push_back(plane);
      } else {
        read_plane(plane);
      }
    }
    finish_host(host);
  }

  /// Empty if there are several.
  [[nodiscard]] const std::string& name() const { return name_; }

  ProfiledPrograms& programs() { return programs_; }

  [[nodiscard]] std::int64_t start_time() const { return start_time_.value_or(0); }

  [[nodiscard]] Result<std::vector<ProfiledAllocator>> take_allocators() {
    if (!start_time_) return no_events();
    if (!result_budget_.is_spent()) return std::move(allocators_);
    return Error{
        .code = ErrorCode::memory_limit,
        .cause = "the profile has too many hosts, allocators, steps and names for its size"};
  }

 private:
  /// About what an allocator's result takes, apart from its steps and its text.
  static constexpr std::uint64_t result_size = 1024;

  /// How one process's events tell its allocators apart. A TPU's give only the device.
  struct AllocatorKey {
    std::string_view name;
    std::optional<std::int64_t> device;

    auto operator<=>(const AllocatorKey&) const = default;
  };

  /// The profiler adds a subprocess's planes under names such as `/host:CPU [77]`. This gives the
  /// pid, or nothing for a plane of the main process.
  static std::string_view subprocess_of(std::string_view plane_name) {
    const std::size_t open = plane_name.rfind(" [");
    if (open == std::string_view::npos || !plane_name.ends_with(']')) return {};
    const std::string_view pid = plane_name.substr(open + 2, plane_name.size() - open - 3);
    return pid.find_first_not_of("0123456789") == std::string_view::npos ? pid : "";
  }

  /// Such as `vm pid 77`.
  static std::string part_of(const std::string& process, const std::string& part) {
    return process.empty() ? part : process + " " + part;
  }

  static Error no_events() {
    return no_answer(
        "the profile has no memory events. A GPU or TPU writes them while host_tracer_level is "
        "at least 2, which is the default. For TensorFlow on a CPU, set "
        "TF_CPU_ALLOCATOR_USE_BFC=true and TF_ENABLE_ONEDNN_OPTS=0; JAX on a CPU writes none");
  }

  /// Call this once the planes of the host's main process are read.
  void finish_host(std::size_t host) {
    const std::string host_name = hosts_.name_of(host);
    if (hosts_.size() == 1) name_ = host_name;
    const std::size_t allocators_before = allocators_.size();
    finish_process(host_name);
    for (const auto& [pid, planes] : std::exchange(subprocess_planes_, {})) {
      for (const View<XPlane>& plane : planes) read_plane(plane);
      finish_process(part_of(host_name, std::string("pid ").append(pid)));
    }
    if (allocators_.size() == allocators_before && result_budget_.spend(result_size)) {
      mark_unknown(add_allocator("", host_name), no_events());
    }
  }

  void finish_process(const std::string& process) {
    programs_.finish_process(events_.programs_run());
    events_.sort();
    if (events_.size() != 0) {
      start_time_ = (std::min)(start_time_.value_or(INT64_MAX), events_.time_at(0).micros);
      follow_events(process);
    }
    events_ = ProfileEvents(profile_);
  }

  void follow_events(const std::string& process) {
    std::map<AllocatorKey, AllocatorEvents> followed;
    std::map<std::string_view, std::size_t> devices_by_name;
    EventStats stats;
    for (std::size_t position = 0; position < events_.size(); ++position) {
      const EventKind kind = events_.read(position, stats);
      const Stat device =
          stats.has(Stat::index_on_host) ? Stat::index_on_host : Stat::device_ordinal;
      const AllocatorKey key{stats.text(Stat::allocator_name), stats.integer(device)};
      const auto [place, is_new] = followed.try_emplace(key);
      AllocatorEvents& allocator = place->second;
      const std::size_t text_before = allocator.text_size();
      allocator.add(events_, position, kind, stats);
      std::uint64_t cost = allocator.text_size() - text_before;
      if (is_new) {
        ++devices_by_name[key.name];
        cost += result_size + key.name.size() + process.size() +
                events_.steps().size() * sizeof(StepLevel);
      }
      if (!result_budget_.spend(cost)) return;
    }
    for (auto& [key, allocator] : followed) {
      const std::string device = key.device ? std::to_string(*key.device) : "";
      ProfiledAllocator& added = add_allocator(key.name.empty() ? device : key.name, process);
      if (!key.name.empty() && key.device && devices_by_name[key.name] > 1) {
        added.process = part_of(process, "device " + device);
      }
      allocator.write_to(added, events_, buffer_text_budget_);
    }
  }

  ProfiledAllocator& add_allocator(std::string_view allocator, std::string_view process) {
    return allocators_.emplace_back(
        ProfiledAllocator{{std::string(allocator), std::string(process)}});
  }

  void read_plane(const View<XPlane>& plane) {
    PlaneNames names(plane);
    programs_.add(plane, names);
    events_.add(plane, std::move(names));
  }

  const View<XSpace>& profile_;
  HostBoundaries hosts_;
  /// Of the current process.
  ProfileEvents events_;
  /// The current host's, by pid. They wait until its main process is done.
  std::map<std::string_view, std::vector<View<XPlane>>> subprocess_planes_;
  std::string name_;
  ProfiledPrograms programs_;
  std::vector<ProfiledAllocator> allocators_;
  std::optional<std::int64_t> start_time_;
  /// For the allocators, their steps and their holders' names. Past it, the profile is refused.
  ResultBudget result_budget_;
  /// For the shapes and names in `BufferGroup`s. Past it, the groups lose their details.
  ResultBudget buffer_text_budget_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
