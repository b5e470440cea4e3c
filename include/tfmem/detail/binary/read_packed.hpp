#pragma once

// Reading a packed run of numbers.

#include <cstddef>
#include <cstdint>
#include <string_view>

#include "tfmem/detail/binary/arena_list.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/detail/simd/packed.hpp"
#include "tfmem/detail/wire/few_varints.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// How many values a packed run holds, if it is well formed; never fewer than can be read from it.
template <WireType wire_type>
TFMEM_INLINE std::size_t packed_count(std::string_view run, [[maybe_unused]] const Input& input) {
  if constexpr (wire_type == WireType::varint) {
    if (run.size() > 16) return count_varints(run);
    // Most runs are this short, and are counted with no branch on their size.
    const std::size_t front = run.size() < 8 ? run.size() : 8;
    return count_stops(input.word_at(run.data()), front) +
           count_stops(input.word_at(run.data() + front), run.size() - front);
  } else {
    return run.size() / (wire_type == WireType::fixed32 ? 4 : 8);
  }
}

TFMEM_NOINLINE inline std::size_t packed_count_apart(std::string_view run, const Input& input) {
  return packed_count<WireType::varint>(run, input);
}

/// Passes the bits of each value of a packed run to `take`, one by one.
template <WireType wire_type, class Build, class Take>
TFMEM_INLINE bool take_each(std::string_view run, Input& input, Take take) {
  Reader<Build> reader{run.data(), run.data() + run.size(), input};
  while (!reader.done()) {
    std::uint64_t bits = 0;
    if (!reader.template number<wire_type>(bits)) return false;
    take(bits);
  }
  return true;
}

/// The same for as much of a run of varints as the kernel takes. Returns the rest.
template <class Take>
std::string_view take_batches(std::string_view run, Take take) {
  constexpr std::size_t batch_size = 256;
  std::uint64_t batch[batch_size];
  for (;;) {
    const Progress done = decode_varints(run, batch, batch_size);
    if (done.values == 0) return run;
    for (std::size_t i = 0; i < done.values; ++i) take(batch[i]);
    run.remove_prefix(done.bytes);
  }
}

template <WireType wire_type>
constexpr bool suits_kernel(std::string_view run) {
  return wire_type == WireType::varint && run.size() >= block_size;
}

template <class List>
TFMEM_INLINE void keep_first(List& list, std::size_t count) {
  list.erase(list.begin() + static_cast<std::ptrdiff_t>(count), list.end());
}

/// Puts a run after the first `filled` elements of a list. Gives their new number, or `failed`.
template <FieldType type, class List>
struct ReadPacked {
  using Outcome = std::size_t;
  static constexpr std::size_t failed = SIZE_MAX;

  /// Reads a few short varints in place, and calls the job for any other run.
  template <class Build>
  TFMEM_INLINE static std::size_t read(List* member, std::size_t filled, std::string_view run,
                                       Input* input) {
    if constexpr (is_fast<Build> && wire_type == WireType::varint && type != FieldType::boolean) {
      if (FewVarints few; read_few<Build>(run, input->begin(), few))
        return put_few(growable(*member, filled, *input), filled, few, run.data(), *input);
    }
    return run_best<ReadPacked, Build>(member, filled, run, input);
  }

  template <class Build>
  TFMEM_INLINE static std::size_t run(List* member, std::size_t filled, std::string_view run,
                                      Input* input) {
    const std::size_t count = is_sole<Build> && wire_type == WireType::varint
                                  ? packed_count_apart(run, *input)
                                  : packed_count<wire_type>(run, *input);
    auto&& list = growable(*member, filled, *input);
    if (!reserve(list, filled, count, run.data(), *input)) return failed;
    const auto take = [&list](std::uint64_t bits) { append(list, bits); };
    std::size_t kept = filled;
    if constexpr (is_kernel_type(type)) {
      if (suits_kernel<wire_type>(run)) {
        list.resize(filled + count);
        const Progress done = decode_varints(run, list.data() + filled, count);
        run.remove_prefix(done.bytes);
        kept += done.values;
      }
    }
    keep_first(list, kept);
    if (!is_kernel_type(type) && suits_kernel<wire_type>(run)) run = take_batches(run, take);
    return take_each<wire_type, Build>(run, *input, take) ? filled + count : failed;
  }

 private:
  using Value = typename List::value_type;
  static constexpr WireType wire_type = wire_type_for(type);

  TFMEM_INLINE static bool reserve(auto& list, std::size_t filled, std::size_t count,
                                   const char* at, Input& input) {
    if (!input.charge(std::uint64_t{count} * sizeof(Value), at)) return false;
    if (filled + count > list.capacity()) list.reserve(grown_capacity(filled, count));
    return true;
  }

  /// Requires room. Saying so spares the compiler the code that grows the list.
  TFMEM_INLINE static void append(auto& list, std::uint64_t bits) {
    if (list.size() == list.capacity()) TFMEM_UNREACHABLE();
    list.push_back(from_wire<type, Value>(bits));
  }

  /// A vector's `resize` would branch on the number of values. So this cuts the list and appends
  /// one element, always four times, which compiles to code with no such branch.
  TFMEM_INLINE static std::size_t put_few(auto&& list, std::size_t filled, const FewVarints& few,
                                          const char* at, Input& input) {
    const std::size_t count = few.indexes.back() + 1;
    if (!reserve(list, filled, count, at, input)) return failed;
    // This sets the size, and leaves the fourth value last, where it belongs if there are four.
    for (const std::size_t index : few.indexes) {
      keep_first(list, filled + index);
      append(list, few.values.back());
    }
    // Backwards, so that the true last value overwrites the garbage that shares its index.
    for (std::size_t i = FewVarints::most - 1; i-- != 0;)
      list[filled + few.indexes[i]] = from_wire<type, Value>(few.values[i]);
    return filled + count;
  }
};

/// `ReadPacked`'s verdict, for values that each cost `cost` bytes of memory. Adds them to `filled`.
template <WireType wire_type>
TFMEM_NOINLINE bool check_packed(std::string_view run, std::size_t cost, std::size_t& filled,
                                 Input& input) {
  const std::size_t count = packed_count<wire_type>(run, input);
  filled += count;
  if (!input.charge(std::uint64_t{count} * cost, run.data())) return false;
  return (suits_kernel<wire_type>(run) && check_varints(run)) ||
         take_each<wire_type, PortableBuild>(run, input, [](std::uint64_t) {});
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
