"""Prints the time and memory of a view and of the whole report, on profiles of up to 500 MB.

Usage: large.py TFMEM_BENCH_LARGE MEMORY_REPORT PROFILE

The profiles repeat PROFILE's lines at later times. This needs 6 GB of memory.
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from report import duration, print_table

MEGABYTES = (1, 50, 500)


def run_report(program: str, profile: Path) -> tuple[float, int]:
    """Seconds and peak resident bytes. The peak is never less than this script's own."""
    start = time.perf_counter()
    with subprocess.Popen([program, profile], stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{program} failed on {profile}")
    return time.perf_counter() - start, usage.ru_maxrss * (1 if sys.platform == "darwin" else 1024)


def against_parsing(seconds: float, times: dict[str, float]) -> str:
    new, used = times["parse_new"] / seconds, times["parse_used"] / seconds
    return f"{duration(seconds * 1e9)}, **{new:.2f}x** / **{used:.2f}x**"


def main() -> None:
    helper, report, source = sys.argv[1:]
    lines = []
    with tempfile.TemporaryDirectory() as scratch:
        profile = Path(scratch, "large.xplane.pb")
        for megabytes in MEGABYTES:
            subprocess.run([helper, "repeat", source, str(megabytes * 10**6), profile], check=True)
            size = profile.stat().st_size
            times = json.loads(subprocess.check_output([helper, "time", profile]))
            seconds, peak = min(run_report(report, profile) for _ in range(3))
            lines.append(
                [
                    f"{size / 1e6:.0f} MB",
                    against_parsing(times["walk"], times),
                    f"{times['walk_bytes']:,}",
                    against_parsing(seconds, times),
                    f"{seconds * 1e9 / size:.2f}",
                    f"{peak / 1e6:.0f} MB, {peak / size:.2f}x the file" if megabytes > 10 else "",
                ]
            )
    header = ("view and walk", "bytes allocated", "whole report", "ns per byte", "peak memory")
    print_table("Against libprotobuf's parse into new / used memory", header, lines)


if __name__ == "__main__":
    main()
