// Prints the time per byte of each format for small and large traces, and for shallow and deep
// nesting. One small trace stays in the cache and reuses the heap's pages, so the row to hold the
// large one against is that of as many bytes in small traces.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages/run_metadata.hpp"
#include "tfmem/text.hpp"

namespace {

constexpr tfmem::TextWriteOptions one_line{.single_line = true};

struct Nest {
  tfmem::Box<Nest> inner{};
  std::vector<tfmem::NodeExecStats> nodes{};
};

constexpr auto tfmem_schema(tfmem::Type<Nest>) {
  return tfmem::message("bench.Nest", tfmem::field(1, "inner", &Nest::inner),
                        tfmem::field(2, "nodes", &Nest::nodes));
}

/// `copies` of the ResNet trace's nodes, `depth` levels down.
Nest nest(int copies, int depth) {
  std::ifstream file(TFMEM_DATA "/captures/run_metadata_resnet.binpb", std::ios::binary);
  const auto run = tfmem::decode<tfmem::RunMetadata>(file).value();
  const auto& nodes = tfmem::get<"step_stats">(run).dev_stats.at(0).node_stats;
  Nest top;
  Nest* level = &top;
  for (int i = 0; i < depth; ++i) level = &level->inner.emplace();
  for (int i = 0; i < copies; ++i)
    level->nodes.insert(level->nodes.end(), nodes.begin(), nodes.end());
  return top;
}

template <class Call>
double best_nanoseconds(Call call) {
  using Clock = std::chrono::steady_clock;
  const auto deadline = Clock::now() + std::chrono::milliseconds(300);
  auto best = Clock::duration::max();
  for (int runs = 0; runs < 3 || Clock::now() < deadline; ++runs) {
    const auto start = Clock::now();
    call();
    best = std::min(best, Clock::now() - start);
  }
  return std::chrono::duration<double, std::nano>(best).count();
}

/// One trace in every format, with a used object to decode it into.
struct Trace {
  Nest message;
  std::string binary = tfmem::encode(message).value();
  std::string json = tfmem::to_json(message).value();
  std::string text = tfmem::to_text(message, one_line);
  Nest used = message;
};

/// Times `call` on each trace. Its results are all kept to the end, as one large result is.
template <class Call>
void print_cell(std::vector<Trace>& traces, std::string Trace::* format, Call call) {
  const double time = best_nanoseconds([&] {
    std::vector<decltype(call(traces.front()))> results;
    results.reserve(traces.size());
    for (Trace& trace : traces) results.push_back(call(trace));
  });
  std::printf(" %.2f |",
              time / static_cast<double>(traces.size() * (traces.front().*format).size()));
}

void print_row(const char* name, const Nest& message, std::size_t count = 1) {
  std::vector<Trace> all(count, Trace{message});
  std::printf("| %s |", name);
  print_cell(all, &Trace::binary,
             [](Trace& trace) { return tfmem::encode_to(trace.message, trace.binary).value(); });
  print_cell(all, &Trace::binary, [](Trace& trace) {
    tfmem::decode_into(trace.binary, trace.used).value();
    return 0;
  });
  print_cell(all, &Trace::binary,
             [](Trace& trace) { return tfmem::decode<Nest>(trace.binary).value(); });
  print_cell(all, &Trace::json, [](Trace& trace) { return tfmem::to_json(trace.message).value(); });
  print_cell(all, &Trace::json,
             [](Trace& trace) { return tfmem::from_json<Nest>(trace.json).value(); });
  print_cell(all, &Trace::text,
             [](Trace& trace) { return tfmem::to_text(trace.message, one_line); });
  print_cell(all, &Trace::text,
             [](Trace& trace) { return tfmem::from_text<Nest>(trace.text).value(); });
  std::printf("\n");
}

}  // namespace

int main() {
  // A node has four more levels inside it, which makes 100.
  constexpr int deepest = 95;
  std::printf(
      "| ns per byte | encode | decode used | decode new | JSON write | JSON read | text write | "
      "text read |\n|---|--:|--:|--:|--:|--:|--:|--:|\n");
  print_row("1 MB trace", nest(2, 0));
  print_row("1 MB trace, 100 levels deep", nest(2, deepest));
  print_row("10 MB trace", nest(19, 0));
  print_row("100 MB in traces of 1 MB", nest(2, 0), 94);
  print_row("100 MB trace", nest(188, 0));
}
