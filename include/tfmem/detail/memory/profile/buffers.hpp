#pragma once

// Sorts the buffers that are live at a profile's peak into groups that are alike.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/analysis/allocator.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/profile/events.hpp"
#include "tfmem/detail/memory/result_budget.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/detail/textual/characters.hpp"
#include "tfmem/messages/data_type.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What an allocation event says of its buffer. It borrows its text from the profile.
struct BufferKind {
  std::string_view operation{};
  std::string_view shape{};
  std::string_view region{};
  /// An event gives its type as a name or as a number.
  std::string_view type_name{};
  std::int64_t type_number = 0;

  auto operator<=>(const BufferKind&) const = default;

  [[nodiscard]] std::size_t text_size() const {
    return operation.size() + shape.size() + region.size() + type_name.size();
  }

  /// Such as `float` for `DT_FLOAT`; nothing for a number that names no type.
  [[nodiscard]] std::string data_type() const {
    std::string text(type_name);
    static constexpr auto types = tfmem_schema(Type<DataType>{});
    for (const auto& type : types.values) {
      if (type.number != type_number || type_number == 0) continue;
      for (const char letter : type.name.substr(3)) text += to_lower(letter);
    }
    return text;
  }
};

/// Adds up buffers by their kind.
class BufferSums {
 public:
  struct Sum {
    BufferKind kind;
    std::size_t buffers = 0;
    std::int64_t bytes = 0;
    std::int64_t requested_bytes = 0;
  };

  void add(const Sum& more) {
    const auto [place, is_new] = places_.try_emplace(more.kind, sums_.size());
    Sum& sum = is_new ? sums_.emplace_back(Sum{more.kind}) : sums_[place->second];
    sum.buffers += more.buffers;
    add_saturating(sum.bytes, more.bytes);
    add_saturating(sum.requested_bytes, more.requested_bytes);
  }

  [[nodiscard]] std::vector<Sum> largest_first() const { return sorted_by_bytes(sums_); }

 private:
  std::vector<Sum> sums_;
  std::map<BufferKind, std::size_t> places_;
};

/// `positions` are those of the buffers' allocations in `events`.
inline std::vector<BufferGroup> group_buffers(std::span<const std::size_t> positions,
                                              const ProfileEvents& events,
                                              ResultBudget& text_budget) {
  BufferSums in_detail;
  EventStats stats;
  for (const std::size_t position : positions) {
    events.read(position, stats);
    const BufferKind kind{events.holder_at(position, stats), stats.text(Stat::shape),
                          stats.text(Stat::region), stats.text(Stat::data_type),
                          stats.integer(Stat::data_type).value_or(0)};
    const std::int64_t bytes = stats.integer(Stat::allocation_bytes).value_or(0);
    const std::int64_t requested = stats.integer(Stat::requested_bytes).value_or(0);
    in_detail.add({kind, 1, bytes, requested > 0 ? requested : bytes});
  }
  BufferSums within_budget;
  for (BufferSums::Sum sum : in_detail.largest_first()) {
    if (!text_budget.spend(sum.kind.text_size())) sum.kind = {.operation = sum.kind.operation};
    within_budget.add(sum);
  }
  std::vector<BufferGroup> groups;
  for (const auto& [kind, buffers, bytes, requested_bytes] : within_budget.largest_first()) {
    groups.push_back({std::string(kind.operation), std::string(kind.shape), kind.data_type(),
                      std::string(kind.region), buffers, bytes, requested_bytes});
  }
  return groups;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
