#pragma once

#include <sys/time.h>

namespace support {

/// Ends the program with `SIGPROF` if it uses this much processor time before the end of the scope.
/// A busy machine does not bring that closer. One at a time.
class TimeLimit {
 public:
  explicit TimeLimit(int seconds) { set(seconds); }
  TimeLimit(const TimeLimit&) = delete;
  TimeLimit& operator=(const TimeLimit&) = delete;
  ~TimeLimit() { set(0); }

 private:
  static void set(int seconds) {
    itimerval timer{};
    timer.it_value.tv_sec = seconds;
    setitimer(ITIMER_PROF, &timer, nullptr);
  }
};

}  // namespace support
