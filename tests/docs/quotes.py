#!/usr/bin/env python3
"""Checks that the README's text blocks are what memory_report prints for the files that it names.

    quotes.py MEMORY_REPORT
"""

import re
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent.parent


def main() -> int:
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    files = re.findall(r"tests/data/[\w./]+\w", readme)
    blocks = re.findall(r"(?ms)^```text\n(.*?)^```", readme)
    if not blocks or len(files) != len(blocks):
        sys.exit(f"README.md names {len(files)} files, and has {len(blocks)} text blocks")
    for file, block in zip(files, blocks):
        # One iterator for the block: its lines must come in order, and may leave some out.
        printed = iter(subprocess.check_output([sys.argv[1], ROOT / file], text=True).splitlines())
        for line in block.splitlines():
            if line not in printed:
                sys.exit(f"README.md quotes a line that {file} does not give:\n{line}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
