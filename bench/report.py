"""Prints the benchmark's results as Markdown tables. Usage: report.py RESULTS.json..."""

import sys
from collections.abc import Iterable, Sequence
from pathlib import Path

from results import ARENA_CALLS, CODEC_CALLS, OWN, VIEW_CALL, Results, Row, geometric_mean, load


def duration(nanoseconds: float) -> str:
    if nanoseconds >= 999.5e6:
        return f"{nanoseconds / 1e9:.3g} s"
    if nanoseconds >= 999.5e3:
        return f"{nanoseconds / 1e6:.3g} ms"
    return f"{nanoseconds / 1e3:.3g} µs" if nanoseconds >= 999.5 else f"{nanoseconds:.3g} ns"


def print_table(title: str, header: Sequence[str], lines: Iterable[Sequence[str]]) -> None:
    lines = list(lines)
    if not lines:
        return
    print(f"| {title} | {' | '.join(header)} |\n|---|{'--:|' * len(header)}")
    for line in lines:
        print(f"| {' | '.join(line)} |")
    print()


def cell(row: Row, own: str = OWN) -> str:
    peer = "" if len(row.peers) == 1 else f" {row.fastest_peer}"
    return f"{duration(row.nanoseconds[own])}, **{row.ratio(own=own):.2f}x**{peer}"


def by_pool(rows: list[Row]) -> dict[str, dict[str, Row]]:
    pools: dict[str, dict[str, Row]] = {}
    for row in rows:
        pools.setdefault(row.pool, {})[row.call] = row
    return pools


def codec_lines(results: Results, *groups: str) -> list[list[str]]:
    """One line for each pool and, for lists of ids, for each kernel."""
    lines = []
    for pool, calls in by_pool(results.select(groups, CODEC_CALLS)).items():
        libraries = next(iter(calls.values())).nanoseconds if "ids" in groups else [OWN]
        for own in (name for name in libraries if name.startswith(OWN)):
            label = pool if own == OWN else f"{pool} ({own.removeprefix(OWN).strip()})"
            lines.append([label, *(cell(calls[call], own) if call in calls else "" for call in CODEC_CALLS)])
    return lines


def mean_line(results: Results, label: str, peer: str | None, own: str = OWN) -> list[str]:
    means = (geometric_mean(results.select(("single",), (call,)), peer, own) for call in CODEC_CALLS)
    return [label, *(f"**{mean:.2f}x**" for mean in means)]


def print_single_messages(results: Results) -> None:
    lines = codec_lines(results, "single")
    lines.append(mean_line(results, "Geometric mean, fastest peer", None))
    lines.append(mean_line(results, "Geometric mean, libprotobuf", "libprotobuf"))
    portable = f"{OWN} portable"
    if portable in results.rows[0].nanoseconds:
        lines.append(mean_line(results, "Geometric mean, fastest peer (portable)", None, portable))
    print_table("Single messages", CODEC_CALLS, lines)


def print_other_calls(results: Results) -> None:
    rows = [row for row in results.rows if row.call not in (*CODEC_CALLS, *ARENA_CALLS, VIEW_CALL)]
    pools = by_pool(rows)
    lines = (
        [call, *(cell(calls[call]) if call in calls else "" for calls in pools.values())]
        for call in dict.fromkeys(row.call for row in rows)
    )
    print_table("Other calls", list(pools), lines)


def print_views(results: Results) -> None:
    rows = results.select(("view",), (VIEW_CALL,))
    peers = list(rows[0].peers) if rows else []
    lines = ([row.pool, cell(row), *(duration(row.peers[peer]) for peer in peers)] for row in rows)
    print_table("Views", [VIEW_CALL, *(f"{peer} parses" for peer in peers)], lines)


def print_arenas(results: Results) -> None:
    pools = by_pool(results.select(("arena",), ARENA_CALLS))
    lines = ([pool, *(cell(row) for row in calls.values())] for pool, calls in pools.items())
    print_table("Decoding", list(next(iter(pools.values()), {})), lines)


def print_memory(results: Results) -> None:
    sizes: dict[str, dict[str, int]] = {}
    for key, value in results.context.items():
        if key.startswith("memory|"):
            _, pool, library = key.split("|")
            sizes.setdefault(pool, {})[library] = int(value)
    libraries = (OWN, "libprotobuf")
    lines = ([pool, *(f"{size[name]:,}" for name in libraries)] for pool, size in sizes.items())
    print_table("Heap bytes once decoded", libraries, lines)


def main() -> None:
    results = load(map(Path, sys.argv[1:]))
    print(f"{results.context['compiler']}; libprotobuf {results.context['libprotobuf']}\n")
    if results.select(("single",), CODEC_CALLS):
        print_single_messages(results)
    print_table("Lists of ids", CODEC_CALLS, codec_lines(results, "ids"))
    print_table("Whole files", CODEC_CALLS, codec_lines(results, "trace", "dump", "profile", "graph"))
    print_table("AllocationDescription", CODEC_CALLS, codec_lines(results, "odd"))
    print_views(results)
    print_arenas(results)
    print_other_calls(results)
    print_memory(results)


if __name__ == "__main__":
    main()
