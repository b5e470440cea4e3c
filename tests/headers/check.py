#!/usr/bin/env python3
"""Checks that each header compiles, with no warning, as the only one in a file.

    check.py JOBS COMPILER [FLAG...]

To save time, a few headers that many others include are precompiled. A header is given one of them
only if it includes that one anyway, so no missing include is hidden.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent.parent / "include"
WARNINGS = ["-Wall", "-Wextra", "-Wpedantic", "-Wconversion", "-Wshadow", "-Werror"]
# The largest first.
PRECOMPILED = [
    "tfmem/view.hpp",
    "tfmem/schema.hpp",
    "tfmem/detail/schema/traits.hpp",
    "tfmem/core/result.hpp",
]


@cache
def included_by(header: str) -> frozenset[str]:
    """What the header includes before any code or condition, and what those include in turn."""
    top = re.split(r"(?m)^(?:namespace|#if)", (INCLUDE / header).read_text(encoding="utf-8"))[0]
    direct = re.findall(r'(?m)^#include "(tfmem/.*)"', top)
    return frozenset(direct).union(*map(included_by, direct))


def main() -> int:
    compiler = [*sys.argv[2:], "-std=c++20", f"-I{INCLUDE}", *WARNINGS]
    headers = sorted(path.relative_to(INCLUDE).as_posix() for path in INCLUDE.rglob("*.hpp"))
    with tempfile.TemporaryDirectory() as folder, ThreadPoolExecutor(int(sys.argv[1])) as pool:
        wrappers = {base: Path(folder, f"{i}.hpp") for i, base in enumerate(PRECOMPILED)}

        def precompiles(base: str) -> bool:
            wrapper = wrappers[base]
            wrapper.write_text(f'#include "{base}"\n', encoding="utf-8")
            return subprocess.call([*compiler, "-xc++-header", wrapper, f"-o{wrapper}.gch"]) == 0

        def compiles(header: str) -> bool:
            bases = [wrappers[base] for base in PRECOMPILED if base in included_by(header)]
            includes = [f"-include{path}" for path in (*bases[:1], INCLUDE / header)]
            return subprocess.call([*compiler, "-fsyntax-only", *includes, "-xc++", os.devnull]) == 0

        passed = all(pool.map(precompiles, PRECOMPILED)) and all(list(pool.map(compiles, headers)))
    return 0 if passed else 1


if __name__ == "__main__":
    sys.exit(main())
