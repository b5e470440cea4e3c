#pragma once

#include <type_traits>

#include "tfmem/core/bytes.hpp"
#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/binary/for_each.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Calls `visit(const Target&)` for each `Target` that `decode<Root>(bytes)` would hold, and builds
/// no other message. `visit` returns `void`, or `bool` where false stops; its argument is reused.
///
/// The elements of one list are visited in order; the order between fields is unspecified. Fields
/// off the route may be checked for framing only, and visits may come before an error.
/// `max_memory` applies to one target at a time, with the keys of any maps around it. `max_bytes`
/// is unlimited by default. A missing required field, anywhere, is an error before any visit.
///
/// A singular `Target` can arrive in pieces, so it is visited once the list element or root around
/// it has ended. A route is a chain of fields from `Root` to a `Target`. The walk is one pass in
/// constant memory, unless a route goes through a map, a oneof or a recursive type, there are more
/// than 16 routes, or `Root` has a required field at any depth. It then checks the whole input
/// first.
template <class Target, class Root, ByteRange Range = Bytes, class Visit>
Result<void> for_each(Range&& bytes, Visit&& visit, const Limits& limits = {}) {
  static_assert(std::is_same_v<Root, Target> || detail::can_contain<Root, Target>,
                "tfmem: for_each's Root has no Target anywhere inside it");
  detail::require_no_arena<Target>();
  detail::require_lasting_input<Target, Range>();
  return detail::find_all<Target, Root>(bytes, visit, limits.with_default_max_bytes(unlimited));
}

}  // namespace tfmem::inline TFMEM_RELEASE
