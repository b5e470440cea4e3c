#pragma once

// The table of who holds some memory.

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/detail/memory/report/page.hpp"
#include "tfmem/detail/memory/saturating.hpp"
#include "tfmem/report/contents.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::string_view earlier_holder = "(earlier: allocated before the profile began)";
inline constexpr std::string_view reserved_holder = "(reserved for compiled programs)";

inline std::string_view holder_name(std::string_view operation) {
  return operation.empty() ? "(no operation named)" : operation;
}

/// The type and shape of an operation's largest buffers, such as `float[256,784] +2`.
inline std::string tensor_of(const std::string& operation, std::span<const BufferGroup> groups) {
  const BufferGroup* largest = nullptr;
  std::uint64_t buffers = 0;
  for (const BufferGroup& group : groups) {
    if (group.operation != operation) continue;
    buffers += group.buffers;
    if (largest == nullptr && !group.shape.empty()) largest = &group;
  }
  if (largest == nullptr) return {};
  return sentence(buffers > 1 ? "{} +{}" : "{}", abridged(largest->data_type + largest->shape, 28),
                  buffers - 1);
}

/// What an allocator's peak has besides its holders.
struct PeakDetails {
  std::int64_t reserved_bytes = 0;
  std::int64_t earlier_bytes = 0;
  std::span<const BufferGroup> buffers{};
};

/// The largest holders and the rest, each with its share of `whole`.
inline void print_holders(Page& page, std::string_view title, const std::vector<Holder>& holders,
                          std::int64_t whole, const PeakDetails& peak = {}) {
  if (holders.empty() && peak.earlier_bytes == 0 && peak.reserved_bytes == 0) return;
  page.title(title, holders.size());
  Table table("bytes", "MiB", "share", peak.buffers.empty() ? "" : "tensor +others", "operation");
  const auto add = [&](std::int64_t bytes, std::string_view tensor, std::string_view holder) {
    if (bytes != 0) table.add(bytes, mebibytes(bytes), percent(bytes, whole), tensor, holder);
  };
  add(peak.reserved_bytes, "", reserved_holder);
  add(peak.earlier_bytes, "", earlier_holder);
  for (const auto& [name, bytes] : first_rows(holders)) {
    add(bytes, tensor_of(name, peak.buffers), holder_name(name));
  }
  std::int64_t rest = 0;
  for (std::size_t i = table_rows; i < holders.size(); ++i) add_saturating(rest, holders[i].bytes);
  add(rest, "", sentence("({})", counted(holders.size() - table_rows, "other")));
  table.print(page);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
