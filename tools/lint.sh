#!/usr/bin/env bash
# The checks that need no test run.
#
#   tools/lint.sh [format] [scripts] [headers] [tidy]      all four by default
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/toolchains.sh

root=${TFMEM_BUILD_ROOT:-$PWD/build}/lint
jobs=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}

# for_files PATTERNS XARGS_ARGUMENT...
for_files() {
  local patterns
  read -ra patterns <<<"$1"
  git ls-files -z --cached --others --exclude-standard "${patterns[@]}" | xargs -0 "${@:2}"
}

check_format() {
  debian_packages clang-format-22
  for_files '*.hpp *.cpp' clang-format-22 --dry-run --Werror
}

check_scripts() {
  debian_packages shellcheck
  for_files '*.sh .ci/run' shellcheck --external-sources
  # Debian has no type stubs for protobuf.
  conda_environment "$root/mypy" mypy=2 types-protobuf
  for_files '*.py' -n 1 "$root/mypy/bin/mypy" --strict --cache-dir "$root/mypy-cache"
}

# Each header as the only one in a file.
check_headers() {
  debian_packages clang-22
  tests/headers/check.py "$jobs" g++
  tests/headers/check.py "$jobs" clang++-22 -fpch-instantiate-templates
}

# Unity files keep this quick: most of clang-tidy's time goes to the headers that every source shares.
check_tidy() {
  test_packages
  debian_packages clang-22 clang-tidy-22 clang-tidy-19 libclang-rt-22-dev libbenchmark-dev \
    libprotozero-dev
  local build=$root/tidy
  # As C++20, or it would ask the headers for features that they may not use.
  cmake --preset tests -B "$build" -DCMAKE_CXX_COMPILER=clang++-22 -DTFMEM_BUILD_BENCHMARKS=ON \
    -DTFMEM_BUILD_FUZZERS=ON -DCMAKE_CXX_STANDARD=20 >/dev/null
  cmake --build "$build" --target tfmem_bench_protoc tfmem_bench_graph_tfmem \
    tfmem_bench_in_arena_tfmem plugin_headers_tfmem
  # These targets compile, with other flags, sources that another target has too.
  local repeats='next_release|small_code_release|tfmem_fuzz_\w+|(?!binary_)\w+_fuzzer'
  local products='(examples|bench)/CMakeFiles/|protoc-gen-tfmem[.]dir/'
  local tidy=(run-clang-tidy-22 -quiet -j "$jobs" -p "$build" -config-file .clang-tidy)
  "${tidy[@]}" "$products"
  # Each of GoogleTest's assertions counts as several branches, and none as a check of an optional.
  local not_for_tests=(readability-function-cognitive-complexity bugprone-unchecked-optional-access)
  "${tidy[@]}" -checks="$(printf -- '-%s,' "${not_for_tests[@]}")" \
    "^(?!.*($products|/($repeats)[.]dir/))"
  # Only the tests include some of the headers, so those two checks get all the headers here.
  printf '#include "%s"\n' "$PWD"/include/tfmem/*.hpp >"$build/headers.cpp"
  clang-tidy-22 -quiet --config-file .clang-tidy --checks="-*$(printf ',%s' "${not_for_tests[@]}")" \
    "$build/headers.cpp" -- -std=c++20 -I"$PWD/include"
  # Version 22 takes exponential time to see what `main` may throw, so that one check is left to version 19.
  for_files '*.cpp' grep -l '^int main' | grep -rlFf - --include='unity_*' "$build" |
    xargs -n 1 -P "$jobs" clang-tidy-19 -quiet -p "$build" --config-file .clang-tidy \
      --checks='-*,bugprone-exception-escape'
}

(($# > 0)) || set -- format scripts headers tidy
for check; do
  echo "== $check"
  "check_$check"
done
