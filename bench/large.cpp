// What large.py needs in C++.
//
//   large repeat PROFILE BYTES OUTPUT   writes a profile of about that size
//   large time PROFILE                  prints a JSON object of times and sizes

#include <google/protobuf/arena.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <fstream>
#include <memory>
#include <new>
#include <string>
#include <string_view>

#include "harness.hpp"
#include "peers/generated.hpp"
#include "walks.hpp"

namespace {

namespace profiler = tensorflow::profiler;
using google::protobuf::Arena;

std::size_t bytes_allocated = 0;

/// From the first line's start to the last event's end.
std::int64_t nanoseconds_spanned(const profiler::XSpace& space) {
  std::int64_t first = INT64_MAX;
  std::int64_t last = 0;
  for (const profiler::XPlane& plane : space.planes()) {
    for (const profiler::XLine& line : plane.lines()) {
      first = std::min(first, line.timestamp_ns());
      for (const profiler::XEvent& event : line.events()) {
        const std::int64_t end = (event.offset_ps() + event.duration_ps()) / 1000;
        last = std::max(last, line.timestamp_ns() + end);
      }
    }
  }
  return last - first + 1;
}

/// Repeats every line at later times.
void repeat(const std::string& bytes, std::size_t size, const char* path) {
  profiler::XSpace space;
  bench::parse(bytes, space);
  const std::int64_t period = nanoseconds_spanned(space);
  std::size_t round_size = 0;
  for (const profiler::XPlane& plane : space.planes()) {
    for (const profiler::XLine& line : plane.lines()) round_size += line.ByteSizeLong();
  }
  bench::require(round_size != 0);
  const auto rounds = static_cast<int>((size + round_size / 2) / round_size);
  for (profiler::XPlane& plane : *space.mutable_planes()) {
    const int count = plane.lines_size();
    for (int i = 0; i < count * (rounds - 1); ++i) {
      profiler::XLine& line = *plane.add_lines() = plane.lines(i);
      line.set_timestamp_ns(line.timestamp_ns() + period);
    }
  }
  std::ofstream file(path, std::ios::binary);
  bench::require(space.SerializeToOstream(&file) && file.flush());
}

template <class Call>
double seconds_of(Call call) {
  const auto start = std::chrono::steady_clock::now();
  call();
  return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

double seconds_to_parse(std::string_view bytes, Arena& arena) {
  auto& space = *static_cast<profiler::XSpace*>(profiler::XSpace::default_instance().New(&arena));
  return seconds_of([&] { bench::parse(bytes, space); });
}

void print_times(std::string_view bytes) {
  const std::size_t before = bytes_allocated;
  double walk = 1e9;
  for (int run = 0; run < 3; ++run)
    walk = std::min(walk, seconds_of([&] { bench::keep(bench::walk_profile(bytes)); }));
  const std::size_t walk_bytes = bytes_allocated - before;

  // The first parse touches new pages, and the others reuse them.
  const std::size_t block_size = 16 * bytes.size();
  const std::unique_ptr<char[]> block(new char[block_size]);
  double parses[3];
  for (double& seconds : parses) {
    Arena arena(block.get(), block_size);
    seconds = seconds_to_parse(bytes, arena);
  }
  std::printf(R"({"walk": %g, "walk_bytes": %zu, "parse_new": %g, "parse_used": %g})", walk,
              walk_bytes, parses[0], std::min(parses[1], parses[2]));
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  bytes_allocated += size;
  if (void* const block = std::malloc(std::max(size, std::size_t{1}))) return block;
  throw std::bad_alloc();
}

[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t) noexcept { std::free(block); }

int main(int argc, char** argv) {
  const std::string_view command = argc > 1 ? argv[1] : "";
  if (command == "repeat" && argc == 5) {
    repeat(bench::read_file(argv[2]), std::stoul(argv[3]), argv[4]);
  } else if (command == "time" && argc == 3) {
    print_times(bench::read_file(argv[2]));
  } else {
    std::fputs("usage: large repeat PROFILE BYTES OUTPUT | large time PROFILE\n", stderr);
    return 2;
  }
}
