#!/usr/bin/env bash
# For GCC's option -wrapper: runs LLVM's assembler and linker in place of MinGW's. The tests have more
# than the 10 MB of section names that Debian's binutils can put in a Windows object file.
set -euo pipefail

case $1 in
  *-as)
    # The last argument is the source. LLVM takes no .ident, and only one .linkonce for a section.
    awk '$1 == ".section" { name = $2 } $1 != ".ident" && ($1 != ".linkonce" || !seen[name]++)' "${!#}" |
      clang-22 --target=x86_64-w64-mingw32 -Qunused-arguments -c "${@:2:$#-2}" -xassembler -
    ;;
  */collect2) exec ld.lld-22 "${@:2}" ;;
  *) exec "$@" ;;
esac
