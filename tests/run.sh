#!/usr/bin/env bash
# Builds and runs the tests, after installing any Debian package that they need.
#
#   tests/run.sh [PRESET [CMAKE_OPTION...]]
#
# PRESET is tests (the default), optimized, sanitize or threads; see CMakePresets.json.
set -euo pipefail
cd "$(dirname "$0")/.."
source tools/toolchains.sh

test_packages
preset=${1:-tests}
jobs=$(getconf _NPROCESSORS_ONLN)

cmake --preset "$preset" "${@:2}"
cmake --build --preset "$preset" --parallel "$jobs"
ctest --preset "$preset" --parallel "$jobs"
