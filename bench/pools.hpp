#pragma once

// The inputs that every library is timed on.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// Encoded messages, side by side in memory. One iteration of a benchmark goes through them all.
struct Pool {
  /// The part of the table that it belongs to: single, ids, trace, dump or odd.
  std::string group;
  std::string name;
  /// The full name of the message type.
  std::string_view type;
  std::vector<char> storage{};
  std::vector<std::string_view> messages{};
  /// Enough for any library to encode any one of the messages into.
  std::size_t buffer_size = 0;
  /// Also timed through the calls beyond encoding and decoding.
  bool every_call = false;
};

const std::vector<Pool>& all_pools();

/// Calls `visit.operator()<T>(pool)` for each pool, with the one of `Types` whose `name_of<T>()` is
/// the pool's type.
template <class... Types, class NameOf, class Visit>
void for_each_pool_as(NameOf name_of, Visit visit) {
  for (const Pool& pool : all_pools()) {
    ((name_of.template operator()<Types>() == pool.type ? visit.template operator()<Types>(pool)
                                                        : void()),
     ...);
  }
}

}  // namespace bench
