#pragma once

// Reads the events of one plane, whose names and stats are ids into its two maps.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <variant>
#include <vector>

#include "tfmem/detail/memory/totals.hpp"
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
  other
};
inline constexpr std::string_view stat_names[] = {
    "allocator_name", "index_on_host",   "device_ordinal",    "bytes_allocated",
    "bytes_reserved", "bytes_available", "peak_bytes_in_use", "fragmentation",
    "addr",           "requested_bytes", "allocation_bytes",  "tf_op",
    "shape",          "data_type",       "region_type",       "step_num",
    "Hlo Proto"};

/// Without the zero byte that a name from Windows may begin with, and empty for a null pointer.
inline std::string_view clean_name(std::string_view name) {
  if (name.starts_with('\0')) name.remove_prefix(1);
  return name == "(null)" ? std::string_view() : shortened(name);
}

/// One of a plane's maps. A name's kind is its place among the `known` names, or their count.
class NameTable {
 public:
  struct Entry {
    std::string_view name;
    std::size_t kind = 0;
  };

  /// Writers count their ids up from 0 or 1, so nearly all of `size` ids are below this bound.
  NameTable(std::span<const std::string_view> known, std::size_t size)
      : known_(known), entries_(size + 2), small_ids_(size + 1) {
    for (Entry& entry : entries_) entry.kind = known.size();
  }

  void add(std::int64_t id, std::string_view name) {
    Entry entry{clean_name(name)};
    while (entry.kind < known_.size() && known_[entry.kind] != entry.name) ++entry.kind;
    kinds_ |= std::uint32_t{1} << entry.kind;
    const auto key = static_cast<std::uint64_t>(id);
    if (key < small_ids_) {
      entries_[static_cast<std::size_t>(key)] = entry;
    } else {
      large_ids_[key] = entries_.size();
      entries_.push_back(entry);
    }
  }

  /// For an id that has none, an entry with no name.
  [[nodiscard]] const Entry& operator[](std::uint64_t id) const {
    return entries_[id < small_ids_ ? static_cast<std::size_t>(id) : place_of_large(id)];
  }

  [[nodiscard]] bool has(auto kind) const {
    return (kinds_ >> static_cast<unsigned>(kind) & 1) != 0;
  }

 private:
  [[nodiscard]] std::size_t place_of_large(std::uint64_t id) const {
    const auto found = large_ids_.find(id);
    return found != large_ids_.end() ? static_cast<std::size_t>(found->second) : small_ids_;
  }

  std::span<const std::string_view> known_;
  /// Those of the small ids, one with no name, and those of the large ids.
  std::vector<Entry> entries_;
  std::size_t small_ids_;
  ByNumber<std::uint64_t> large_ids_;
  std::uint32_t kinds_ = 0;
};

/// The stats of one event, whichever of their alternatives the writer chose.
class EventStats {
 public:
  void read(const View<XEvent>& event, const NameTable& names) {
    names_ = &names;
    present_ = 0;
    for (const View<XStat>& stat : get<&XEvent::stats>(event)) {
      const auto id = static_cast<std::uint64_t>(get<&XStat::metadata_id>(stat));
      const std::size_t kind = names[id].kind;
      present_ |= std::uint32_t{1} << kind;
      values_[kind] = get<&XStat::value>(stat);
    }
  }

  [[nodiscard]] bool has(Stat stat) const {
    return (present_ >> static_cast<unsigned>(stat) & 1) != 0;
  }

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

  Value values_[static_cast<std::size_t>(Stat::other) + 1];
  std::uint32_t present_ = 0;
  const NameTable* names_ = nullptr;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
