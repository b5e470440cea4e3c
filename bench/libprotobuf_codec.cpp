// libprotobuf's generated code: on the heap, reused, and on an arena whose memory is reused.

#include <google/protobuf/arena.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>
#include <vector>

#include "generated.hpp"
#include "harness.hpp"

namespace bench {
namespace {

using google::protobuf::Arena;

template <class Message>
Message& create(Arena& arena) {
  return *static_cast<Message*>(Message::default_instance().New(&arena));
}

template <class Message>
void add_codec(const Pool& pool) {
  add_encode(
      pool, {"libprotobuf"}, parse_generated<Message>(pool),
      [](const Message& message, std::span<char> buffer) {
        require(message.ByteSizeLong() <= buffer.size());
        auto* const first = reinterpret_cast<std::uint8_t*>(buffer.data());
        return static_cast<std::size_t>(message.SerializeWithCachedSizesToArray(first) - first);
      });
  add(pool, "decode new", {"libprotobuf", "heap"}, &pool.messages, [](std::string_view bytes) {
    Message message;
    parse(bytes, message);
  });
  add(pool, "decode used", {"libprotobuf", "reuse"}, &pool.messages,
      [message = Message()](std::string_view bytes) mutable { parse(bytes, message); });

  // One arena serves as many messages as its block is sure to hold.
  const std::size_t block_size = 16 * pool.buffer_size + (std::size_t{256} << 10);
  const auto on_arena = [&pool, block = std::vector<char>(block_size)]() mutable {
    const std::size_t batch = block.size() / (4 * pool.buffer_size);
    for (std::size_t next = 0; next < pool.messages.size();) {
      Arena arena(block.data(), block.size());
      for (std::size_t i = 0; i < batch && next < pool.messages.size(); ++i) {
        parse(pool.messages[next++], create<Message>(arena));
      }
    }
  };
  add_pass(pool, "decode", {"libprotobuf", "arena"}, on_arena);
}

}  // namespace

void add_libprotobuf() {
  for_each_generated_pool([]<class Message>(const Pool& pool) { add_codec<Message>(pool); });
}

}  // namespace bench
