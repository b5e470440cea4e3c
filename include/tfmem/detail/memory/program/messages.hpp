#pragma once

// The fields of `xla.HloProto` that tell a compiled program's memory. A view passes over the rest.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

// clang-format off
struct XlaShape {
  std::int32_t element_type = 0;
  std::vector<std::int64_t> dimensions{};
  std::vector<XlaShape> tuple_shapes{};
};

constexpr auto tfmem_schema(Type<XlaShape>) {
  using T = XlaShape;
  return message("xla.ShapeProto",
                 field(2, "element_type", &T::element_type),
                 field(3, "dimensions", &T::dimensions),
                 field(4, "tuple_shapes", &T::tuple_shapes));
}

struct XlaMetadata {
  std::string op_name{};
  std::string source_file{};
  std::int32_t source_line = 0;
  std::int32_t stack_frame_id = 0;
};

constexpr auto tfmem_schema(Type<XlaMetadata>) {
  using T = XlaMetadata;
  return message("xla.OpMetadata",
                 field(2, "op_name", &T::op_name),
                 field(3, "source_file", &T::source_file),
                 field(4, "source_line", &T::source_line),
                 field(15, "stack_frame_id", &T::stack_frame_id));
}

struct XlaInstruction {
  std::string name{};
  std::string opcode{};
  std::optional<XlaShape> shape{};
  std::optional<XlaMetadata> metadata{};
  std::int64_t id = 0;
  std::vector<std::int64_t> operand_ids{};
  std::vector<std::int64_t> called_computation_ids{};
  std::int64_t parameter_number = 0;
};

constexpr auto tfmem_schema(Type<XlaInstruction>) {
  using T = XlaInstruction;
  return message("xla.HloInstructionProto",
                 field(1, "name", &T::name),
                 field(2, "opcode", &T::opcode),
                 field(3, "shape", &T::shape),
                 field(7, "metadata", &T::metadata),
                 field(9, "parameter_number", &T::parameter_number),
                 field(35, "id", &T::id),
                 field(36, "operand_ids", &T::operand_ids),
                 field(38, "called_computation_ids", &T::called_computation_ids));
}

/// Each instruction comes after its operands.
struct XlaComputation {
  std::string name{};
  std::vector<XlaInstruction> instructions{};
  std::int64_t id = 0;
};

constexpr auto tfmem_schema(Type<XlaComputation>) {
  using T = XlaComputation;
  return message("xla.HloComputationProto",
                 field(1, "name", &T::name),
                 field(2, "instructions", &T::instructions),
                 field(5, "id", &T::id));
}

struct XlaFileLine {
  std::int32_t file_name_id = 0;
  std::int32_t line = 0;
};

constexpr auto tfmem_schema(Type<XlaFileLine>) {
  using T = XlaFileLine;
  return message("xla.StackFrameIndexProto.FileLocation",
                 field(1, "file_name_id", &T::file_name_id),
                 field(3, "line", &T::line));
}

struct XlaFrame {
  std::int32_t file_location_id = 0;
  std::int32_t parent_frame_id = 0;
};

constexpr auto tfmem_schema(Type<XlaFrame>) {
  using T = XlaFrame;
  return message("xla.StackFrameIndexProto.StackFrame",
                 field(1, "file_location_id", &T::file_location_id),
                 field(2, "parent_frame_id", &T::parent_frame_id));
}

/// The ids into its lists count from 1.
struct XlaFrames {
  std::vector<std::string> file_names{};
  std::vector<XlaFileLine> file_locations{};
  std::vector<XlaFrame> stack_frames{};
};

constexpr auto tfmem_schema(Type<XlaFrames>) {
  using T = XlaFrames;
  return message("xla.StackFrameIndexProto",
                 field(1, "file_names", &T::file_names),
                 field(3, "file_locations", &T::file_locations),
                 field(4, "stack_frames", &T::stack_frames));
}

/// Each computation comes after those that it calls.
struct XlaModule {
  std::string name{};
  std::vector<XlaComputation> computations{};
  std::optional<XlaFrames> stack_frame_index{};
  /// These only serve to tell a program from other files.
  std::string entry_computation_name{};
  std::int64_t id = 0;
  std::int64_t entry_computation_id = 0;
  bool is_dynamic = false;
  bool use_auto_spmd_partitioning = false;
};

constexpr auto tfmem_schema(Type<XlaModule>) {
  using T = XlaModule;
  return message("xla.HloModuleProto",
                 field(1, "name", &T::name),
                 field(2, "entry_computation_name", &T::entry_computation_name),
                 field(3, "computations", &T::computations),
                 field(5, "id", &T::id),
                 field(6, "entry_computation_id", &T::entry_computation_id),
                 field(11, "is_dynamic", &T::is_dynamic),
                 field(16, "use_auto_spmd_partitioning", &T::use_auto_spmd_partitioning),
                 field(17, "stack_frame_index", &T::stack_frame_index));
}

