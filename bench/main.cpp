#include <google/protobuf/stubs/common.h>

#include <cstddef>
#include <functional>
#include <span>
#include <string>
#include <utility>

#include "harness.hpp"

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
  alignas(4096) static char bytes[std::size_t{2} << 20];
  require(pool.buffer_size <= sizeof bytes);
  return {bytes, pool.buffer_size};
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

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::AddCustomContext("compiler", TFMEM_COMPILER);
  benchmark::AddCustomContext("libprotobuf", std::to_string(GOOGLE_PROTOBUF_VERSION));
  bench::add_tfmem();
  bench::add_libprotobuf();
#ifdef TFMEM_WITH_PROTOZERO
  bench::add_protozero();
  bench::add_protozero_files();
#endif
#ifdef TFMEM_WITH_UPB
  bench::add_upb();
#endif
  bench::add_tfmem_calls();
  bench::add_libprotobuf_calls();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
