#pragma once

// The inputs that every library is timed on.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace bench {

/// Encoded messages, side by side in memory. One iteration of a benchmark goes through them all.
struct Pool {
  /// The part of the table that it belongs to, such as single, ids or trace.
  std::string group;
  std::string name;
  /// The full name of the message type.
  std::string type;
  std::vector<char> storage{};
  std::vector<std::string_view> messages{};
  /// Enough for any library to encode any one of the messages into.
  std::size_t buffer_size = 0;
  /// Also timed through the calls beyond encoding and decoding.
  bool every_call = false;
};

using Pools = std::vector<Pool>;

Pool make_pool(std::string group, std::string name, std::string_view type,
               const std::vector<std::string>& messages);

/// Aborts if the file cannot be read.
std::string read_file(const std::string& path);

// The repository's own files of each kind, and then those that $TFMEM_BENCH_FILES names. The first
// pool has one large message.

Pools trace_pools(const std::string& group);
Pools profile_pools(const std::string& group);
Pools graph_pools(const std::string& group);

/// Single messages, lists of ids, traces and dumps.
Pools message_pools();

/// Calls `visit.operator()<T>()` with the one of `Types` whose `name_of<T>()` is the pool's type.
template <class... Types, class NameOf, class Visit>
void with_type_of(const Pool& pool, NameOf name_of, Visit visit) {
  ((name_of.template operator()<Types>() == pool.type ? visit.template operator()<Types>()
                                                      : void()),
   ...);
}

}  // namespace bench
