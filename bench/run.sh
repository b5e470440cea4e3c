#!/usr/bin/env bash
# Builds the benchmarks against libprotobuf 35.1, upb and protozero, runs them, and prints the tables
# of docs/performance.md.
#
#   bench/run.sh [PART...] [--benchmark_OPTION...]
#
# The parts are those below; all run by default. Options go to Google Benchmark.
#
#   CXX                the compiler; by default conda-forge's GCC 16
#   OPTIMIZE           -O3 by default
#   BUILD_FOLDER       build/bench by default; it gets each PART.N.json, and chart.svg after a whole run
#   BUILD_ONLY         if set, nothing is run
#   TFMEM_BENCH_FILES  more inputs, separated by colons: *.xplane.pb for a profile, *.binpb for a
#                      RunMetadata with a trace, *.graph.pb for a GraphDef
set -euo pipefail
cd "$(dirname "$0")/.."
# shellcheck source=tools/toolchains.sh
source tools/toolchains.sh

all_parts=(messages calls profiles graphs formats views arenas builders large scaling
  readers footprint)
parts=()
options=()
for argument; do
  if [[ $argument == -* ]]; then options+=("$argument"); else parts+=("$argument"); fi
done
parts=("${parts[@]:-${all_parts[@]}}")

debian_packages ninja-build libprotozero-dev python3
toolchain=$(recent_toolchain "$PWD/build")
compiler=${CXX:-$toolchain/bin/g++}
flags="${OPTIMIZE:--O3} -DNDEBUG"
build=${BUILD_FOLDER:-build/bench}

targets=()
for part in "${parts[@]}"; do
  if [[ " ${all_parts[*]} " != *" $part "* ]]; then
    echo "No part '$part'. There are: ${all_parts[*]}" >&2
    exit 2
  fi
  case $part in
    large) targets+=(tfmem_bench_large memory_report) ;;
    footprint) targets+=(tfmem_protoc) ;;
    *) targets+=("tfmem_bench_$part") ;;
  esac
done
cmake -S . -B "$build" -G Ninja -DTFMEM_BUILD_BENCHMARKS=ON -DTFMEM_BUILD_EXAMPLES=ON \
  -DCMAKE_BUILD_TYPE=Release -DCMAKE_CXX_COMPILER="$compiler" -DCMAKE_PREFIX_PATH="$toolchain" \
  -DCMAKE_CXX_FLAGS_RELEASE="$flags" -DCMAKE_C_FLAGS_RELEASE="$flags" --log-level=WARNING >&2
cmake --build "$build" --target "${targets[@]}" >&2
[[ -z ${BUILD_ONLY:-} ]] || exit 0

results=()
# Many short runs in random order, of which the report takes the best: noise only ever adds time.
# There are three processes, since where one happens to lie in memory can slow a row by a third.
compare() {
  local output outputs=("$build/$1".{1,2,3}.json)
  for output in "${outputs[@]}"; do
    "$build/bench/tfmem_bench_$1" --benchmark_min_time=0.004s --benchmark_repetitions=10 \
      --benchmark_enable_random_interleaving=true --benchmark_out="$output" "${options[@]}" >/dev/null
  done
  python3 -B bench/report.py "${outputs[@]}"
  results+=("${outputs[@]}")
}

for part in "${parts[@]}"; do
  case $part in
    builders | scaling | readers) "$build/bench/tfmem_bench_$part" ;;
    large)
      python3 -B bench/large.py "$build/bench/tfmem_bench_large" "$build/examples/memory_report" \
        tests/data/profiles/profile_keras_bfc.xplane.pb
      ;;
    footprint) python3 -B bench/footprint.py "$compiler" "-I$build/proto" "-I$toolchain/include" ;;
    *) compare "$part" ;;
  esac
  echo
done
(($# > 0)) || python3 -B bench/chart.py "${results[@]}" >"$build/chart.svg"
