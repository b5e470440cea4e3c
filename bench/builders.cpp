// Times a profiler that turns its records into one buffer, with builders and with protozero written
// by hand, and counts the builders' memory. Every side gives the same bytes. protozero writes to:
//
// - a new string of the right capacity, which is then copied to the caller's buffer (handed over);
// - the same string, with no copy (reserved string);
// - memory that is already in use, with no allocation and no copy (reused string, fixed buffer).

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <exception>
#include <functional>
#include <memory>
#include <new>
#include <protozero/buffer_fixed.hpp>
#include <protozero/pbf_writer.hpp>
#include <random>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/binary.hpp"
#include "tfmem/messages/xplane.hpp"

namespace {

using tfmem::Builder, tfmem::XEvent, tfmem::XLine, tfmem::XPlane, tfmem::XSpace;

/// What `operator new` has given out since this was last reset.
struct Heap {
  std::size_t allocations = 0;
  std::size_t live = 0;
  std::size_t peak = 0;
} heap;

/// Each block follows its size.
constexpr std::size_t header_size = alignof(std::max_align_t);

void require(bool condition) {
  if (condition) return;
  std::fputs("a benchmarked call failed or gave a wrong result\n", stderr);
  std::abort();
}

/// What a profiler has noted of one kernel or copy. No number is 0, so protozero tests none.
struct Record {
  std::int64_t kind;
  std::int64_t start_ps;
  std::int64_t duration_ps;
  std::uint64_t bytes;
  std::int64_t correlation_id;
};

/// The records of each line.
using Recording = std::vector<std::span<const Record>>;

/// Durations are from 1 µs to 1 ms, and sizes from 4 bytes to 64 MB, evenly in their logarithms.
std::vector<Record> make_records(std::size_t count) {
  std::mt19937_64 random(1);
  const auto spread = [&](std::uint64_t least, std::uint64_t doublings) {
    const std::uint64_t floor = least << random() % doublings;
    return floor + random() % floor;
  };
  std::vector<Record> records(count);
  std::int64_t now = 1;
  std::int64_t id = 0;
  for (Record& record : records) {
    record = {static_cast<std::int64_t>(1 + random() % 100), now,
              static_cast<std::int64_t>(spread(1'000'000, 10)), spread(4, 24), ++id};
    now += record.duration_ps;
  }
  return records;
}

Builder<XSpace> build(const Recording& recording) {
  Builder<XPlane> plane({.name = "/device:CUSTOM:0"});
  XEvent event{.stats = {{.metadata_id = 1}, {.metadata_id = 2}}};
  std::int64_t id = 0;
  for (const std::span<const Record> records : recording) {
    Builder<XLine> line({.id = ++id, .name = "Stream"});
    for (const Record& record : records) {
      event.metadata_id = record.kind;
      tfmem::set<"offset_ps">(event, record.start_ps);
      event.duration_ps = record.duration_ps;
      tfmem::set<"uint64_value">(event.stats[0], record.bytes);
      tfmem::set<"int64_value">(event.stats[1], record.correlation_id);
      line.add<&XLine::events>(event);
    }
    plane.add<&XPlane::lines>(std::move(line));
  }
  Builder<XSpace> space;
  space.add<&XSpace::planes>(std::move(plane));
  return space;
}

/// Flattened, since protozero is far slower unless its writers stay in registers.
template <class Buffer>
[[gnu::flatten]] void write_by_hand(const Recording& recording, Buffer& bytes) {
  using pbf_writer = protozero::basic_pbf_writer<Buffer>;
  pbf_writer space(bytes);
  pbf_writer plane(space, 1);
  plane.add_string(2, "/device:CUSTOM:0");
  std::int64_t id = 0;
  for (const std::span<const Record> records : recording) {
    pbf_writer line(plane, 3);
    line.add_int64(1, ++id);
    line.add_string(2, "Stream");
    for (const Record& record : records) {
      pbf_writer event(line, 4);
      event.add_int64(1, record.kind);
      event.add_int64(2, record.start_ps);
      event.add_int64(3, record.duration_ps);
      {
        pbf_writer stat(event, 4);
        stat.add_int64(1, 1);
        stat.add_uint64(3, record.bytes);
      }
      pbf_writer stat(event, 4);
      stat.add_int64(1, 2);
      stat.add_int64(4, record.correlation_id);
    }
  }
}

void keep(const char* bytes) { asm volatile("" : : "r"(bytes) : "memory"); }

/// One way to make a recording's bytes, and the least time that it has taken.
struct Side {
  std::function<void(const Recording&)> run;
  double seconds = 1e9;
};

/// `events` in each profile. Small profiles differ, so that no branch predictor learns them.
void print_row(std::span<const Record> records, std::size_t events, std::size_t lines) {
  std::vector<Recording> recordings(std::max(std::size_t{1}, 100'000 / events));
  std::string expected;
  std::size_t largest = 0;
  for (Recording& recording : recordings) {
    for (std::size_t line = 0; line != lines; ++line, records = records.subspan(events / lines))
      recording.push_back(records.first(events / lines));
    expected.clear();
    write_by_hand(recording, expected);
    require(tfmem::encode(build(recording)) == expected);
    largest = std::max(largest, expected.size());
  }
  heap = {};
  build(recordings.back());
  const Heap used = heap;

  // protozero needs a few spare bytes for the lengths that are open.
  const std::size_t reserved = largest + 64;
  std::string reused(reserved, '\0');
  std::vector<char> buffer(largest);
  const auto by_hand_reserved = [&](const Recording& recording) {
    std::string bytes;
    bytes.reserve(reserved);
    write_by_hand(recording, bytes);
    keep(bytes.data());
    return bytes;
  };
  Side sides[] = {{[&](const Recording& recording) {
                    const Builder<XSpace> space = build(recording);
                    const std::span place(buffer.data(), tfmem::encoded_size(space));
                    require(tfmem::encode_to(space, place).has_value());
                    keep(buffer.data());
                  }},
                  {[&](const Recording& recording) {
                    const std::string bytes = by_hand_reserved(recording);
                    std::memcpy(buffer.data(), bytes.data(), bytes.size());
                    keep(buffer.data());
                  }},
                  {by_hand_reserved},
                  {[&](const Recording& recording) {
                    reused.clear();
                    write_by_hand(recording, reused);
                    keep(reused.data());
                  }},
                  {[&](const Recording& recording) {
                    protozero::fixed_size_buffer_adaptor fixed(reused.data(), reserved);
                    write_by_hand(recording, fixed);
                    keep(reused.data());
                  }}};
  for (int round = 0; round != 10; ++round) {
    for (Side& side : sides) {
      const auto start = std::chrono::steady_clock::now();
      for (const Recording& recording : recordings) side.run(recording);
      const std::chrono::duration<double> taken = std::chrono::steady_clock::now() - start;
      side.seconds = std::min(side.seconds, taken.count());
    }
  }
  const double scale = 1e9 / static_cast<double>(events * recordings.size());
  std::printf("| %zu, %zu | %.1f ns |", events, lines, sides[0].seconds * scale);
  for (const Side& peer : std::span(sides).subspan(1))
    std::printf(" %.1f ns, **%.2fx** |", peer.seconds * scale, peer.seconds / sides[0].seconds);
  const auto output = static_cast<double>(expected.size());
  std::printf(" %.0f kB | %.2fx | %zu |\n", output / 1000, static_cast<double>(used.peak) / output,
              used.allocations);
}

}  // namespace

[[gnu::noinline]] void* operator new(std::size_t size) {
  auto* const block = static_cast<char*>(std::malloc(header_size + size));
  if (block == nullptr) throw std::bad_alloc();
  std::memcpy(block, &size, sizeof size);
  ++heap.allocations;
  heap.peak = std::max(heap.peak, heap.live += size);
  return block + header_size;
}

[[gnu::noinline]] void operator delete(void* memory) noexcept {
  if (memory == nullptr) return;
  char* const block = static_cast<char*>(memory) - header_size;
  std::size_t size = 0;
  std::memcpy(&size, block, sizeof size);
  heap.live -= size;
  std::free(block);
}

void operator delete(void* memory, std::size_t) noexcept { operator delete(memory); }

int main() try {
  const std::vector<Record> records = make_records(2'000'000);
  std::puts(
      "| Events, lines | builders | handed over | reserved string | reused string |"
      " fixed buffer | output | peak heap | allocations |\n|---|--:|--:|--:|--:|--:|--:|--:|--:|");
  print_row(records, 100, 1);
  print_row(records, 1000, 1);
  print_row(records, 100'000, 4);
  print_row(records, 2'000'000, 4);
} catch (const std::exception& error) {
  std::fprintf(stderr, "builders: %s\n", error.what());
  return 1;
}
