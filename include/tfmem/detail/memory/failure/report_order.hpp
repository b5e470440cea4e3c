#pragma once

#include <cstdint>

#include "tfmem/detail/memory/failure/statement.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Notices a report whose lines are in reverse, as log services export them.
class StatementOrder {
 public:
  enum class Direction : std::uint8_t { unknown, forwards, backwards };

  /// Where `next` stands in a report, seen from the statement before.
  [[nodiscard]] Direction direction_to(const Statement& next) const {
    if (next.part == ReportPart::chunk && part_ == next.part) {
      if (next.address == address_ + static_cast<std::uint64_t>(size_)) return Direction::forwards;
      const std::uint64_t end = next.address + static_cast<std::uint64_t>(next.size.bytes);
      return end == address_ ? Direction::backwards : Direction::unknown;
    }
    if (next.part == ReportPart::bin && part_ == next.part && next.size.bytes != size_) {
      return next.size.bytes > size_ ? Direction::forwards : Direction::backwards;
    }
    // A region follows the chunks of the region before.
    if (next.part == ReportPart::region && part_ == ReportPart::chunk) return Direction::forwards;
    if (next.part == part_) return Direction::unknown;
    return next.part > part_ ? Direction::forwards : Direction::backwards;
  }

  void add(const Statement& statement) {
    const Direction direction = direction_to(statement);
    if (direction == Direction::forwards) steps_back_ = 0;
    if (direction == Direction::backwards) ++steps_back_;
    part_ = statement.part;
    address_ = statement.address;
    size_ = statement.size.bytes;
  }

  /// One or two steps back may be the start of another report.
  [[nodiscard]] bool is_reversed() const { return steps_back_ >= 3; }

 private:
  /// The last statement's part, address and size.
  ReportPart part_ = ReportPart::heading;
  std::uint64_t address_ = 0;
  std::int64_t size_ = 0;
  std::uint64_t steps_back_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
