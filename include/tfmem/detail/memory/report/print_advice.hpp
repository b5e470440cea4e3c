#pragma once

// What to try after a failure. It depends on the cause, the memory, the framework and the
// allocator.

#include <string>

#include "tfmem/analysis/failure.hpp"
#include "tfmem/detail/memory/failure/memory_words.hpp"
#include "tfmem/detail/memory/report/page.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Whether the allocator is the one with chunks and bins on a GPU, which settings can replace.
inline bool uses_gpu_pool(const AllocationFailure& failure) {
  return failure.memory == MemoryKind::device &&
         !failure.dump.allocator_name.starts_with("gpu_async");
}

/// An operation asks for one tensor at a time, unless it runs a compiled program.
inline bool is_for_one_tensor(const AllocationFailure& failure) {
  if (failure.request != RequestKind::unknown) return failure.request == RequestKind::tensor;
  return !failure.operation.empty() && failure.framework != Framework::jax &&
         Prose(failure.operation).find_any({"xla_run", "partitionedcall"}) == Prose::absent;
}

/// Whether it is XLA's pool of host memory beside a GPU, for transfers and offloaded arrays.
inline bool is_in_xla_host_pool(const AllocationFailure& failure) {
  return failure.dump.allocator_name == "xla_gpu_host_bfc" ||
         failure.message.starts_with("Out of host");
}

/// How to need less memory.
inline void print_size_advice(Page& page, const AllocationFailure& failure, bool is_too_large) {
  const RequestKind request = failure.request;
  if (request == RequestKind::copy) {
    return page.say(
        "  Try: feed the data in batches, as tf.data does. An array that is passed whole "
        "is copied to the device whole.");
  }
  if (is_in_xla_host_pool(failure) || failure.dump.allocator_name == "gpu_host_bfc") {
    return page.say(
        "  Try: keep less data on the host, by copying it in smaller parts, or by prefetching or "
        "offloading less.");
  }
  if (is_too_large && is_for_one_tensor(failure)) {
    return page.say(
        "  Try: make that tensor smaller, with a smaller batch or input, or by working on "
        "it in parts. Check its shape too, since a mistaken broadcast asks for this much.");
  }
  page.say("  Try: a smaller batch or model, mixed precision, {}. {}",
           failure.framework == Framework::jax ? "jax.checkpoint, or donate_argnums"
                                               : "or recomputing activations",
           failure.buffers.size() > 1 ? ""
                                      : "A profile of a run that fits shows what holds the memory, "
                                        "and whether it grows from step to step.");
  if (request == RequestKind::all_temporaries) {
    page.say("  The request is one block for all of a compiled program's temporaries.");
  } else if (request == RequestKind::xla_block ||
             (is_too_large && request == RequestKind::unknown)) {
    page.say(
        "  A compiled program asks for all its temporaries as one block, so this need not be one "
        "tensor.");
  }
}

/// How to let the allocator have more, where a setting does that.
inline void print_limit_advice(Page& page, const AllocationFailure& failure) {
  const std::string& allocator = failure.dump.allocator_name;
  if (uses_gpu_pool(failure) && failure.framework == Framework::jax) {
    page.say(
        "  JAX takes 75% of a GPU unless XLA_CLIENT_MEM_FRACTION says otherwise, and "
        "XLA_PYTHON_CLIENT_ALLOCATOR=cuda_async chooses its other allocator.");
  } else if (is_in_xla_host_pool(failure)) {
    page.say("  XLA_PJRT_GPU_HOST_MEMORY_LIMIT_GB sets the limit for the host's memory.");
  } else if (allocator == "gpu_host_bfc") {
    page.say("  TF_GPU_HOST_MEM_LIMIT_IN_MB sets the limit for the host's memory.");
  } else if (allocator.starts_with("bfc_cpu")) {
    page.say("  TF_CPU_BFC_MEM_LIMIT_IN_MB sets the limit for the host's memory.");
  }
}

inline void print_refusal_advice(Page& page, MemoryKind memory) {
  page.say(
      memory == MemoryKind::host
          ? "  Try: free some of the host's memory, keep less data there, or give the job more of "
            "it."
          : "  Try: find the other process or library on the device (nvidia-smi lists processes), "
            "and stop it or give each a memory limit of its own.");
}

inline void print_fragmentation_advice(Page& page, const AllocationFailure& failure) {
  page.say("  Try: a slightly smaller batch, and shapes that stay the same from step to step.");
  if (!uses_gpu_pool(failure)) return;
  if (failure.framework != Framework::jax) {
    page.say(
        "  With TensorFlow, turn memory growth off, or set TF_GPU_ALLOCATOR=cuda_malloc_async.");
  }
  if (failure.framework != Framework::tensorflow) {
    page.say("  With JAX, leave preallocation on, or set XLA_PYTHON_CLIENT_ALLOCATOR=cuda_async.");
  }
}

inline void print_advice(Page& page, const RepeatedFailure& repeated) {
  const AllocationFailure& failure = repeated.first;
  if (failure.memory == MemoryKind::vmem) {
    page.say("  Try: smaller blocks in that kernel.");
    // Only the share that a kernel gets can be raised, and not the size of the memory itself.
    if (Prose(failure.message).find_any({"on stack", "scoped"}) == Prose::absent) return;
    page.say(
        "  vmem_limit_bytes sets the limit for a Pallas kernel, and "
        "--xla_tpu_scoped_vmem_limit_kib in LIBTPU_INIT_ARGS sets it for all kernels.");
  } else if (failure.memory == MemoryKind::smem) {
    page.say("  Try: give the kernel fewer scalars, such as smaller tables of indices.");
  } else if (repeated.cause == FailureCause::device) {
    print_refusal_advice(page, failure.memory);
  } else if (repeated.cause == FailureCause::fragmented) {
    print_fragmentation_advice(page, failure);
  } else {
    print_size_advice(page, failure, repeated.cause == FailureCause::too_large);
    print_limit_advice(page, failure);
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
