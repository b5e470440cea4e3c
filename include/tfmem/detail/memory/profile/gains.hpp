#pragma once

// Tells which operations made a profile's level rise between two moments.
//
// An operation's balance alone would mislead. One that fills a queue seems to gain all that it
// adds, because the buffers that leave the queue come from before the profile and name no
// operation. So freed buffers first cancel the kept buffers that replace them, and only what is
// left counts as gained or lost.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/profile/events.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A buffer that was live at only one of the two moments.
struct ChangedBuffer {
  /// The position of its allocation, or of its free if the profile lacks that.
  std::size_t position = 0;
  std::int64_t bytes = 0;
};

struct BufferChanges {
  /// Allocated between the two moments, and live at the second.
  std::vector<ChangedBuffer> kept;
  /// Allocated during the profile, live at the first moment, and gone at the second.
  std::vector<ChangedBuffer> freed;
  /// The same for buffers from before the profile.
  std::vector<ChangedBuffer> freed_earlier;
};

/// A `ChangedBuffer` with what its event says of it.
struct NamedBuffer {
  std::string_view operation;
  std::int64_t requested_bytes = 0;
  std::int64_t bytes = 0;
};

inline std::vector<NamedBuffer> with_names(const std::vector<ChangedBuffer>& buffers,
                                           const ProfileEvents& events) {
  std::vector<NamedBuffer> named;
  named.reserve(buffers.size());
  EventStats stats;
  for (const auto& [position, bytes] : buffers) {
    events.read(position, stats);
    named.push_back({events.holder_at(position, stats),
                     stats.integer(Stat::requested_bytes).value_or(bytes), bytes});
  }
  return named;
}

/// Drops pairs of a kept and a freed buffer that have the same key. It drops none where that would
/// mean choosing between the buffers of several operations.
template <class KeyOf>
void cancel_pairs(std::vector<NamedBuffer>& kept, std::vector<NamedBuffer>& freed, KeyOf key_of) {
  struct Alike {
    std::set<std::string_view> operations;
    std::size_t kept = 0;
    std::size_t freed = 0;
  };
  std::map<std::invoke_result_t<KeyOf, const NamedBuffer&>, Alike> by_key;
  for (const NamedBuffer& buffer : freed) ++by_key[key_of(buffer)].freed;
  for (const NamedBuffer& buffer : kept) {
    Alike& alike = by_key[key_of(buffer)];
    ++alike.kept;
    alike.operations.insert(buffer.operation);
  }
  // From here on, the two counts say how many to drop.
  for (auto& [key, alike] : by_key) {
    const bool is_clear = alike.operations.size() == 1 || alike.freed >= alike.kept;
    alike.kept = alike.freed = is_clear ? (std::min)(alike.kept, alike.freed) : 0;
  }
  const auto count_down = [](std::size_t& left) {
    if (left == 0) return false;
    --left;
    return true;
  };
  std::erase_if(kept,
                [&](const NamedBuffer& buffer) { return count_down(by_key[key_of(buffer)].kept); });
  std::erase_if(
      freed, [&](const NamedBuffer& buffer) { return count_down(by_key[key_of(buffer)].freed); });
}

/// An operation that gained about as much as was `freed` from before the profile may have replaced
/// that with buffers of other sizes. Where several did, they share one name, such as `Fill or
/// Tanh`.
inline void deduct_replacements(ByName<std::int64_t>& gains, std::int64_t freed) {
  if (freed <= 0) return;
  std::string names;
  std::size_t count = 0;
  std::int64_t net = -freed;
  std::erase_if(gains, [&](const auto& entry) {
    const auto& [operation, gain] = entry;
    if (gain <= freed / 2 || gain / 2 >= freed) return false;
    names.append(count++ == 0 ? "" : " or ").append(operation);
    add_saturating(net, gain);
    return true;
  });
  if (net > 0) gains[names] = net;
}

/// The holders of a `Growth` by `rise` bytes.
inline std::vector<Holder> gains_of(const BufferChanges& changes, std::int64_t rise,
                                    const ProfileEvents& events) {
  std::vector<NamedBuffer> kept = with_names(changes.kept, events);
  std::vector<NamedBuffer> freed = with_names(changes.freed, events);
  std::vector<NamedBuffer> earlier = with_names(changes.freed_earlier, events);
  cancel_pairs(kept, freed, [](const NamedBuffer& buffer) {
    return std::pair(buffer.operation, buffer.requested_bytes);
  });
  cancel_pairs(kept, earlier, [](const NamedBuffer& buffer) { return buffer.requested_bytes; });
  // A TPU's frees do not say what was requested.
  cancel_pairs(kept, earlier, [](const NamedBuffer& buffer) { return buffer.bytes; });

  ByName<std::int64_t> gains;
  for (const NamedBuffer& buffer : kept)
    add_saturating(entry_for(gains, buffer.operation), buffer.bytes);
  for (const NamedBuffer& buffer : freed)
    add_saturating(entry_for(gains, buffer.operation), -buffer.bytes);
  std::int64_t earlier_bytes = 0;
  for (const NamedBuffer& buffer : earlier) add_saturating(earlier_bytes, buffer.bytes);
  deduct_replacements(gains, earlier_bytes);

  std::vector<Holder> holders;
  for (const auto& [operation, bytes] : gains) {
    if (bytes != 0) holders.push_back({operation, bytes});
    rise = saturated_difference(rise, bytes);
  }
  holders = sorted_by_bytes(std::move(holders));
  if (rise != 0) holders.push_back({std::string(Growth::remainder), rise});
  return holders;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
