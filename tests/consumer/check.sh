#!/usr/bin/env bash
# Builds and runs the project in this folder, outside the checkout, with one way of getting tfmem.
#
#   check.sh find_package|add_subdirectory|FetchContent VERSION
set -euo pipefail

way=$1 version=$2
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CMAKE_BUILD_TYPE

mkdir "$work/tfmem"
cp -R "$checkout"/{CMakeLists.txt,bench,cmake,examples,include,proto,tests} "$work/tfmem"
cp -R "$checkout/tests/consumer" "$work"
cd "$work"

# Configures, and fails if tfmem's own CMake files look for any package.
configure() {
  cmake --trace-redirect=trace --trace "$@"
  ! grep -E '/tfmem(-src)?/.*\([0-9]+\): +find_(package|library|path|program)\(' trace
}

case $way in
  find_package)
    configure -S tfmem -B tfmem-build
    cmake --install tfmem-build --prefix staged >/dev/null
    # The package must work from wherever it is put, with the sources gone.
    mv staged installed
    rm -rf tfmem tfmem-build
    ;;
  FetchContent)
    git -C tfmem init --quiet --initial-branch=main
    git -C tfmem add .
    git -C tfmem -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false \
      commit --quiet --message=snapshot
    ;;
esac

configure -S consumer -B build --no-warn-unused-cli -DWAY="$way" -DVERSION="$version" \
  -DSOURCE="$work/tfmem" -DCMAKE_PREFIX_PATH="$work/installed"
cmake --build build
build/consumer

cmake --install build --prefix unwanted
if [[ -e unwanted ]]; then
  echo "tfmem added to the consumer's installation" >&2
  exit 1
fi
