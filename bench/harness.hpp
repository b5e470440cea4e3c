#pragma once

// Registers benchmarks under names that report.py reads: `group|pool|call|library|variant`.

#include <benchmark/benchmark.h>

#include <cstdio>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "pools.hpp"

namespace bench {

/// A call that fails, or that loses part of a message, must not be timed as a fast one.
inline void require(bool condition) {
  if (!condition) [[unlikely]] {
    std::fputs("a benchmarked call failed or gave a wrong result\n", stderr);
    std::abort();
  }
}

/// Makes the compiler build all of `value`, and assume that it is then read.
template <class Value>
inline void keep(const Value& value) {
  const void* address = &value;
  benchmark::DoNotOptimize(address);
  benchmark::ClobberMemory();
}

/// `value`, as something that the compiler learns only at run time.
template <class Value>
inline Value opaque(Value value) {
  benchmark::DoNotOptimize(value);
  return value;
}

struct Contender {
  std::string library;
  /// How the library is used. The table takes the best of a library's variants.
  std::string variant{};
  /// Called before each run.
  std::function<void()> prepare = [] {};
};

/// `pass` handles every message of the pool once.
void add_pass(const Pool& pool, const std::string& call, const Contender& contender,
              std::function<void()> pass);

/// Whether the compiler decides what is inlined into the timed loop, or all of it is.
enum class Inlining : bool { usual, flattened };

template <class Pass>
struct Flattened {
  Pass pass;
  [[gnu::flatten]] void operator()() { pass(); }
};

/// Times `step` on each element of `*inputs`, which has one for each message of the pool.
template <Inlining inlining = Inlining::usual, class Inputs, class Step>
void add(const Pool& pool, const std::string& call, const Contender& contender,
         const Inputs& inputs, Step step) {
  auto pass = [inputs, step = std::move(step)]() mutable {
    for (const auto& input : *inputs) step(input);
  };
  if constexpr (inlining == Inlining::flattened) {
    add_pass(pool, call, contender, Flattened<decltype(pass)>{std::move(pass)});
  } else {
    add_pass(pool, call, contender, std::move(pass));
  }
}

/// The pool's messages as objects, each made by `parse(bytes)`.
template <class Parse>
auto parse_all(const Pool& pool, Parse parse) {
  auto objects = std::make_shared<std::vector<std::invoke_result_t<Parse, std::string_view>>>();
  objects->reserve(pool.messages.size());
  for (const std::string_view bytes : pool.messages) objects->push_back(parse(bytes));
  return objects;
}

/// The one buffer that every library encodes into. It starts a page, since a short message that
/// lay across two would take three times as long, by the allocator's chance.
std::span<char> output_buffer(const Pool& pool);

/// Times `encode(object, buffer)`, which returns a size, once it is seen to lose nothing.
template <Inlining inlining = Inlining::usual, class Objects, class Encode>
void add_encode(const Pool& pool, const Contender& contender, const Objects& objects,
                Encode encode) {
  const std::span<char> buffer = output_buffer(pool);
  for (std::size_t i = 0; i < objects->size(); ++i) {
    require(encode((*objects)[i], buffer) == pool.messages[i].size());
  }
  add<inlining>(pool, "encode", contender, objects, [buffer, encode](const auto& object) mutable {
    auto size = encode(object, buffer);
    benchmark::DoNotOptimize(size);
    keep(*buffer.data());
  });
}

/// Memory for a peer's arenas. One arena serves as many messages as the block is likely to hold.
class ArenaBlock {
 public:
  explicit ArenaBlock(const Pool& pool)
      : size_(16 * pool.buffer_size + (std::size_t{256} << 10)),
        batch_(size_ / (4 * pool.buffer_size)),
        bytes_(new char[size_]) {}

  [[nodiscard]] char* data() const { return bytes_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::size_t batch() const { return batch_; }

 private:
  std::size_t size_;
  std::size_t batch_;
  std::shared_ptr<char[]> bytes_;
};

/// Heap bytes in use, with the allocator's own overhead; 0 where the C library does not say.
std::size_t heap_in_use();

/// Records how much of the heap a trace or dump takes once `decode(bytes)` has returned it.
template <class Decode>
void note_memory(const Pool& pool, const std::string& library, Decode decode) {
  if (pool.messages.size() != 1) return;
  const std::size_t before = heap_in_use();
  const auto decoded = decode(pool.messages.front());
  const std::size_t taken = heap_in_use() - before;
  keep(decoded);
  benchmark::AddCustomContext("memory|" + pool.name + '|' + library, std::to_string(taken));
}

/// How often `merge_from` goes through a pool, so that even one message makes its target grow.
inline std::size_t merge_rounds(const Pool& pool) { return pool.messages.size() == 1 ? 8 : 1; }

/// Each part of the benchmark is a program, and defines this.
void add_benchmarks();

}  // namespace bench
