// Never part of a unity file, so that the macros of <windows.h> reach no test.

#include "support/system.hpp"

#include <cstdlib>

#ifdef _WIN32

#include <windows.h>

#include <atomic>
#include <cstdint>

namespace support {
namespace {

constexpr int out_of_time_status = 99;
constexpr std::uint64_t ticks_per_second = 10'000'000;
std::atomic<std::uint64_t> deadline = UINT64_MAX;

std::uint64_t ticks_used() {
  FILETIME created, exited, in_kernel, in_program;
  GetProcessTimes(GetCurrentProcess(), &created, &exited, &in_kernel, &in_program);
  const auto ticks = [](FILETIME time) {
    return std::uint64_t{time.dwHighDateTime} << 32 | time.dwLowDateTime;
  };
  return ticks(in_kernel) + ticks(in_program);
}

// Windows has no timer that counts processor time.
DWORD WINAPI watch_deadline(void*) {
  while (ticks_used() < deadline) Sleep(100);
  std::_Exit(out_of_time_status);
}

}  // namespace

std::size_t page_size() {
  SYSTEM_INFO system;
  GetSystemInfo(&system);
  return system.dwPageSize;
}

char* reserve_pages(std::size_t size) {
  void* const start = VirtualAlloc(nullptr, size, MEM_RESERVE, PAGE_NOACCESS);
  if (start == nullptr) std::abort();
  return static_cast<char*>(start);
}

void open_pages(char* start, std::size_t size) {
  if (VirtualAlloc(start, size, MEM_COMMIT, PAGE_READWRITE) == nullptr) std::abort();
}

void release_pages(char* start, std::size_t) { VirtualFree(start, 0, MEM_RELEASE); }

void limit_processor_time(int seconds) {
  static const HANDLE watcher = CreateThread(nullptr, 0, watch_deadline, nullptr, 0, nullptr);
  if (watcher == nullptr) std::abort();
  deadline = seconds == 0 ? UINT64_MAX
                          : ticks_used() + static_cast<std::uint64_t>(seconds) * ticks_per_second;
}

bool ran_out_of_time(int status) { return status == out_of_time_status; }

}  // namespace support

#else

#include <sys/mman.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>

namespace support {

std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

char* reserve_pages(std::size_t size) {
  void* const start =
      mmap(nullptr, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  if (start == MAP_FAILED) std::abort();
  return static_cast<char*>(start);
}

void open_pages(char* start, std::size_t size) {
  if (mprotect(start, size, PROT_READ | PROT_WRITE) != 0) std::abort();
}

void release_pages(char* start, std::size_t size) { munmap(start, size); }

void limit_processor_time(int seconds) {
  itimerval timer{};
  timer.it_value.tv_sec = seconds;
#ifdef TFMEM_EMULATED
  // An emulator runs the same work about ten times as slowly.
  timer.it_value.tv_sec *= 10;
#endif
  setitimer(ITIMER_PROF, &timer, nullptr);
}

bool ran_out_of_time(int status) { return WIFSIGNALED(status) && WTERMSIG(status) == SIGPROF; }

}  // namespace support

#endif
