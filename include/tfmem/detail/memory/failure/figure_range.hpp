#pragma once

#include <cstdint>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The values that a figure may stand for.
struct FigureRange {
  std::int64_t least = 0;
  std::int64_t most = INT64_MAX;

  [[nodiscard]] bool holds(std::int64_t bytes) const { return least <= bytes && bytes <= most; }
  [[nodiscard]] bool overlaps(FigureRange other) const {
    return least <= other.most && other.least <= most;
  }

  FigureRange operator+(FigureRange other) const {
    return {saturated_sum(least, other.least), saturated_sum(most, other.most)};
  }
};

constexpr bool is_known(Figure figure) { return figure.precision != Precision::unknown; }

/// Keeps the figure that is better known.
constexpr void improve_figure(Figure& figure, Figure other) {
  if (other.precision > figure.precision) figure = other;
}

inline FigureRange range_of(Figure figure) {
  if (figure.precision == Precision::unknown) return {};
  if (figure.precision == Precision::lower_bound) return {.least = figure.bytes};
  const FigureRange point{figure.bytes, figure.bytes};
  if (figure.precision == Precision::exact) return point;
  // TensorFlow prints KiB with one decimal, and the larger units with two.
  std::int64_t unit = 1024;
  while (figure.bytes / unit >= 1024) unit *= 1024;
  const std::int64_t margin = unit / (unit == 1024 ? 20 : 200) + 1;
  return point + FigureRange{-margin, margin};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
