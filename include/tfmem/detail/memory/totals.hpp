#pragma once

// Arithmetic and bookkeeping for numbers that come from a file.

#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/analysis/memory_use.hpp"
#include "tfmem/core/error.hpp"
#include "tfmem/detail/memory/answers.hpp"
#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/order.hpp"
#include "tfmem/detail/memory/saturating.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

using CountsByName = ByName<std::int64_t>;

/// Numbers `shortened` names from 0 as they come, so that what belongs to them can live in a
/// list.
class Names {
 public:
  static constexpr std::size_t absent = SIZE_MAX;

  std::size_t number_of(std::string_view name) {
    std::int64_t& count = entry_for(counts_, shortened(name));
    if (count == 0) {
      count = static_cast<std::int64_t>(counts_.size());
      text_size_ += shortened(name).size();
    }
    return static_cast<std::size_t>(count - 1);
  }

  /// The element of `items` for `name`, which is added if it is new.
  auto& item_of(std::string_view name, auto& items) {
    const std::size_t number = number_of(name);
    return number < items.size() ? items[number] : items.emplace_back();
  }

  [[nodiscard]] std::size_t find(std::string_view name) const {
    const auto found = counts_.find(shortened(name));
    return found == counts_.end() ? absent : static_cast<std::size_t>(found->second - 1);
  }

  [[nodiscard]] std::size_t size() const { return counts_.size(); }
  /// The bytes of all the names together.
  [[nodiscard]] std::size_t text_size() const { return text_size_; }

  /// Calls `visit(name, number)` in order of name.
  template <class Visit>
  void for_each(Visit visit) const {
    for (const auto& [name, count] : counts_) visit(name, static_cast<std::size_t>(count - 1));
  }

 private:
  /// For each name, how many there were once it had come.
  CountsByName counts_;
  std::size_t text_size_ = 0;
};

/// By an id or an address.
template <class T>
using ByNumber = std::map<std::uint64_t, T>;

/// A `Holder` that borrows its name.
struct Share {
  std::string_view name;
  std::int64_t bytes = 0;
};

/// The largest first. Equals keep their order.
inline void write_holders(std::vector<Holder>& holders, std::vector<Share>& shares) {
  sort_by(shares, [](const Share& share) { return largest_first(share.bytes); });
  std::vector<Holder>(shares.size()).swap(holders);
  Holder* holder = holders.data();
  for (const Share& share : shares) {
    append_text(holder->name, share.name);
    holder++->bytes = share.bytes;
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