/// Old releases give the instruction by its name, and others by its id.
struct XlaOrigin {
  std::string instruction_name{};
  std::vector<std::int64_t> shape_index{};
  std::int64_t instruction_id = 0;
};

constexpr auto tfmem_schema(Type<XlaOrigin>) {
  using T = XlaOrigin;
  return message("xla.LogicalBufferProto.Location",
                 field(2, "instruction_name", &T::instruction_name),
                 field(3, "shape_index", &T::shape_index),
                 field(4, "instruction_id", &T::instruction_id));
}

/// One value.
struct XlaBuffer {
  std::int64_t id = 0;
  std::int64_t size = 0;
  std::optional<XlaOrigin> defined_at{};
};

constexpr auto tfmem_schema(Type<XlaBuffer>) {
  using T = XlaBuffer;
  return message("xla.LogicalBufferProto",
                 field(1, "id", &T::id),
                 field(2, "size", &T::size),
                 field(3, "defined_at", &T::defined_at));
}

struct XlaPlacement {
  std::int64_t logical_buffer_id = 0;
};

constexpr auto tfmem_schema(Type<XlaPlacement>) {
  using T = XlaPlacement;
  return message("xla.BufferAllocationProto.Assigned",
                 field(1, "logical_buffer_id", &T::logical_buffer_id));
}

/// Memory that the runtime provides, which values may share. `color` is its memory space.
struct XlaBlock {
  std::int64_t size = 0;
  bool is_thread_local = false;
  bool is_entry_computation_parameter = false;
  bool maybe_live_out = false;
  std::int64_t color = 0;
  std::vector<XlaPlacement> assigned{};
  bool is_constant = false;
  std::int64_t index = 0;
  /// These only serve to tell a program from other files.
  std::int64_t parameter_number = 0;
  bool is_tuple = false;
};

constexpr auto tfmem_schema(Type<XlaBlock>) {
  using T = XlaBlock;
  return message("xla.BufferAllocationProto",
                 field(1, "index", &T::index),
                 field(2, "size", &T::size),
                 field(3, "is_thread_local", &T::is_thread_local),
                 field(5, "is_entry_computation_parameter", &T::is_entry_computation_parameter),
                 field(6, "parameter_number", &T::parameter_number),
                 field(7, "maybe_live_out", &T::maybe_live_out),
                 field(8, "color", &T::color),
                 field(9, "assigned", &T::assigned),
                 field(11, "is_tuple", &T::is_tuple),
                 field(12, "is_constant", &T::is_constant));
}

struct XlaHeapEvent {
  std::int32_t kind = 0;
  std::int64_t buffer_id = 0;
  std::int64_t share_with_canonical_id = 0;
};

constexpr auto tfmem_schema(Type<XlaHeapEvent>) {
  using T = XlaHeapEvent;
  return message("xla.HeapSimulatorTrace.Event",
                 field(1, "kind", &T::kind),
                 field(2, "buffer_id", &T::buffer_id),
                 field(5, "share_with_canonical_id", &T::share_with_canonical_id));
}

struct XlaHeapTrace {
  std::vector<XlaHeapEvent> events{};
};

constexpr auto tfmem_schema(Type<XlaHeapTrace>) {
  using T = XlaHeapTrace;
  return message("xla.HeapSimulatorTrace",
                 field(1, "events", &T::events));
}

struct XlaAssignment {
  std::vector<XlaBuffer> logical_buffers{};
  std::vector<XlaBlock> buffer_allocations{};
  std::vector<XlaHeapTrace> heap_simulator_traces{};
};

constexpr auto tfmem_schema(Type<XlaAssignment>) {
  using T = XlaAssignment;
  return message("xla.BufferAssignmentProto",
                 field(1, "logical_buffers", &T::logical_buffers),
                 field(3, "buffer_allocations", &T::buffer_allocations),
                 field(4, "heap_simulator_traces", &T::heap_simulator_traces));
}

struct XlaProgram {
  std::optional<XlaModule> hlo_module{};
  std::optional<XlaAssignment> buffer_assignment{};
};

constexpr auto tfmem_schema(Type<XlaProgram>) {
  using T = XlaProgram;
  return message("xla.HloProto",
                 field(1, "hlo_module", &T::hlo_module),
                 field(3, "buffer_assignment", &T::buffer_assignment));
}
// clang-format on

}  // namespace tfmem::inline TFMEM_RELEASE::detail
