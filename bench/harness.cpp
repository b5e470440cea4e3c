#include "harness.hpp"

#include <cstddef>
#include <functional>
#include <list>
#include <span>
#include <string>
#include <utility>
#include <vector>

#ifdef __GLIBC__
#include <malloc.h>
#endif

std::size_t bench::heap_in_use() {
#ifdef __GLIBC__
#if __GLIBC_PREREQ(2, 33)
  const auto heap = mallinfo2();
#else
  const auto heap = mallinfo();
#endif
  return static_cast<std::size_t>(heap.uordblks) + static_cast<std::size_t>(heap.hblkhd);
#else
  return 0;
#endif
}

std::span<char> bench::output_buffer(const Pool& pool) {
  struct alignas(4096) Page {
    char bytes[4096];
  };
  // Earlier pools go on using the buffer that they were given.
  static std::list<std::vector<Page>> buffers(1, std::vector<Page>(512));
  const std::size_t pages = pool.buffer_size / sizeof(Page) + 1;
  if (buffers.back().size() < pages) buffers.emplace_back(pages);
  return {reinterpret_cast<char*>(buffers.back().data()), pool.buffer_size};
}

void bench::add_pass(const Pool& pool, const std::string& call, const Contender& contender,
                     std::function<void()> pass) {
  const std::string name =
      pool.group + '|' + pool.name + '|' + call + '|' + contender.library + '|' + contender.variant;
  const auto run = [&pool, prepare = contender.prepare,
                    pass = std::move(pass)](benchmark::State& state) {
    prepare();
    pass();
    for ([[maybe_unused]] auto iteration : state) pass();
    state.counters["messages"] = static_cast<double>(pool.messages.size());
    state.counters["bytes"] = static_cast<double>(pool.storage.size() - 1);
  };
  benchmark::RegisterBenchmark(name.c_str(), run);
}
