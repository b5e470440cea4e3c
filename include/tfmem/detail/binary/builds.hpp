#pragma once

// How much code a message gets.
//
// A small schema has a fast build, with the code of each field in place, and a portable build. A
// large one would take too long to compile that way, and has only `SoleBuild`.

#include <cstddef>
#include <type_traits>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/schema/traits.hpp"
#include "tfmem/detail/simd/kernel.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

// Each of these counts a message's fields and those of its submessages.
inline constexpr std::size_t most_inlined_fields = 16;
inline constexpr std::size_t fewest_record_fields = 32;
inline constexpr std::size_t most_fast_fields = 128;

/// Whether the fast build inlines the code for the message `T` into its parent's.
template <class T>
inline constexpr bool is_small = fields_within<T, 3> <= most_inlined_fields;

struct Branches {
  template <class F>
  static constexpr bool accepts =
      F::repeated || F::type == FieldType::message || is_wide_variant<typename F::Member>;
};

/// A small message of single numbers and strings, as most elements of long lists are.
template <class T>
inline constexpr bool is_leaf = false;
template <Message T>
inline constexpr bool is_leaf<T> = is_small<T> && !any_field<Branches>(FieldsOf<T>{});

template <class T>
inline constexpr bool has_fast_build = !wants_small_code && tree_size<T> <= most_fast_fields;

/// The build of a call on a `T` that runs on any processor.
template <class T>
using FallbackOf = std::conditional_t<has_fast_build<T>, PortableBuild, SoleBuild>;

/// Calls the build of `Work::run` that suits this processor and the schema of `T`.
template <class T, class Work, class... Arguments>
TFMEM_INLINE typename Work::Outcome run_for(Arguments... arguments) {
  return run_best<Work, FallbackOf<T>>(arguments...);
}

struct ListsRecords {
  template <class F>
  static constexpr bool accepts = [] {
    if constexpr (F::shape == Shape::list && F::type == FieldType::message) {
      return tree_size<typename F::Value> >= fewest_record_fields;
    } else {
      return false;
    }
  }();
};

/// Whether a `T` keeps its fast build inside a large schema. It does if it has a list of records
/// with many fields, as a trace has, since most of the bytes are then likely to be there.
template <class T>
constexpr bool stays_fast() {
  if constexpr (has_fast_build<T> && tree_size<T> > fewest_record_fields) {
    return any_field<ListsRecords>(FieldsOf<T>{});
  } else {
    return false;
  }
}

/// The build that runs on any processor, for a submessage `T` of a job that has `Build`.
template <class Build, class T>
using FallbackIn = std::conditional_t<stays_fast<T>(), PortableBuild, FallbackFor<Build>>;

}  // namespace tfmem::inline TFMEM_RELEASE::detail
