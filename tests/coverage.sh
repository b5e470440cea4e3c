#!/usr/bin/env bash
# Prints the line coverage of include/ by the GoogleTest programs. The lines that no test reached
# go to uncovered.txt in the build folder.
#
# Clang counts every function of a header, including templates that no test instantiates. Field
# lists count as unreached, since only the compiler runs them. TFMEM_ONLY=wire takes one folder.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/toolchains.sh

test_packages
debian_packages clang-22 libclang-rt-22-dev llvm-22
build=${TFMEM_BUILD_ROOT:-$PWD/build}/coverage
preset=tests
[[ -z ${TFMEM_ONLY:-} ]] || preset=folders

cmake --preset "$preset" -B "$build" -DCMAKE_CXX_COMPILER=clang++-22 \
  -DCMAKE_CXX_FLAGS="-fprofile-instr-generate -fcoverage-mapping" >/dev/null
cmake --build "$build" ${TFMEM_ONLY:+--target "${TFMEM_ONLY}_test"}
rm -rf "$build/profiles"
LLVM_PROFILE_FILE=$build/profiles/%m.profraw ctest --test-dir "$build" --output-on-failure \
  --parallel "$(getconf _NPROCESSORS_ONLN)" -L gtest ${TFMEM_ONLY:+-R "^$TFMEM_ONLY"}

llvm-profdata-22 merge -sparse "$build"/profiles/*.profraw -o "$build/merged.profdata"
inputs=(-instr-profile="$build/merged.profdata")
while read -r program; do
  inputs+=(-object "$program")
done < <(find "$build" -type f -name '*_test' -executable)

# In the lcov format, SF names a file and DA gives a line's number and count.
llvm-cov-22 export -format=lcov -skip-functions -skip-branches "${inputs[@]}" -sources include |
  awk -F '[:,]' -v root="$PWD/" -v list="$build/uncovered.txt" '
    BEGIN { printf "" > list }
    $1 == "SF" { file = substr($2, length(root) + 1) }
    $1 == "DA" { ++lines; if ($3 > 0) ++reached; else print file ":" $2 > list }
    END { printf "include/: %d of %d lines, %.1f%%. The rest: %s\n", reached, lines, 100 * reached / lines, list }'
