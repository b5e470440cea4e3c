#include <google/protobuf/stubs/common.h>

#include <string>

#include "harness.hpp"

int main(int argc, char** argv) {
  benchmark::Initialize(&argc, argv);
  if (benchmark::ReportUnrecognizedArguments(argc, argv)) return 1;
  benchmark::AddCustomContext("compiler", TFMEM_COMPILER);
  benchmark::AddCustomContext("libprotobuf", std::to_string(GOOGLE_PROTOBUF_VERSION));
  bench::add_benchmarks();
  benchmark::RunSpecifiedBenchmarks();
  benchmark::Shutdown();
}
