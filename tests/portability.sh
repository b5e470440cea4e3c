#!/usr/bin/env bash
# Runs the tests with other compilers, standard libraries and processors.
#
#   tests/portability.sh [TARGET...]
#
# docs/testing.md lists the targets; the default is all of them. With TFMEM_ONLY=wire, say, it builds
# and runs the tests of that one folder.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/toolchains.sh

all_targets=(gcc recent clang14 clang aarch64 i686 s390x mingw)
root=${TFMEM_BUILD_ROOT:-$PWD/build}/portability
export CMAKE_GENERATOR=Ninja
CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL=$CMAKE_BUILD_PARALLEL_LEVEL

# build_and_test CMAKE_OPTION...
build_and_test() {
  cmake -S . -B "$build" -DTFMEM_BUILD_TESTS=ON -DTFMEM_WARNINGS_AS_ERRORS=ON \
    -DTFMEM_TEST_WITH_LIBPROTOBUF=OFF -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_UNITY_BUILD=ON \
    --no-warn-unused-cli "$@" >/dev/null
  cmake --build "$build" ${TFMEM_ONLY:+--target "${TFMEM_ONLY}_test"}
  ctest --test-dir "$build" --output-on-failure --no-tests=error ${TFMEM_ONLY:+-R "^$TFMEM_ONLY"}
}

# The same where the system's GoogleTest does not fit, so that it is first built from source.
with_own_googletest() {
  debian_packages googletest
  cmake -S /usr/src/googletest -B "$build/googletest" -DCMAKE_INSTALL_PREFIX="$build/prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib --no-warn-unused-cli "$@" >/dev/null
  cmake --build "$build/googletest" --target install >/dev/null
  build_and_test -DGTest_DIR="$build/prefix/lib/cmake/GTest" "$@"
}

# emulated GNU_PROCESSOR QEMU_PROCESSOR [FLAG...]
emulated() {
  debian_packages "g++-$1-linux-gnu" qemu-user
  with_own_googletest -DCMAKE_SYSTEM_NAME=Linux -DCMAKE_SYSTEM_PROCESSOR="$1" -DCMAKE_CXX_STANDARD=20 \
    -DCMAKE_C_COMPILER="$1-linux-gnu-gcc" -DCMAKE_CXX_COMPILER="$1-linux-gnu-g++" \
    -DCMAKE_CXX_FLAGS="${*:3}" -DCMAKE_EXE_LINKER_FLAGS=-static -DCMAKE_CROSSCOMPILING_EMULATOR="qemu-$2"
}

# Optimized with no -m flag, and then run again on a processor that has neither AVX2 nor BMI2.
target_gcc() {
  debian_packages qemu-user
  build_and_test -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_FLAGS=-O2 -DTFMEM_TEST_LAUNCHER=
  build_and_test "-DTFMEM_TEST_LAUNCHER=qemu-x86_64;-cpu;Nehalem"
}

target_recent() {
  local prefix
  prefix=$(recent_toolchain "$root")
  build_and_test -DCMAKE_CXX_COMPILER="$prefix/bin/g++" \
    -DCMAKE_PREFIX_PATH="$prefix" -DTFMEM_TEST_WITH_LIBPROTOBUF=ON
}

target_clang14() {
  debian_packages clang-14 libc++-14-dev libc++abi-14-dev
  with_own_googletest -DCMAKE_CXX_COMPILER=clang++-14 -DCMAKE_CXX_STANDARD=20 \
    -DCMAKE_CXX_FLAGS=-stdlib=libc++
}

target_clang() {
  debian_packages clang-22
  build_and_test -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS=-O2
}

target_aarch64() { emulated aarch64 aarch64; }
target_i686() { emulated i686 i386; }
target_s390x() { emulated s390x s390x; }

# Compiled and linked, but not run.
target_mingw() {
  debian_packages g++-mingw-w64-x86-64-posix
  mkdir -p "$build"
  local source
  for source in tests/windows/every_format.cpp examples/*.cpp; do
    x86_64-w64-mingw32-g++-posix -std=c++20 -O2 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror \
      -Iinclude "$source" -o "$build/$(basename "$source" .cpp).exe"
  done
}

targets=("${@:-${all_targets[@]}}")
for target in "${targets[@]}"; do
  if ! declare -F "target_$target" >/dev/null; then
    echo "No target '$target'. There are: ${all_targets[*]}" >&2
    exit 2
  fi
done
test_packages
for target in "${targets[@]}"; do
  echo "== $target"
  build=$root/$target
  "target_$target"
done
echo "Passed: ${targets[*]}"
