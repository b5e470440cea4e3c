// libprotobuf's generated code: on the heap, reused, and on an arena whose memory is reused.

#include <google/protobuf/arena.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "harness.hpp"
#include "peers/generated.hpp"
#include "peers/peers.hpp"

namespace bench {
namespace {

using google::protobuf::Arena;

template <class Message>
Message& create(Arena& arena) {
  return *static_cast<Message*>(Message::default_instance().New(&arena));
}

template <class Message>
void add_encoding(const Pool& pool) {
  add_encode(
      pool, {"libprotobuf"}, parse_generated<Message>(pool),
      [](const Message& message, std::span<char> buffer) {
        require(message.ByteSizeLong() <= buffer.size());
        auto* const first = reinterpret_cast<std::uint8_t*>(buffer.data());
        return static_cast<std::size_t>(message.SerializeWithCachedSizesToArray(first) - first);
      });
}

template <class Message>
void add_on_used_arena(const Pool& pool, const char* call) {
  const auto on_arena = [&pool, block = ArenaBlock(pool)] {
    for (std::size_t next = 0; next < pool.messages.size();) {
      Arena arena(block.data(), block.size());
      for (std::size_t i = 0; i < block.batch() && next < pool.messages.size(); ++i) {
        parse(pool.messages[next++], create<Message>(arena));
      }
    }
  };
  add_pass(pool, call, {"libprotobuf", "arena"}, on_arena);
}

template <class Message>
void add_arenas(const Pool& pool) {
  add_on_used_arena<Message>(pool, used_arena);
  add(pool, new_arena, {"libprotobuf", "arena"}, &pool.messages, [](std::string_view bytes) {
    Arena arena;
    parse(bytes, create<Message>(arena));
  });
}

template <class Message>
void add_decoding(const Pool& pool) {
  add(pool, "decode new", {"libprotobuf", "heap"}, &pool.messages, [](std::string_view bytes) {
    Message message;
    parse(bytes, message);
  });
  add(pool, "decode used", {"libprotobuf", "reuse"}, &pool.messages,
      [message = Message()](std::string_view bytes) mutable { parse(bytes, message); });
  add_on_used_arena<Message>(pool, "decode");
}

}  // namespace

void add_libprotobuf(const Pool& pool, Rival rival) {
  with_generated_type(pool, [&]<class Message>() {
    if (rival == Rival::codec) add_encoding<Message>(pool);
    rival == Rival::arena ? add_arenas<Message>(pool) : add_decoding<Message>(pool);
  });
}

}  // namespace bench
