#pragma once

// Every wording of TensorFlow and XLA that tfmem reads, one to a row. pattern.hpp explains the
// signs. Of the rows that match at one place, the first is taken.

#include "tfmem/detail/memory/failure/pattern.hpp"
#include "tfmem/detail/memory/failure/statement.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct Wording {
  ReportPart part{};
  Pattern pattern;
  Meaning meaning{};
};

namespace wording {

using enum ReportPart;
using enum RequestKind;
using FailureCause::too_large, MemoryKind::device, MemoryKind::hbm, MemoryKind::host;

/// What follows the first words of a line in the list of chunks.
inline constexpr const char* chunk_ending =
    "<0x>{address}< next {number}> of size {#size}< tag {word}>"
    "< allocation_annotation *executable={operation}>< by op {operation}>"
    "< action_count {action_count}>< step {step_id}>< next {number}>< freed_at_count "
    "{freed_at_count}>";

// clang-format off
inline constexpr Wording rows[] = {
    // The first line of an allocator's report, and its warnings.
    {warning, "Allocator ({allocator}) ran out of memory trying to allocate {size}"
              "< (rounded to {#size})>< from the *end>< with freed_by_count={number}>"
              ". The caller indicates", {.tolerated = true}},
    {warning, "Allocator ({allocator}) ran out of memory trying to allocate {size}"
              "< (rounded to {#size})>< from the *end> with freed_by_count={number}"},
    {heading, "Allocator ({allocator}) ran out of memory trying to allocate <{size}><{number}>"
              "< (rounded to {#size})>< from the *end>< requested by op{requester}>"},
    {heading, "gpu_async_{number} cuMemAllocAsync failed to allocate <{size}><{#size}: CUDA>"
              "<: RESOURCE_EXHAUSTED>", {.is_async = true}},
    {closing_request, "Ran out of memory trying to allocate {size}. See logs"},

    // The rest of the report.
    {allocator_name, "BFCAllocator dump for {allocator}"},
    {bin, "Bin ({#size}*Total Chunks: {chunks}, Chunks in use: {chunks_in_use}"},
    {request_bin, "Bin for {size} was "},
    {region, "Next region of size {#size}"},
    {chunk, {"InUse at ", chunk_ending}},
    {chunk, {"Chunk at ", chunk_ending}},
    {chunk, {"Free at ", chunk_ending}, {.is_free = true}},
    {summary, "Summary of in-use Chunks"},
    {used_total, "Sum Total of in-use chunks: {size}"},
    {pool_total, "Total bytes in pool: {#size} memory_limit_: <{#limit} available>"},
    {pool_total, "total_region_allocated_bytes_: {#size} memory_limit_: <{#limit} available>"},
    {pool_total, "total free in pool {free}<, largest free chunk usable by *end {largest}>"
                 "*unallocated*pool size {size}, pool limit {limit}"},
    {counters, "Stats:"},
    {limit, "Limit: {#size}"},
    {used, "InUse: {#size}"},
    {peak, "MaxInUse: {#size}"},
    {allocations, "NumAllocs: {#size}"},
    {largest_allocation, "MaxAllocSize: {#size}"},
    {largest_free_chunk, "LargestFreeBlock: {#size}"},
    {remark, "] {picture}"},
    {remark, "contains no memory", {.cause = FailureCause::device}},
    {remark, "CUDA: Free memory/Total memory: {number}/{#size}"},

    // Errors on a GPU or a CPU.
    {exception, "OOM when allocating tensor< with shape{shape}>< of shape {shape}>"
                "< and type {type}>< on *by allocator {allocator}>", {.request = tensor}},
    {exception, "Out of memory while trying to allocate {size}< with allocator {allocator}>",
                {device, xla_block}},
    {exception, "Out of host memory while trying to allocate {size}", {host}},
    {exception, "Out of memory allocating {size}", {host, xla_block}},
    {exception, "Failed to allocate request for {size}< ({size})>", {device, xla_block}},
    {exception, "Dst tensor is not initialized", {.request = copy}},
    {exhausted, "RESOURCE_EXHAUSTED"},
    {exhausted, "Resource exhausted"},
    {exhausted, "ResourceExhaustedError"},
    {phrase, "failed to allocate memory< [Op:{word}]>"},

    // Errors on a TPU. Each sentence has its own row, since they may be on separate lines.
    {exception, "Ran out of memory in memory space {memory}", {.request = program}},
    {exception, "Ran out of memory on HBM", {hbm, program}},
    {exception, "Aborting compilation early *memory. Requires {size}, has {limit} available",
                {hbm, program}},
    {exception, "Allocation (size={#size}) would exceed memory (size={#limit})"
                "<*shape = '{shape}><*space={memory}><*output of {instruction}@>", {hbm, tensor}},
    {exception, "Attempting to allocate {size}. That was not possible", {hbm}},
    {exception, "Attempting to reserve {size} at the bottom of memory", {hbm, program}},
    {error_detail, "Attempting to allocate {size}"},
    {error_detail, "There are {free} free<, *reserved, and {largest} reservable>", {hbm}},
    {error_detail, "largest contiguous region of free memory is {largest}"},
    {error_detail, "Used {size} of {limit} {memory}"},
    {error_detail, "Exceeded {memory} capacity by", {.cause = too_large}},
    {error_detail, "Scoped allocation with size {size} and limit {limit} exceeded< scoped {memory}>",
                   {.request = program, .cause = too_large}},
    {error_detail, "HLO temporaries ({size})", {.request = all_temporaries}},
    {error_detail, "exceeds available HBM ({limit})", {.cause = too_large}},
    {error_detail, "Error loading program '{operation}'"},
    {error_detail, "while allocating on stack for <%>{operation} ="},

    // The buffers that an error lists.
    {temporaries, "preallocated temp allocation: {size}"},
    {buffer_list, "Peak buffers:"},
    {buffer_list, "Largest program allocations in"},
    {buffer, "Size: {size}"},
    {buffer_detail, "Unpadded size: {unpadded}"},
    {buffer_detail, "Shape: {shape}"},
    {buffer_detail, "Subshape: {shape}"},
    {buffer_detail, "op_name=\"{operation}\""},
    {buffer_detail, "source_file=\"{file}\" source_line={number}"},
    {buffer_detail, "XLA label: <%>{instruction} ="},

    // Warnings of the compiler and of the driver.
    {notice, "reduce memory use below <{limit}>< ({limit})>*only reduced to {size}"
             "< ({size})>", {device, program}},
    {notice, "The byte size of input/output arguments ({#size}) exceeds the base limit ({#limit})",
             {device, arguments}},
    {notice, "failed to allocate {size} ({size}) from device<: RESOURCE_EXHAUSTED>",
             {device, pool_growth}},
    {notice, "Failed to allocate device memory of {size}< ({size})><: RESOURCE_EXHAUSTED>",
             {device, pool_growth}},
    {notice, "failed to alloc {size} on host<: RESOURCE_EXHAUSTED>", {host, pool_growth}},
};
// clang-format on

}  // namespace wording

}  // namespace tfmem::inline TFMEM_RELEASE::detail
