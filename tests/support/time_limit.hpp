#pragma once

#include "support/system.hpp"

namespace support {

/// Ends the program if it uses this much processor time before the end of the scope.
/// A busy machine does not bring that closer. One at a time.
/// A test against quadratic work needs an input that would make such work miss it many times over.
class TimeLimit {
 public:
  explicit TimeLimit(int seconds) { limit_processor_time(seconds); }
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit() { limit_processor_time(0); }
};

}  // namespace support
