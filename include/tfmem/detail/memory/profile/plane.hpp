#pragma once

// Reads the events of one plane, whose names and stats are ids into its two maps.

#include <algorithm>
#include <bitset>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "tfmem/detail/memory/names.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

enum class EventKind : std::uint8_t { allocation, deallocation, other };
inline constexpr std::string_view event_names[] = {"MemoryAllocation", "MemoryDeallocation"};

enum class Stat : std::uint8_t {
  allocator_name,
  index_on_host,
  device_ordinal,
  bytes_allocated,
  bytes_reserved,
  bytes_available,
  peak_bytes_in_use,
  fragmentation,
  address,
  requested_bytes,
  allocation_bytes,
  operation,
  shape,
  data_type,
  region,
  step,
  program,
  program_id,
  program_module,
  other
};
inline constexpr std::string_view stat_names[] = {
    "allocator_name", "index_on_host",   "device_ordinal",    "bytes_allocated",
    "bytes_reserved", "bytes_available", "peak_bytes_in_use", "fragmentation",
    "addr",           "requested_bytes", "allocation_bytes",  "tf_op",
    "shape",          "data_type",       "region_type",       "step_num",
    "Hlo Proto",      "program_id",      "hlo_module"};

/// Without the zero byte that a name from Windows may begin with, and empty for a null pointer.
inline std::string_view clean_name(std::string_view name) {
  if (name.starts_with('\0')) name.remove_prefix(1);
  return name == "(null)" ? std::string_view() : shortened(name);
}

/// One of a plane's maps from ids to names. `Kind` numbers the `known` names, and ends with
/// `other`.
template <class Kind>
class NameTable {
 public:
  struct Entry {
    std::string_view name{};
    Kind kind = Kind::other;
  };

  NameTable(std::span<const std::string_view> known, const auto& metadata_by_id)
      : small_ids_(metadata_by_id.size() + 1) {
    for (const auto& [signed_id, metadata] : metadata_by_id) {
      const std::string_view name = clean_name(get<"name">(metadata));
      const auto kind = static_cast<Kind>(std::ranges::find(known, name) - known.begin());
      kinds_.set(static_cast<std::size_t>(kind));
      const auto id = static_cast<std::uint64_t>(signed_id);
      (id < small_ids_.size() ? small_ids_[static_cast<std::size_t>(id)] : large_ids_[id]) = {name,
                                                                                              kind};
    }
  }

  /// For an id that the map lacks, an entry with no name.
  [[nodiscard]] Entry operator[](std::integral auto any_id) const {
    const auto id = static_cast<std::uint64_t>(any_id);
    if (id < small_ids_.size()) return small_ids_[static_cast<std::size_t>(id)];
    const auto found = large_ids_.find(id);
    return found != large_ids_.end() ? found->second : Entry{};
  }

  [[nodiscard]] bool has(Kind kind) const { return kinds_[static_cast<std::size_t>(kind)]; }

 private:
  /// Writers count their ids up from 0 or 1, so nearly all are in this list.
  std::vector<Entry> small_ids_;
  std::map<std::uint64_t, Entry> large_ids_;
  std::bitset<static_cast<std::size_t>(Kind::other) + 1> kinds_;
};

struct PlaneNames {
  explicit PlaneNames(const View<XPlane>& plane)
      : events(event_names, get<&XPlane::event_metadata>(plane)),
        stats(stat_names, get<&XPlane::stat_metadata>(plane)) {}

  [[nodiscard]] EventKind kind_of(const View<XEvent>& event) const {
    return events[get<&XEvent::metadata_id>(event)].kind;
  }

  NameTable<EventKind> events;
  NameTable<Stat> stats;
};

/// The stats of one event, whichever of their alternatives the writer chose.
class EventStats {
 public:
  void read(const View<XEvent>& event, const NameTable<Stat>& names) {
    names_ = &names;
    present_.reset();
    for (const View<XStat>& stat : get<&XEvent::stats>(event)) {
      const auto kind = static_cast<std::size_t>(names[get<&XStat::metadata_id>(stat)].kind);
      present_[kind] = true;
      values_[kind] = get<&XStat::value>(stat);
    }
  }

  [[nodiscard]] bool has(Stat stat) const { return present_[static_cast<std::size_t>(stat)]; }

  /// Empty unless it is a number.
  [[nodiscard]] std::optional<std::int64_t> integer(Stat stat) const {
    constexpr double bound = 0x1p63;
    if (const auto* number = value<int64_value>(stat)) return *number;
    if (const auto* number = value<uint64_value>(stat)) return static_cast<std::int64_t>(*number);
    const auto* number = value<double_value>(stat);
    if (number == nullptr || !(*number >= -bound && *number < bound)) return {};
    return static_cast<std::int64_t>(*number);
  }

  [[nodiscard]] std::optional<double> real(Stat stat) const {
    if (const auto* number = value<double_value>(stat)) return *number;
    if (const auto number = integer(stat)) return static_cast<double>(*number);
    return {};
  }

  [[nodiscard]] std::string_view text(Stat stat) const {
    if (const auto* id = value<ref_value>(stat)) return (*names_)[*id].name;
    const auto* text = value<str_value>(stat);
    return text != nullptr ? clean_name(*text) : std::string_view();
  }

 private:
  enum Alternative : std::size_t {
    double_value = 1,
    uint64_value,
    int64_value,
    str_value,
    bytes_value,
    ref_value
  };
  using Value = decltype(get<&XStat::value>(View<XStat>()));

  template <Alternative alternative>
  [[nodiscard]] const std::variant_alternative_t<alternative, Value>* value(Stat stat) const {
    return has(stat) ? std::get_if<alternative>(&values_[static_cast<std::size_t>(stat)]) : nullptr;
  }

  static constexpr std::size_t kinds = static_cast<std::size_t>(Stat::other) + 1;

  Value values_[kinds];
  std::bitset<kinds> present_;
  const NameTable<Stat>* names_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
