#!/usr/bin/env bash
# Builds and runs the fuzzers, and prints how many inputs each one tried.
#
#   tests/fuzz/run.sh [SECONDS] [TARGET...]
#
# The targets are the folders of tests/data/corpus; all run by default, for five minutes each and two
# at a time. It needs clang-22 (or $CXX) with libFuzzer, CMake, Ninja, protoc and libprotobuf.
# Logs, findings and the grown corpus go to build/fuzz, or to $TFMEM_FUZZ_BUILD.
# The programs are unoptimized, to build quickly. For a long run, OPTIMIZE=-O1 tries more inputs.
set -euo pipefail

root=$(cd "$(dirname "$0")/../.." && pwd)
build=${TFMEM_FUZZ_BUILD:-$root/build/fuzz}
seeds=$root/tests/data/corpus

seconds=300
targets=
for argument in "$@"; do
  case $argument in
    '' | *[!0-9]*) targets="$targets $argument" ;;
    *) seconds=$argument ;;
  esac
done
targets=${targets:-$(ls "$seeds")}

# Without __OPTIMIZE__ the codec does not force inlining, which takes very long with the sanitizers.
cmake -S "$root" -B "$build" -G Ninja --log-level=WARNING -DTFMEM_BUILD_FUZZERS=ON \
  -DTFMEM_BUILD_EXAMPLES=OFF -DCMAKE_CXX_COMPILER="${CXX:-clang++-22}" \
  -DCMAKE_CXX_FLAGS="${OPTIMIZE:--O0} -U__OPTIMIZE__ -fno-inline -g1 -D_GLIBCXX_ASSERTIONS -DTFMEM_ASSERTIONS" >/dev/null
for target in $targets; do
  echo "${target}_fuzzer"
done | xargs cmake --build "$build" --target >&2

fuzz() {
  local target=$1 log=$build/$1.log verdict="nothing found in $seconds s" status=0
  mkdir -p "$build/corpus/$target"
  "$build/tests/fuzz/${target}_fuzzer" -max_total_time="$seconds" -max_len=4096 -timeout=20 \
    -print_funcs=0 -print_final_stats=1 -artifact_prefix="$build/$target-" \
    "$build/corpus/$target" "$seeds/$target" >"$log" 2>&1 || { verdict="FAILED, see $log" status=1; }
  echo "$target: $(sed -n 's/^stat::number_of_executed_units: *//p' "$log") executions, $verdict"
  return $status
}

export -f fuzz
export build seeds seconds
# shellcheck disable=SC2016
xargs -n 1 -P 2 bash -c 'fuzz "$1"' bash <<<"$targets"
