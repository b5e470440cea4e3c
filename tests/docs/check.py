#!/usr/bin/env python3
"""Compiles the C++ of README.md and docs/, and follows their links to each other.

    check.py COMPILER [FLAG...]

A page's cpp blocks, joined in order, are one program. If it has a main it must also run without
failing, from the root of the repository.
"""

import os
import re
import subprocess
import sys
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent


def program_in(page: Path) -> str:
    """The page's code, marked so that the compiler's messages point into the page."""
    text = page.read_text(encoding="utf-8")
    program = ""
    for block in re.finditer(r"(?ms)^ *```cpp\n(.*?)^ *```", text):
        line = text.count("\n", 0, block.start(1)) + 1
        program += f'#line {line} "{page.relative_to(ROOT)}"\n{block[1]}'
    return program


def prose_in(page: Path) -> str:
    return re.sub(r"(?ms)^ *```.*?^ *```", "", page.read_text(encoding="utf-8"))


def anchors_in(page: Path) -> set[str]:
    headings = re.findall(r"(?m)^#+ (.*)", prose_in(page))
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def broken_links(page: Path) -> list[str]:
    broken = []
    for link in re.findall(r"\]\(([^:)]+)\)", prose_in(page)):
        name, _, anchor = link.partition("#")
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors_in(target)):
            broken.append(f"{page.relative_to(ROOT)}: the link {link} leads nowhere")
    return broken


def works(page: Path) -> bool:
    program = program_in(page)
    with tempfile.TemporaryDirectory() as folder:
        source, binary = Path(folder, "page.cpp"), Path(folder, "page")
        source.write_text(program, encoding="utf-8")
        compile_it = [*sys.argv[1:], "-Iinclude", str(source)]
        if re.search(r"(?m)^int main\(", program):
            commands = [[*compile_it, "-o", str(binary)], [str(binary)]]
        else:
            commands = [[*compile_it, "-fsyntax-only"]]
        passed = all(
            subprocess.call(command, cwd=ROOT, stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL)
            == 0
            for command in commands
        )
    print(f"{page.relative_to(ROOT)}: {'ok' if passed else 'FAILED'}", flush=True)
    return passed


def main() -> int:
    readme = ROOT / "README.md"
    if not program_in(readme):
        sys.exit("README.md has no cpp block")
    pages = [readme, *sorted(ROOT.glob("docs/*.md"))]
    if broken := [link for page in pages for link in broken_links(page)]:
        sys.exit("\n".join(broken))
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(works, filter(program_in, pages)))
    return 0 if all(results) else 1


if __name__ == "__main__":
    sys.exit(main())
