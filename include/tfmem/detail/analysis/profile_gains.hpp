#pragma once

// Tells which operations made a profile's level rise between two moments.
//
// An operation's balance alone would mislead. One that fills a queue seems to gain all that it
// adds, because the buffers that leave the queue come from before the profile and name no
// operation. So each freed buffer first cancels a kept buffer of its size, and only the buffers
// that are left over count as gains and losses.

#include <compare>
#include <cstddef>
#include <cstdint>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/detail/analysis/profile_events.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A buffer that was live at only one of the two moments.
struct ChangedBuffer {
  /// In `ProfileEvents::order()`: of its allocation, or of its free if the profile lacks that.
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

/// The kept buffers that no freed one has cancelled yet.
class KeptBuffers {
 public:
  /// What a buffer shares with one that replaces it.
  struct Likeness {
    /// Empty where any operation will do.
    std::string_view operation;
    std::int64_t size = 0;

    auto operator<=>(const Likeness&) const = default;
  };

  void add(const Likeness& likeness, const ChangedBuffer& buffer) {
    buffers_.emplace(Key(likeness, buffer.position), buffer);
  }

  /// Removes the buffer of this likeness that is nearest to `position`, if there is one.
  bool cancel(const Likeness& likeness, std::size_t position) {
    const auto is_alike = [&](auto at) { return at->first.first == likeness; };
    const auto after = buffers_.lower_bound({likeness, position});
    auto nearest = after != buffers_.end() && is_alike(after) ? after : buffers_.end();
    if (after != buffers_.begin() && is_alike(std::prev(after))) {
      const auto before = std::prev(after);
      if (nearest == buffers_.end() ||
          position - before->second.position <= after->second.position - position) {
        nearest = before;
      }
    }
    if (nearest == buffers_.end()) return false;
    buffers_.erase(nearest);
    return true;
  }

  [[nodiscard]] std::vector<ChangedBuffer> left() const {
    std::vector<ChangedBuffer> all;
    all.reserve(buffers_.size());
    for (const auto& [key, buffer] : buffers_) all.push_back(buffer);
    return all;
  }

 private:
  using Key = std::pair<Likeness, std::size_t>;
  std::map<Key, ChangedBuffer> buffers_;
};

/// Drops from both lists each pair of buffers for which `likeness_of` gives the same.
template <class LikenessOf>
void cancel_pairs(std::vector<ChangedBuffer>& kept, std::vector<ChangedBuffer>& freed,
                  LikenessOf likeness_of) {
  KeptBuffers candidates;
  for (const ChangedBuffer& buffer : kept) candidates.add(likeness_of(buffer), buffer);
  std::erase_if(freed, [&](const ChangedBuffer& buffer) {
    return candidates.cancel(likeness_of(buffer), buffer.position);
  });
  kept = candidates.left();
}

/// The holders of a `Growth` by `rise` bytes.
inline std::vector<Holder> gains_of(BufferChanges changes, std::int64_t rise,
                                    const ProfileEvents& events) {
  using Likeness = KeptBuffers::Likeness;
  const auto request_of = [&](const ChangedBuffer& buffer) {
    EventStats stats;
    events.read(events.order()[buffer.position], stats);
    return Likeness{stats.text(Stat::operation),
                    stats.integer(Stat::requested_bytes).value_or(buffer.bytes)};
  };
  cancel_pairs(changes.kept, changes.freed, request_of);
  cancel_pairs(changes.kept, changes.freed_earlier,
               [&](const ChangedBuffer& buffer) { return Likeness{{}, request_of(buffer).size}; });
  // A TPU's frees do not say what was requested.
  cancel_pairs(changes.kept, changes.freed_earlier,
               [](const ChangedBuffer& buffer) { return Likeness{{}, buffer.bytes}; });

  std::map<std::string_view, std::int64_t> gains;
  for (const ChangedBuffer& buffer : changes.kept) {
    add_saturating(gains[request_of(buffer).operation], buffer.bytes);
  }
  for (const ChangedBuffer& buffer : changes.freed) {
    add_saturating(gains[request_of(buffer).operation], saturated_difference(0, buffer.bytes));
  }
  std::vector<Share> shares;
  for (const auto& [operation, bytes] : gains) {
    if (bytes != 0) shares.push_back({operation, bytes});
    rise = saturated_difference(rise, bytes);
  }
  std::vector<Holder> holders;
  write_holders(holders, shares);
  if (rise != 0) holders.push_back({std::string(Growth::remainder), rise});
  return holders;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
