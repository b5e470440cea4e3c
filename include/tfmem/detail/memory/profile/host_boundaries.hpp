#pragma once

// Profiles that are joined end to end, as by `cat`, are one valid profile. This tells them apart.

#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/profile/plane.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Goes through a profile's planes, and notes where each host's begin.
class HostBoundaries {
 public:
  explicit HostBoundaries(const View<XSpace>& profile) {
    for (const std::string_view name : get<&XSpace::hostnames>(profile)) names_.push_back(name);
    for (const View<XPlane>& plane : get<&XSpace::planes>(profile)) add(plane);
    // A repeated plane name alone is weak evidence. Several hosts also show in a second host name,
    // or in a second plane of CPU threads.
    if (hosts_.empty() || (names_.size() < 2 && thread_planes_ < 2)) hosts_ = {Host{}};
  }

  /// At least 1.
  [[nodiscard]] std::size_t size() const { return hosts_.size(); }

  /// Whether the plane with this number is the first of a host.
  [[nodiscard]] bool begins(std::size_t host, std::size_t plane) const {
    return host < size() && hosts_[host].first_plane == plane;
  }

  /// Ask once for each host. A repeated name gets the host's number, as in `vm #2`.
  std::string name_of(std::size_t host) {
    // A program that has parsed the file writes all the names last.
    const std::size_t first = names_.size() == size() ? host : hosts_[host].names_before;
    const bool has_name =
        names_.size() == size() ||
        first < (host + 1 < size() ? hosts_[host + 1].names_before : names_.size());
    std::string name(has_name ? clean_name(names_[first]) : std::string_view());
    if (!given_.insert(name).second) name += (name.empty() ? "#" : " #") + std::to_string(host + 1);
    return name;
  }

 private:
  struct Host {
    std::size_t first_plane = 0;
    std::size_t names_before = 0;
  };

  /// A file ends with its host's name, if it has one, and has each device's events in one plane.
  void add(const View<XPlane>& plane) {
    const std::size_t passed = names_passed_;
    while (names_passed_ < names_.size() && names_[names_passed_].data() < plane.bytes().data()) {
      ++names_passed_;
    }
    const std::string_view name = get<&XPlane::name>(plane);
    const bool is_source = !name.empty() && !get<&XPlane::lines>(plane).empty();
    if (hosts_.empty() || names_passed_ != passed || (is_source && sources_.contains(name))) {
      hosts_.push_back({planes_, names_passed_});
      sources_.clear();
    }
    if (is_source) sources_.insert(name);
    if (name == "/host:CPU") ++thread_planes_;
    ++planes_;
  }

  std::vector<std::string_view> names_;
  std::vector<Host> hosts_;
  std::set<std::string> given_;
  /// The names of the current host's planes that have events.
  std::set<std::string_view> sources_;
  std::size_t planes_ = 0;
  std::size_t thread_planes_ = 0;
  std::size_t names_passed_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
