# shellcheck shell=bash
# Installs what the project's scripts need. Source this file; it only defines functions.

# debian_packages NAME...
# Installs those that are missing, and says so. Without apt it names them and carries on, since
# they may be there under other names.
debian_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This needs your system's equivalent of these Debian packages: $*" >&2
    return
  fi
  local name missing=() as_root=()
  for name in "$@"; do
    dpkg-query --show --showformat='${db:Status-Status}\n' "$name" 2>/dev/null |
      grep -qx installed || missing+=("$name")
  done
  ((${#missing[@]} > 0)) || return 0
  echo "Installing Debian packages: ${missing[*]}" >&2
  ((EUID == 0)) || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq >&2
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# What building and running the tests takes, besides GCC 16 and CMake 4.4, which Debian 12 lacks.
test_packages() {
  debian_packages ninja-build make git python3 locales libgtest-dev libgmock-dev \
    libprotobuf-dev protobuf-compiler pkg-config
}

# conda_environment PREFIX SPEC...
# Makes a conda-forge environment in PREFIX, unless an earlier call made it from the same specs.
conda_environment() {
  local prefix=$1 stamp=$1/.tfmem-specs
  shift
  [[ -f $stamp && $(<"$stamp") == "$*" ]] && return
  if ! command -v micromamba >/dev/null; then
    echo "This needs micromamba, to install from conda-forge: $*" >&2
    return 1
  fi
  echo "Installing from conda-forge into $prefix: $*" >&2
  micromamba create --yes --quiet --prefix "$prefix" --channel conda-forge "$@" >&2 &&
    echo "$*" >"$stamp"
}

# recent_toolchain FOLDER
# Prints the prefix of an environment with GCC 16 (bin/g++), protobuf 35.1, GoogleTest and Google
# Benchmark: $TFMEM_RECENT_TOOLCHAIN if that is set, or else one made under FOLDER.
recent_toolchain() {
  local prefix=${TFMEM_RECENT_TOOLCHAIN:-$1/recent-toolchain}
  if [[ -z ${TFMEM_RECENT_TOOLCHAIN:-} ]]; then
    conda_environment "$prefix" gxx=16 libprotobuf=7.35.1 gtest benchmark || return
  fi
  echo "$prefix"
}
