#pragma once

// What the words around a statement tell: whether they are about memory, and whose they are.

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A text in which to look for words, whatever their case.
class Prose {
 public:
  static constexpr std::size_t absent = std::string::npos;

  explicit Prose(std::string_view text) : lower_(text) {
    std::ranges::transform(lower_, lower_.begin(), to_lower);
  }

  /// Where it first says that memory ran out.
  [[nodiscard]] std::size_t find_shortage() const {
    return (std::min)(find_any({"failed to allocate", "out of memory", "out_of_memory",
                                "out-of-memory", "allocate memory", "in memory space",
                                "not enough memory", "insufficient memory", "exceed memory"}),
                      find_any_word({"oom"}));
  }

  /// The same, or where it merely names memory.
  [[nodiscard]] std::size_t find_memory() const {
    return (std::min)({find_shortage(), find_any({"hbm", "vmem", "smem", "outofmemory"}),
                       find_any_word({"memory", "ram", "vram", "allocate", "allocating",
                                      "allocation", "allocator", "malloc"})});
  }

  /// A GPU kernel's shared memory counts as another resource, since no allocator manages it.
  [[nodiscard]] bool names_other_resource() const {
    return find_any({"quota", "space left", "disk", "larger than max", "open files", "rate limit",
                     "shared memory size limit"}) != absent;
  }

  using Phrases = std::initializer_list<std::string_view>;

  [[nodiscard]] std::size_t find_any(Phrases phrases) const {
    std::size_t first = absent;
    for (const std::string_view phrase : phrases) first = (std::min)(first, lower_.find(phrase));
    return first;
  }

 private:
  /// A part of a name or of a path is no word.
  [[nodiscard]] std::size_t find_any_word(Phrases words) const {
    const auto joins = [](char character) {
      return is_name_character(character) || character == '/' || character == '-';
    };
    std::size_t first = absent;
    for (const std::string_view word : words) {
      for (std::size_t at = lower_.find(word); at < first; at = lower_.find(word, at + 1)) {
        if ((at == 0 || !joins(lower_[at - 1])) && !joins(lower_[at + word.size()])) first = at;
      }
    }
    return first;
  }

  std::string lower_;
};

/// A guess from the paths and names in `text`.
inline Framework framework_of(std::string_view text) {
  using enum Framework;
  // The surest come first. Both frameworks are built from XLA, which once was part of TensorFlow.
  static constexpr std::pair<std::string_view, Framework> clues[] = {
      {"XlaRuntimeError", jax},
      {"JaxRuntimeError", jax},
      {"org_tensorflow", jax},
      {"tensorflow", tensorflow},
      {"external/local_", tensorflow},
      {"ResourceExhaustedError", tensorflow},
      {"/device:", tensorflow},
      {"PartitionedCall", tensorflow},
      {"op_kernel.cc", tensorflow},
      {"jax", jax},
      {"external/xla/", jax},
      {"external/tsl/", jax},
      {"pjrt_", jax},
      {"xla_gpu_host", jax}};
  for (const auto& [clue, framework] : clues) {
    if (text.find(clue) != std::string_view::npos) return framework;
  }
  return unknown;
}

/// The memory that an allocator with this name manages.
inline MemoryKind memory_of(std::string_view allocator) {
  const Prose name(allocator);
  if (name.find_any({"host", "cpu"}) != Prose::absent) return MemoryKind::host;
  return name.find_any({"gpu"}) == 0 ? MemoryKind::device : MemoryKind::unknown;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
