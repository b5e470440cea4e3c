#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/report/quantity.hpp"
#include "tfmem/files/file_type.hpp"

namespace tfmem::inline TFMEM_RELEASE {

struct ReportOptions {
  LoadOptions load{};
  /// Whether the file is read for `compare`. It may then also be a report that was saved as JSON.
  bool is_baseline = false;
  /// If set, it is called as `InputFile::on_progress` says.
  std::function<void(std::uint64_t)> on_progress{};
};

/// The bytes in a size such as `2GiB`, `1.5 GB` or `4096`, rounded down.
inline Result<std::int64_t> parse_size(std::string_view text) {
  const std::optional<detail::Quantity> size = detail::Quantity::parse(text);
  if (size && !size->is_share()) return size->bytes(0);
  return Error{.code = ErrorCode::bad_value, .cause = "not a size, such as 2GiB, 1.5GB or 4096"};
}

/// How much a peak may grow: by a size, or by a share of what it was.
class Allowance {
 public:
  /// Takes `5%` or `64MiB`, say. A bare `5` could mean either, so only 0 may lack a unit.
  static Result<Allowance> parse(std::string_view text) {
    std::optional<detail::Quantity> amount = detail::Quantity::parse(text);
    if (amount && (amount->has_unit() || amount->bytes(0) == 0))
      return Allowance(std::move(*amount));
    return Error{.code = ErrorCode::bad_value,
                 .cause = "not a share or a size, such as 5% or 64MiB"};
  }

  /// The bytes that a peak of `before` bytes may gain.
  [[nodiscard]] std::int64_t bytes(std::int64_t before) const { return amount_.bytes(before); }

 private:
  explicit Allowance(detail::Quantity amount) : amount_(std::move(amount)) {}

  detail::Quantity amount_;
};

/// Limits that every peak must keep.
struct Gate {
  std::optional<std::int64_t> max_peak{};
  /// Call `compare` first, or this is not met.
  std::optional<Allowance> max_growth{};
};

}  // namespace tfmem::inline TFMEM_RELEASE
