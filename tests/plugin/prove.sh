#!/usr/bin/env bash
# Generates every file of a descriptor set, and holds each message against libprotobuf.
#
#   tests/plugin/prove.sh DESCRIPTOR_SET [SEED] [MESSAGE=FILE...]
#
# `protoc --include_imports --descriptor_set_out=FILE` writes such a set. The libprotobuf is the
# system's, or that of $TFMEM_RECENT_TOOLCHAIN if it is set. Each FILE is a saved message to
# compare as well.
set -euo pipefail
if [[ ! -f ${1:-} ]]; then
  echo "Usage: $0 DESCRIPTOR_SET [SEED] [MESSAGE=FILE...]" >&2
  exit 2
fi
descriptors=$(realpath "$1")
checkout=$(cd "$(dirname "$0")/../.." && pwd)
# shellcheck source=tools/toolchains.sh
source "$checkout/tools/toolchains.sh"

test_packages
build=${TFMEM_BUILD_ROOT:-$checkout/build}/proof
options=()
if [[ -n ${TFMEM_RECENT_TOOLCHAIN:-} ]]; then
  build+=-recent
  options=(-DCMAKE_PREFIX_PATH="$TFMEM_RECENT_TOOLCHAIN"
    -DCMAKE_CXX_COMPILER="$TFMEM_RECENT_TOOLCHAIN/bin/g++")
fi

cmake -S "$checkout" --preset tests -B "$build" -DTFMEM_WARNINGS_AS_ERRORS=ON \
  -DTFMEM_PROOF_DESCRIPTORS="$descriptors" "${options[@]}" >/dev/null
cmake --build "$build" --target plugin_proof
"$build/tests/plugin/plugin_proof" "$@"
