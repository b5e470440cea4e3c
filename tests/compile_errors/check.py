#!/usr/bin/env python3
"""Checks that each mistake in this folder is refused, and that the first error says why.

    check.py COMPILER [FLAG...]

A mistake is a block that opens with `#if NAME  // words of the error`, or with `#elif`. Its `#else`
is the control: with no NAME defined, every source must compile. Each message of a static_assert in
include/ must belong to some mistake.
"""

import os
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
INCLUDE = HERE.parent.parent / "include"


class Mistake(NamedTuple):
    source: Path
    name: str
    words: str


def mistakes_in(source: Path) -> Iterator[Mistake]:
    for name, words in re.findall(r"(?m)^#(?:el)?if (\w+) +// (.+)$", source.read_text()):
        yield Mistake(source, name, words)


def library_messages() -> Iterator[str]:
    for header in sorted(INCLUDE.rglob("*.hpp")):
        joined = re.sub(r'"\s+"', "", header.read_text())
        yield from re.findall(r'static_assert\([^;]*?"(tfmem: [^"]*)"', joined)


def errors_from(command: list[str]) -> list[str]:
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    errors = [line for line in run.stderr.splitlines() if " error: " in line]
    return errors or ([run.stderr] if run.returncode else [])


def problems(compiler: list[str]) -> Iterator[str]:
    sources = sorted(HERE.glob("*.cpp"))
    for source in sources:
        for error in errors_from([*compiler, str(source)]):
            yield f"a control does not compile: {error}"

    mistakes = [mistake for source in sources for mistake in mistakes_in(source)]
    for source, name, words in mistakes:
        errors = errors_from([*compiler, "-Wfatal-errors", f"-D{name}", str(source)])
        if not errors or words not in errors[0]:
            yield f"{name}: expected '{words}', but got {errors[0] if errors else 'no error'}"
    print(f"Compiled {len(mistakes)} mistakes and their controls")

    for message in library_messages():
        if not any(mistake.words in message for mistake in mistakes):
            yield f"no mistake leads to '{message}'"


def older_standard_problems(compiler: list[str]) -> Iterator[str]:
    for header in sorted(INCLUDE.glob("tfmem/*.hpp")):
        include_it = ["-std=c++17", "-fsyntax-only", "-xc++", os.devnull, "-include", str(header)]
        errors = errors_from([*compiler, *include_it])
        if len(errors) != 1 or "tfmem needs C++20" not in errors[0]:
            yield f"{header.name} as C++17 gives {len(errors)} errors, and not the one line"


def main() -> int:
    compiler = [*sys.argv[1:], f"-I{INCLUDE}"]
    with tempfile.TemporaryDirectory() as folder:
        # Reading the headers is most of the work, so it is done once. The analysis is left out:
        # the compiler would instantiate what its functions use again for every mistake.
        header = Path(folder, "precompiled.hpp")
        parts = ["any", "binary", "json", "messages", "reflection", "text", "view"]
        header.write_text("".join(f"#include <tfmem/{part}.hpp>\n" for part in parts))
        subprocess.run([*compiler, "-xc++-header", header, "-o", f"{header}.gch"], check=True)
        found = list(problems([*compiler, "-fsyntax-only", "-include", str(header)]))
    found += older_standard_problems(compiler)
    print(*found, sep="\n")
    return 1 if found else 0


if __name__ == "__main__":
    sys.exit(main())
