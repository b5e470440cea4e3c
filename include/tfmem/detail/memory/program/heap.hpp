#pragma once

// The compiler places a program's temporaries by playing through their lives, and keeps that trace.
// This replays it, to find the buffers that are live when they take the most memory.

#include <algorithm>
#include <cstdint>
#include <map>
#include <vector>

#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/program/messages.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// One of a program's values.
struct PlannedBuffer {
  std::int64_t bytes = 0;
  View<XlaOrigin> origin{};
};

/// By id.
using PlannedBuffers = std::map<std::int64_t, PlannedBuffer>;

/// The memory in use after some of a trace's events.
class HeapReplay {
 public:
  explicit HeapReplay(const PlannedBuffers& buffers) : buffers_(buffers) {}

  /// Gives false for an event that makes no sense.
  bool play(const View<XlaHeapEvent>& event) {
    enum Kind : std::int32_t { allocate, free, share };
    const std::int32_t kind = get<"kind">(event);
    const std::int64_t id = get<"buffer_id">(event);
    if (kind == free) return release(owner_of(id));
    if (kind != allocate && kind != share) return false;
    const std::int64_t owner = kind == share ? owner_of(get<"share_with_canonical_id">(event)) : id;
    if (owner != id) owners_[id] = owner;
    return take(owner, id);
  }

  [[nodiscard]] std::int64_t level() const { return level_; }

  /// Appends what is live, in the order in which it came.
  void append_live(std::vector<PlannedBuffer>& live) const {
    std::map<std::uint64_t, PlannedBuffer> by_start;
    for (const auto& [owner, piece] : live_) {
      by_start[piece.start] = {piece.bytes, piece.first_user->origin};
    }
    for (const auto& [start, buffer] : by_start) live.push_back(buffer);
  }

 private:
  /// The memory of one buffer, its owner, which later buffers may take over or share.
  struct Piece {
    std::int64_t bytes = 0;
    /// The buffer that made it live this time.
    const PlannedBuffer* first_user = nullptr;
    std::uint64_t start = 0;
    std::uint64_t users = 0;
  };

  [[nodiscard]] std::int64_t owner_of(std::int64_t id) const {
    const auto found = owners_.find(id);
    return found != owners_.end() ? found->second : id;
  }

  bool take(std::int64_t owner_id, std::int64_t user_id) {
    const auto owner = buffers_.find(owner_id);
    const auto user = buffers_.find(user_id);
    if (owner == buffers_.end() || user == buffers_.end()) return false;
    const std::int64_t bytes = owner->second.bytes;
    Piece& piece = live_.try_emplace(owner_id, Piece{bytes, &user->second, ++takes_}).first->second;
    return ++piece.users > 1 || (bytes >= 0 && add_saturating(level_, bytes));
  }

  bool release(std::int64_t owner_id) {
    const auto piece = live_.find(owner_id);
    if (piece == live_.end()) return false;
    if (--piece->second.users != 0) return true;
    level_ -= piece->second.bytes;
    live_.erase(piece);
    return true;
  }

  const PlannedBuffers& buffers_;
  /// For each buffer that uses another's memory, the id of that one.
  std::map<std::int64_t, std::int64_t> owners_;
  /// By the owner's id.
  std::map<std::int64_t, Piece> live_;
  std::uint64_t takes_ = 0;
  std::int64_t level_ = 0;
};

/// Appends the buffers that are live at the trace's first highest level. It plays the trace twice,
/// since to copy them at each new high would take quadratic time.
inline Result<void> append_peak(const View<XlaHeapTrace>& trace, const PlannedBuffers& buffers,
                                std::vector<PlannedBuffer>& live) {
  std::int64_t highest = 0;
  HeapReplay whole(buffers);
  for (const View<XlaHeapEvent>& event : get<"events">(trace)) {
    if (!whole.play(event)) return no_answer("the program's heap trace does not fit its buffers");
    highest = (std::max)(highest, whole.level());
  }
  HeapReplay to_peak(buffers);
  for (const View<XlaHeapEvent>& event : get<"events">(trace)) {
    if (to_peak.level() == highest) break;
    to_peak.play(event);
  }
  to_peak.append_live(live);
  return {};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
