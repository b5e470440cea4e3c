#pragma once

// The table of who holds some memory.

#include <algorithm>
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

/// What an operation asked for, if its allocator gave it much more; otherwise empty.
inline std::string request_of(const std::string& operation, std::span<const BufferGroup> groups) {
  std::int64_t given = 0;
  std::int64_t requested = 0;
  for (const BufferGroup& group : groups) {
    if (group.operation != operation) continue;
    add_saturating(given, group.bytes);
    add_saturating(requested, group.requested_bytes);
  }
  const bool is_much_more = given - requested >= std::max<std::int64_t>(requested / 4, 64 << 10);
  return is_much_more ? std::to_string(requested) : "";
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
  const auto heading = [&](const char* words, auto cell_of) {
    const auto is_filled = [&](const Holder& holder) {
      return !cell_of(holder.name, peak.buffers).empty();
    };
    return std::ranges::any_of(first_rows(holders), is_filled) ? words : "";
  };
  Table table("bytes", "MiB", "share", heading("requested", request_of),
              heading("tensor +others", tensor_of), "operation");
  const auto add = [&](std::int64_t bytes, std::string_view holder, std::string_view request = "",
                       std::string_view tensor = "") {
    if (bytes != 0)
      table.add(bytes, mebibytes(bytes), percent(bytes, whole), request, tensor, holder);
  };
  add(peak.reserved_bytes, reserved_holder);
  add(peak.earlier_bytes, earlier_holder);
  for (const auto& [name, bytes] : first_rows(holders)) {
    add(bytes, holder_name(name), request_of(name, peak.buffers), tensor_of(name, peak.buffers));
  }
  std::int64_t rest = 0;
  for (std::size_t i = table_rows; i < holders.size(); ++i) add_saturating(rest, holders[i].bytes);
  if (rest != 0) add(rest, sentence("({})", counted(holders.size() - table_rows, "other")));
  table.print(page);
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
