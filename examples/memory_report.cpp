// Tells where the memory of a TensorFlow or JAX program went, or why it ran out.
//
//   c++ -std=c++20 -O2 -Iinclude examples/memory_report.cpp -o memory_report
//   ./memory_report tests/data/profiles/profile_keras_default.xplane.pb

// One compact build of the decoder, in place of one for each kind of processor.
#ifndef TFMEM_SMALL_CODE
#define TFMEM_SMALL_CODE
#endif

#include <cstdio>
#include <cstdlib>
#include <iostream>
#include <new>
#include <string_view>
#include <vector>

#include "report/run.hpp"

#ifdef _WIN32
#include <fcntl.h>
#include <io.h>
#else
#include <unistd.h>
#endif

int main(int argc, char** argv) {
#ifdef _WIN32
  _setmode(_fileno(stdin), _O_BINARY);
  const bool on_terminal = _isatty(_fileno(stderr)) != 0;
#else
  const bool on_terminal = isatty(STDERR_FILENO) != 0;
#endif
  std::set_new_handler([] {
    std::fputs("memory_report: out of memory\n", stderr);
    std::_Exit(1);
  });
  std::ios::sync_with_stdio(false);
  const std::vector<std::string_view> words(argv + (argc > 0 ? 1 : 0), argv + argc);
  return report::run(words,
                     {.in = std::cin, .out = std::cout, .err = std::cerr, .progress = on_terminal});
}
