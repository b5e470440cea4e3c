#pragma once

// JAX names no operation in its allocations. But each lies inside the call of a compiled function,
// which the same thread records as an event such as `PjitFunction(train_step)`.

#include <algorithm>
#include <cstdint>
#include <string_view>
#include <tuple>
#include <vector>

#include "tfmem/detail/memory/profile/time.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// `train_step` for that event; empty for any other.
inline std::string_view called_function(std::string_view event_name) {
  constexpr std::string_view opening = "PjitFunction(";
  if (!event_name.starts_with(opening) || !event_name.ends_with(')')) return {};
  return event_name.substr(opening.size(), event_name.size() - opening.size() - 1);
}

struct FunctionCall {
  std::string_view function{};
  ProfileTime start{};
  ProfileTime end{};
};

/// Tells which function one thread was in at any time.
class ThreadCalls {
 public:
  explicit ThreadCalls(std::vector<FunctionCall> calls) {
    // Of two calls that start together, the longer is the outer one.
    std::ranges::sort(calls, [](const FunctionCall& left, const FunctionCall& right) {
      return std::tie(left.start, right.end) < std::tie(right.start, left.end);
    });
    std::vector<FunctionCall> open;
    const auto return_before = [&](ProfileTime time) {
      while (!open.empty() && open.back().end < time) {
        const FunctionCall& call = open.back();
        if (stretches_.empty() || stretches_.back().end < call.end) stretches_.push_back(call);
        open.pop_back();
      }
    };
    for (const FunctionCall& call : calls) {
      return_before(call.start);
      // Up to here, the thread was in the caller.
      if (!open.empty())
        stretches_.push_back(
            {open.back().function, open.back().start, {call.start.micros, call.start.picos - 1}});
      open.push_back(call);
    }
    return_before({INT64_MAX, 0});
  }

  /// The innermost one; empty outside all calls.
  [[nodiscard]] std::string_view function_at(ProfileTime time) const {
    const auto found = std::ranges::lower_bound(stretches_, time, {}, &FunctionCall::end);
    return found != stretches_.end() && found->start <= time ? found->function : "";
  }

 private:
  /// In order of their ends. Each is a call, with its `end` moved up to where another call
  /// interrupts it. A time belongs to the first that has not ended by then, if that call had
  /// started.
  std::vector<FunctionCall> stretches_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
