#pragma once

// Messages that tfmem does not read, but must tell apart from those that it does. `OutlineMatch`
// takes a field number that a list skips for a submessage, so most of those are left out.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/messages/step_stats.hpp"
#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct CostOutputOutline {
  std::int64_t size = 0;
  std::int64_t alias_input_port = 0;
  std::int64_t dtype = 0;
};

constexpr auto tfmem_schema(Type<CostOutputOutline>) {
  using T = CostOutputOutline;
  return message("tensorflow.CostGraphDef.Node.OutputInfo", field(1, "size", &T::size),
                 field(2, "alias_input_port", &T::alias_input_port), field(4, "dtype", &T::dtype));
}

/// Only its id and outputs tell a cost graph from the plain graph that a MetaGraphDef has in its
/// place.
struct CostNodeOutline {
  std::string name;
  std::string device;
  std::int64_t id = 0;
  std::vector<CostOutputOutline> output_info;
  std::int64_t temporary_memory_size = 0;
  std::int64_t is_final = 0;
  std::int64_t compute_cost = 0;
  std::int64_t host_temp_memory_size = 0;
  std::int64_t device_temp_memory_size = 0;
  std::int64_t persistent_memory_size = 0;
  std::int64_t compute_time = 0;
  std::int64_t memory_time = 0;
  std::int64_t device_persistent_memory_size = 0;
  std::int64_t inaccurate = 0;
};

constexpr auto tfmem_schema(Type<CostNodeOutline>) {
  using T = CostNodeOutline;
  return message(
      "tensorflow.CostGraphDef.Node", field(1, "name", &T::name), field(2, "device", &T::device),
      field(3, "id", &T::id), field(5, "output_info", &T::output_info),
      field(6, "temporary_memory_size", &T::temporary_memory_size),
      field(7, "is_final", &T::is_final), field(9, "compute_cost", &T::compute_cost),
      field(10, "host_temp_memory_size", &T::host_temp_memory_size),
      field(11, "device_temp_memory_size", &T::device_temp_memory_size),
      field(12, "persistent_memory_size", &T::persistent_memory_size),
      field(14, "compute_time", &T::compute_time), field(15, "memory_time", &T::memory_time),
      field(16, "device_persistent_memory_size", &T::device_persistent_memory_size),
      field(17, "inaccurate", &T::inaccurate));
}

struct CostGraphOutline {
  std::vector<CostNodeOutline> node;
  std::string cost;
};

constexpr auto tfmem_schema(Type<CostGraphOutline>) {
  using T = CostGraphOutline;
  return message("tensorflow.CostGraphDef", field(1, "node", &T::node),
                 field(2, "cost", &T::cost, {.type = FieldType::bytes}));
}

struct GraphNodeOutline {
  std::string name;
  std::string op;
  std::vector<std::string> input;
  std::string device;
  std::string experimental_type;
};

constexpr auto tfmem_schema(Type<GraphNodeOutline>) {
  using T = GraphNodeOutline;
  return message("tensorflow.NodeDef", field(1, "name", &T::name), field(2, "op", &T::op),
                 field(3, "input", &T::input), field(4, "device", &T::device),
                 field(7, "experimental_type", &T::experimental_type, {.type = FieldType::bytes}));
}

struct GraphOutline {
  std::vector<GraphNodeOutline> node;
  std::int64_t version = 0;
  std::string debug_info;
};

constexpr auto tfmem_schema(Type<GraphOutline>) {
  using T = GraphOutline;
  return message("tensorflow.GraphDef", field(1, "node", &T::node),
                 field(3, "version", &T::version),
                 field(5, "debug_info", &T::debug_info, {.type = FieldType::bytes}));
}

struct FunctionGraphsOutline {
  std::vector<GraphOutline> partition_graphs;
  std::optional<GraphOutline> pre_optimization_graph;
  std::optional<GraphOutline> post_optimization_graph;
};

constexpr auto tfmem_schema(Type<FunctionGraphsOutline>) {
  using T = FunctionGraphsOutline;
  return message("tensorflow.RunMetadata.FunctionGraphs",
                 field(1, "partition_graphs", &T::partition_graphs),
                 field(2, "pre_optimization_graph", &T::pre_optimization_graph),
                 field(3, "post_optimization_graph", &T::post_optimization_graph));
}

struct SessionOutline {
  std::string name;
  std::int64_t version = 0;
};

constexpr auto tfmem_schema(Type<SessionOutline>) {
  using T = SessionOutline;
  return message("tensorflow.SessionMetadata", field(1, "name", &T::name),
                 field(2, "version", &T::version));
}

/// A `RunMetadata` with its graphs, which are all that it has if the run was not traced.
struct RunOutline {
  std::optional<StepStats> step_stats;
  std::optional<CostGraphOutline> cost_graph;
  std::vector<GraphOutline> partition_graphs;
  std::vector<FunctionGraphsOutline> function_graphs;
  std::optional<SessionOutline> session_metadata;
};

constexpr auto tfmem_schema(Type<RunOutline>) {
  using T = RunOutline;
  return message("tensorflow.RunMetadata", field(1, "step_stats", &T::step_stats),
                 field(2, "cost_graph", &T::cost_graph),
                 field(3, "partition_graphs", &T::partition_graphs),
                 field(4, "function_graphs", &T::function_graphs),
                 field(5, "session_metadata", &T::session_metadata));
}

struct PprofValueType {
  std::int64_t type = 0;
  std::int64_t unit = 0;
};

constexpr auto tfmem_schema(Type<PprofValueType>) {
  using T = PprofValueType;
  return message("perftools.profiles.ValueType", field(1, "type", &T::type),
                 field(2, "unit", &T::unit));
}

struct PprofOutline {
  std::vector<PprofValueType> sample_type;
  std::vector<std::string> string_table;
};

constexpr auto tfmem_schema(Type<PprofOutline>) {
  using T = PprofOutline;
  return message("perftools.profiles.Profile", field(1, "sample_type", &T::sample_type),
                 field(6, "string_table", &T::string_table));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
