#!/usr/bin/env bash
# Builds the benchmarks against libprotobuf 35.1, upb and protozero, runs them, and prints the tables
# of docs/performance.md. Arguments go to Google Benchmark, and then only its tables are printed.
#
#   CXX           the compiler; by default conda-forge's GCC 15
#   OPTIMIZE      -O3 by default
#   BUILD_FOLDER  build/bench by default; it gets results.json and chart.svg
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/toolchains.sh
source tools/toolchains.sh

debian_packages cmake ninja-build libprotozero-dev python3
toolchain=$(recent_toolchain "$PWD/build")
compiler=${CXX:-$toolchain/bin/g++}
flags="${OPTIMIZE:--O3} -DNDEBUG"
build=${BUILD_FOLDER:-build/bench}

cmake -S . -B "$build" -G Ninja -DTFMEM_BUILD_BENCHMARKS=ON -DTFMEM_BUILD_EXAMPLES=OFF \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$toolchain" \
  -DCMAKE_CXX_FLAGS_RELEASE="$flags" -DCMAKE_C_FLAGS_RELEASE="$flags" >&2
if (($# > 0)); then
  cmake --build "$build" --target tfmem_bench >&2
else
  cmake --build "$build" >&2
fi

# Many short runs in random order, of which the report takes the best: noise only ever adds time.
"$build/bench/tfmem_bench" --benchmark_min_time=0.004s --benchmark_repetitions=25 \
  --benchmark_enable_random_interleaving=true --benchmark_out="$build/results.json" "$@" >/dev/null
python3 -B bench/report.py "$build/results.json"
(($# == 0)) || exit 0

python3 -B bench/chart.py "$build/results.json" >"$build/chart.svg"
"$build/bench/tfmem_bench_scaling"
echo
python3 -B bench/footprint.py "$compiler" "-I$build/proto" "-I$toolchain/include"
echo
"$build/bench/tfmem_bench_readers"
