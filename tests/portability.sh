#!/usr/bin/env bash
# Runs the tests with other compilers, standard libraries and processors.
#
#   tests/portability.sh [TARGET...]
#
# docs/testing.md lists the targets; the default is all of them. With TFMEM_ONLY=wire, say, it builds
# and runs the tests of that one folder. TFMEM_BUILD_ROOT takes the place of build/.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/toolchains.sh

all_targets=(gcc recent clang libcxx aarch64 i686 s390x mingw)
root=${TFMEM_BUILD_ROOT:-$PWD/build}/portability
export CMAKE_GENERATOR=Ninja
CMAKE_BUILD_PARALLEL_LEVEL=${CMAKE_BUILD_PARALLEL_LEVEL:-$(getconf _NPROCESSORS_ONLN)}
export CMAKE_BUILD_PARALLEL_LEVEL CTEST_PARALLEL_LEVEL=$CMAKE_BUILD_PARALLEL_LEVEL

# build_and_test CMAKE_OPTION...
# The tests that run the compiler are needed once for each compiler, and tests/run.sh has GCC's.
build_and_test() {
  local merge=ON
  [[ -z ${TFMEM_ONLY:-} ]] || merge=OFF
  cmake -S . -B "$build" -DTFMEM_BUILD_TESTS=ON -DTFMEM_WARNINGS_AS_ERRORS=ON \
    -DTFMEM_TEST_WITH_LIBPROTOBUF=OFF -DCMAKE_CXX_EXTENSIONS=OFF -DCMAKE_UNITY_BUILD=ON \
    -DCMAKE_UNITY_BUILD_BATCH_SIZE=0 -DTFMEM_MERGE_TESTS=$merge -DTFMEM_TEST_WITH_COMPILER=OFF \
    -Wno-unused-cli "$@" >/dev/null
  cmake --build "$build" ${TFMEM_ONLY:+--target "${TFMEM_ONLY}_test"}
  ctest --test-dir "$build" --output-on-failure --no-tests=error ${TFMEM_ONLY:+-R "^$TFMEM_ONLY"}
}

# The same where the system's GoogleTest does not fit, so that it is first built from source.
with_own_googletest() {
  debian_packages googletest
  cmake -S /usr/src/googletest -B "$build/googletest" -DCMAKE_INSTALL_PREFIX="$build/prefix" \
    -DCMAKE_INSTALL_LIBDIR=lib -Wno-deprecated -Wno-unused-cli "$@" >/dev/null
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
  build_and_test -DCMAKE_CXX_COMPILER=g++ -DCMAKE_CXX_STANDARD=20 -DCMAKE_CXX_FLAGS=-O2 \
    -DTFMEM_BUILD_EXAMPLES=OFF -DTFMEM_TEST_LAUNCHER=
  build_and_test "-DTFMEM_TEST_LAUNCHER=qemu-x86_64;-cpu;Nehalem"
}

target_recent() {
  local prefix
  prefix=$(recent_toolchain "$root")
  build_and_test -DCMAKE_CXX_COMPILER="$prefix/bin/g++" -DTFMEM_BUILD_EXAMPLES=OFF \
    -DCMAKE_PREFIX_PATH="$prefix" -DTFMEM_TEST_WITH_LIBPROTOBUF=ON
}

target_clang() {
  debian_packages clang-22
  build_and_test -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_FLAGS=-O2
}

# Linked statically, since Debian 12's shared libc++ is older than these headers.
target_libcxx() {
  debian_packages clang-22 libc++-22-dev libc++abi-22-dev
  with_own_googletest -DCMAKE_CXX_COMPILER=clang++-22 -DCMAKE_CXX_STANDARD=20 \
    -DCMAKE_CXX_FLAGS="-stdlib=libc++ -static-libstdc++ -Qunused-arguments" \
    -DTFMEM_TEST_WITH_COMPILER=ON
}

target_aarch64() { emulated aarch64 aarch64; }
target_i686() { emulated i686 i386; }
target_s390x() { emulated s390x s390x; }

target_mingw() {
  debian_packages g++-mingw-w64-x86-64-posix gcc-mingw-w64-x86-64-posix wine wine64 clang-22 lld-22
  local compiler=x86_64-w64-mingw32-g++-posix source
  # No debugger's window for a test that crashes, and no offer to download Mono or Gecko.
  local -x WINEPREFIX=$build/wine WINEDEBUG=-all WINEDLLOVERRIDES='winedbg.exe,mscoree,mshtml='
  # Where the runtime's DLLs are. LLVM's linker drops unwind tables from the static libstdc++.
  local -x WINEPATH='/usr/lib/gcc/x86_64-w64-mingw32/12-posix;/usr/x86_64-w64-mingw32/lib'
  mkdir -p "$WINEPREFIX"
  # One server for the whole run, so that no test starts just as Wine is shutting down.
  wine_prefix=$WINEPREFIX
  trap 'WINEPREFIX=$wine_prefix wineserver --kill' EXIT
  wineserver --persistent
  wineboot --init

  if [[ -z ${TFMEM_ONLY:-} ]]; then
    for source in tests/windows/every_format.cpp examples/*.cpp; do
      "$compiler" -std=c++20 -O2 -Wall -Wextra -Wpedantic -Wconversion -Wshadow -Werror \
        -Iinclude "$source" -o "$build/$(basename "$source" .cpp).exe"
    done
    wine "$build/every_format.exe"
    wine "$build/memory_report.exe" - <tests/data/captures/run_metadata_resnet.binpb >/dev/null
  fi

  with_own_googletest -DCMAKE_SYSTEM_NAME=Windows -DCMAKE_CXX_STANDARD=20 \
    -DCMAKE_C_COMPILER=x86_64-w64-mingw32-gcc-posix -DCMAKE_CXX_COMPILER="$compiler" \
    -DCMAKE_CXX_FLAGS="-wrapper $PWD/tests/windows/with_llvm.sh" \
    -DCMAKE_CROSSCOMPILING_EMULATOR=wine -DTFMEM_BUILD_EXAMPLES=OFF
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
