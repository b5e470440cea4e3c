"""Prints what the least program costs: compile time beside libprotobuf's, and stripped size.

Usage: footprint.py COMPILER [FLAG...], with the flags that find libprotobuf and its generated code.
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

HERE = Path(__file__).resolve().parent


def seconds(command: list[str]) -> float:
    start = time.perf_counter()
    subprocess.run(command, check=True)
    return time.perf_counter() - start


def main() -> None:
    compiler, *peer_flags = sys.argv[1:]
    with tempfile.TemporaryDirectory() as scratch:
        output = Path(scratch, "program")
        common = [compiler, "-std=c++20", "-O2", "-o", str(output)]
        own = [*common, f"-I{HERE.parent / 'include'}", str(HERE / "footprint/with_tfmem.cpp")]
        peer = [*common, *peer_flags, str(HERE / "footprint/with_libprotobuf.cpp")]
        runs = [(seconds([*own, "-c"]), seconds([*peer, "-c"])) for _ in range(7)]
        own_time, peer_time = (min(times) for times in zip(*runs))
        subprocess.run([*own, "-s"], check=True)
        print("| The least program, `-O2` | tfmem | libprotobuf | ratio |\n|---|--:|--:|--:|")
        print(f"| compile time | {own_time:.2f} s | {peer_time:.2f} s | {peer_time / own_time:.2f} |")
        print(f"| stripped size | {output.stat().st_size:,} bytes | | |")


if __name__ == "__main__":
    main()
