// The pools of whole files. libprotobuf prepares them, so a change to tfmem rebuilds nothing here.

#include "pools.hpp"

#include <algorithm>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>
#include <utility>

#include "graph.pb.h"
#include "harness.hpp"
#include "peers/generated.hpp"
#include "tensorflow/core/protobuf/config.pb.h"

namespace bench {
namespace {

/// The files in $TFMEM_BENCH_FILES, which colons separate, whose names end in `ending`.
std::vector<std::filesystem::path> outside_files(std::string_view ending) {
  const char* const variable = std::getenv("TFMEM_BENCH_FILES");
  std::istringstream list(variable != nullptr ? variable : "");
  std::vector<std::filesystem::path> paths;
  for (std::string path; std::getline(list, path, ':');) {
    if (path.ends_with(ending)) paths.emplace_back(path);
  }
  return paths;
}

/// The bytes as they are, unless they have fields that not every library would write back.
template <class Message>
std::string known_part(const std::string& bytes) {
  Message message;
  parse(bytes, message);
  message.DiscardUnknownFields();
  return message.ByteSizeLong() == bytes.size() ? bytes : message.SerializeAsString();
}

template <class Message>
Pool pool_of(const std::string& group, std::string name, std::vector<std::string> messages) {
  for (std::string& bytes : messages) bytes = known_part<Message>(bytes);
  return make_pool(group, std::move(name), Message::descriptor()->full_name(), messages);
}

std::string run_path(const std::string& name) {
  return TFMEM_DATA "/captures/run_metadata_" + name + ".binpb";
}

std::string trace_in(const std::string& path) {
  tensorflow::RunMetadata run;
  parse(read_file(path), run);
  return run.step_stats().SerializeAsString();
}

std::vector<std::string> graphs_in(const std::string& path) {
  graph::RunGraphs run;
  parse(read_file(path), run);
  return {run.partition_graphs().begin(), run.partition_graphs().end()};
}

std::string profile(const std::string& name) {
  return read_file(TFMEM_DATA "/profiles/profile_" + name + ".xplane.pb");
}

}  // namespace

Pool make_pool(std::string group, std::string name, std::string_view type,
               const std::vector<std::string>& messages) {
  Pool pool{std::move(group), std::move(name), std::string(type)};
  for (const std::string& bytes : messages) {
    pool.storage.insert(pool.storage.end(), bytes.begin(), bytes.end());
    pool.buffer_size = std::max(pool.buffer_size, 2 * bytes.size() + 256);
  }
  pool.storage.push_back(0);  // Gives a pool of empty messages an address.
  const char* at = pool.storage.data();
  for (const std::string& bytes : messages) {
    pool.messages.emplace_back(at, bytes.size());
    at += bytes.size();
  }
  return pool;
}

std::string read_file(const std::string& path) {
  std::string bytes(std::filesystem::file_size(path), '\0');
  std::ifstream file(path, std::ios::binary);
  require(file.read(bytes.data(), static_cast<std::streamsize>(bytes.size())).good());
  return bytes;
}

Pools trace_pools(const std::string& group) {
  const auto make = pool_of<tensorflow::StepStats>;
  Pools pools;
  pools.push_back(make(group, "ResNet trace", {trace_in(run_path("resnet"))}));
  pools.push_back(make(group, "five small traces in turn",
                       {trace_in(run_path("small")), trace_in(run_path("lenet_logged")),
                        trace_in(run_path("tf1_5_lenet")), trace_in(run_path("tf1_14_queue")),
                        read_file(TFMEM_DATA "/captures/step_stats_lenet_onednn.binpb")}));
  for (const auto& path : outside_files(".binpb"))
    pools.push_back(make(group, "trace in " + path.stem().string(), {trace_in(path)}));
  return pools;
}

Pools profile_pools(const std::string& group) {
  const auto make = pool_of<tensorflow::profiler::XSpace>;
  Pools pools;
  pools.push_back(make(group, "Keras profile", {profile("keras_bfc")}));
  pools.push_back(make(group, "four profiles in turn",
                       {profile("keras_default"), profile("eager_leak"),
                        profile("keras_no_allocator"), profile("jax_cpu")}));
  for (const auto& path : outside_files(".xplane.pb"))
    pools.push_back(make(group, path.stem().stem(), {read_file(path)}));
  return pools;
}

Pools graph_pools(const std::string& group) {
  const auto make = pool_of<graph::GraphDef>;
  Pools pools;
  pools.push_back(make(group, "ResNet graph", graphs_in(run_path("resnet"))));
  pools.push_back(make(group, "LeNet graph", graphs_in(run_path("lenet_graphs"))));
  for (const auto& path : outside_files(".graph.pb"))
    pools.push_back(make(group, path.stem().stem(), {read_file(path)}));
  return pools;
}

}  // namespace bench
