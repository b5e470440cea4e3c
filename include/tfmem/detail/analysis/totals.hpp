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
#include "tfmem/detail/analysis/order.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Adds to `sum`. Where the result does not fit, it stops at the nearer end and returns false.
constexpr bool add_saturating(std::int64_t& sum, std::int64_t amount) {
  const std::int64_t end = amount > 0 ? INT64_MAX : INT64_MIN;
  const bool fits = amount > 0 ? sum <= end - amount : sum >= end - amount;
  sum = fits ? sum + amount : end;
  return fits;
}

constexpr std::int64_t saturated_sum(std::int64_t left, std::int64_t right) {
  add_saturating(left, right);
  return left;
}

constexpr std::int64_t saturated_difference(std::int64_t left, std::int64_t right) {
  return right == INT64_MIN ? saturated_sum(saturated_sum(left, INT64_MAX), 1)
                            : saturated_sum(left, -right);
}

TFMEM_COLD inline Error no_answer(std::string_view reason) {
  return {.code = ErrorCode::no_answer, .cause = std::string(reason)};
}

inline Error overflow_error() { return no_answer("its sizes add up to more than 64 bits hold"); }

/// One name can serve many records, so its length must not multiply their cost. The cut falls
/// between two characters.
constexpr std::string_view shortened(std::string_view name) {
  std::size_t size = 4096;
  if (name.size() <= size) return name;
  while (size != 0 && (static_cast<unsigned char>(name[size]) & 0xc0) == 0x80) --size;
  return name.substr(0, size);
}

/// A tree, so that no choice of names can make it slow.
using CountsByName = std::map<std::string, std::int64_t, std::less<>>;

/// Like `counts[name]`, but copies the name only when it is new.
TFMEM_NOINLINE inline std::int64_t& entry_for(CountsByName& counts, std::string_view name) {
  const auto next = counts.lower_bound(name);
  if (next != counts.end() && next->first == name) return next->second;
  return counts.emplace_hint(next, name, 0)->second;
}

/// Numbers `shortened` names from 0 as they come, so that what belongs to them can live in a
/// list.
class Names {
 public:
  static constexpr std::size_t absent = SIZE_MAX;

  TFMEM_NOINLINE std::size_t number_of(std::string_view name) {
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

  [[nodiscard]] TFMEM_NOINLINE std::size_t find(std::string_view name) const {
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
TFMEM_COLD inline void write_holders(std::vector<Holder>& holders, std::vector<Share>& shares) {
  sort_by(shares, [](const Share& share) { return largest_first(share.bytes); });
  std::vector<Holder>(shares.size()).swap(holders);
  Holder* holder = holders.data();
  for (const Share& share : shares) {
    append_text(holder->name, share.name);
    holder++->bytes = share.bytes;
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
