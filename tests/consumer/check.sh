#!/usr/bin/env bash
# Builds and runs the project in this folder, outside the checkout, with one way of getting tfmem.
# The way `tools` is find_package on an installation that has the tools.
#
#   check.sh find_package|add_subdirectory|FetchContent|tools VERSION
set -euo pipefail

way=$1 version=$2
checkout=$(cd "$(dirname "$0")/../.." && pwd)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
unset CMAKE_BUILD_TYPE

mkdir "$work/tfmem"
cp -R "$checkout"/{CMakeLists.txt,bench,cmake,examples,include,proto,tests,tools} "$work/tfmem"
cp -R "$checkout/tests/consumer" "$work"
cd "$work"

fail() {
  echo "$1" >&2
  exit 1
}

# Configures, and fails if tfmem's own CMake files look for any package.
configure() {
  cmake --trace-redirect=trace --trace "$@"
  ! grep -E '/tfmem(-src)?/.*\([0-9]+\): +find_(package|library|path|program)\(' trace
}

# The package must work from wherever it is put, with the sources gone.
install_and_move() {
  cmake --install tfmem-build --prefix staged >/dev/null
  mv staged installed
  rm -rf tfmem tfmem-build
}

check_pkg_config() {
  local folder
  export PKG_CONFIG_PATH=$work/installed/share/pkgconfig
  pkg-config --exact-version="$version" tfmem
  read -r folder < <(pkg-config --cflags tfmem)
  [[ -f ${folder#-I}/tfmem/tfmem.hpp ]] || fail "pkg-config gives $folder"
}

case $way in
  find_package)
    configure -S tfmem -B tfmem-build
    install_and_move
    check_pkg_config
    ;;
  tools)
    configure -S tfmem -B tfmem-build -DTFMEM_BUILD_TOOLS=ON -DTFMEM_BUILD_EXAMPLES=OFF \
      -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    (($(grep -c -e ' -O2 ' tfmem-build/compile_commands.json) == 2)) || fail "not optimized"
    # Any build type is left alone, and this one compiles fastest.
    cmake tfmem-build -DCMAKE_BUILD_TYPE=None
    cmake --build tfmem-build
    install_and_move
    rm -r installed/share/tfmem
    installed/bin/memory_report "$checkout/tests/data/captures/run_metadata_small.binpb" >/dev/null
    way=find_package
    ;;
  FetchContent)
    git -C tfmem init --quiet --initial-branch=main
    git -C tfmem add .
    git -C tfmem -c user.name=test -c user.email=test@example.com -c commit.gpgsign=false \
      commit --quiet --message=snapshot
    ;;
esac

configure -S consumer -B build -Wno-unused-cli -DWAY="$way" -DVERSION="$version" \
  -DSOURCE="$work/tfmem" -DCMAKE_PREFIX_PATH="$work/installed"
cmake --build build
build/consumer

cmake build -DGENERATE=ON
cmake --build build
build/generated

# A change to a file that is only imported must reach the program.
sed -i.old 's/count = 1/count = 2/' consumer/protos/shop/item.proto
cmake --build build
if build/generated; then fail "the headers were not generated again"; fi

cmake --install build --prefix unwanted
[[ ! -e unwanted ]] || fail "tfmem added to the consumer's installation"

# A static library that links tfmem can be exported, and that still installs nothing of tfmem's.
cmake build -DGENERATE=OFF -DEXPORT_LIBRARY=ON
cmake --build build
cmake --install build --prefix exported
[[ -z $(find exported -iname '*tfmem*') ]] || fail "tfmem was installed with the library"

# Its users find tfmem in an installation of its own, or in the library's if that asks for it.
cmake build -DTFMEM_INSTALL=ON -Wno-unused-cli
cmake --install build --prefix with-tfmem >/dev/null
prefix=$work/with-tfmem
# With find_package, tfmem is no subproject, so the library has nothing of it to install.
[[ $way != find_package ]] || prefix=$work/installed
cmake -S consumer/downstream -B downstream -DEXPORTED="$work/exported/lib/consumer.cmake" \
  -DCMAKE_PREFIX_PATH="$prefix"
cmake --build downstream
downstream/downstream
