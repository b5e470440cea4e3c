// Prints the time per byte of each format for a small and a large trace, and for shallow and deep
// nesting. Each pair should be level.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdio>
#include <fstream>
#include <string>
#include <utility>
#include <vector>

#include "tfmem/tfmem.hpp"

namespace {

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
  std::ifstream file(TFMEM_CAPTURES "/run_metadata_resnet.binpb", std::ios::binary);
  const auto nodes =
      tfmem::decode<tfmem::RunMetadata>(file).value().step_stats.value().dev_stats[0].node_stats;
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

void print_row(const char* name, const Nest& message) {
  const tfmem::TextWriteOptions one_line{.single_line = true};
  std::string binary = tfmem::encode(message).value();
  const std::string json = tfmem::to_json(message).value();
  const std::string text = tfmem::to_text(message, one_line);
  const auto print = [](const std::string& bytes, auto call) {
    std::printf(" %.2f |", best_nanoseconds(call) / static_cast<double>(bytes.size()));
  };
  Nest used;
  std::printf("| %s |", name);
  print(binary, [&] { tfmem::encode_to(message, binary).value(); });
  print(binary, [&] { tfmem::decode_into(binary, used).value(); });
  print(binary, [&] { tfmem::decode<Nest>(binary).value(); });
  print(json, [&] { tfmem::to_json(message).value(); });
  print(json, [&] { tfmem::from_json<Nest>(json).value(); });
  print(text, [&] { static_cast<void>(tfmem::to_text(message, one_line)); });
  print(text, [&] { tfmem::from_text<Nest>(text).value(); });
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
  print_row("100 MB trace", nest(188, 0));
}
