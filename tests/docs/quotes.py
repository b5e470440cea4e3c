#!/usr/bin/env python3
"""Checks that the README's text blocks are what its programs print.

    quotes.py PROGRAM...

A block belongs to the last `./program` and the last file of tests/data that are named before it.
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent


def main() -> int:
    programs = {Path(path).name: path for path in sys.argv[1:]}
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    blocks = list(re.finditer(r"(?ms)^```text\n(.*?)^```", readme))
    if not blocks:
        sys.exit("README.md has no text block")
    for block in blocks:
        before = readme[: block.start()]
        program = re.findall(r" \./(\w+) ", before)[-1]
        file = re.findall(r"tests/data/[\w./]+\w", before)[-1]
        output = subprocess.check_output([programs[program], ROOT / file], text=True)
        # One iterator for the block: its lines must come in order, and may leave some out.
        printed = iter(output.splitlines())
        for line in block[1].splitlines():
            if line not in printed:
                sys.exit(f"README.md quotes a line that {program} does not give for {file}:\n{line}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
