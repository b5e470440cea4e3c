"""Reads Google Benchmark's JSON into rows that set tfmem beside its peers."""

import json
import statistics
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

OWN = "tfmem"
CODEC_CALLS = ("encode", "decode new", "decode used")
ARENA_CALLS = ("into a used arena", "into a new arena")
VIEW_CALL = "view and walk"


@dataclass(frozen=True)
class Row:
    group: str
    pool: str
    call: str
    nanoseconds: dict[str, float]
    """The best time per message of each library, tfmem's forced kernels included."""

    @property
    def peers(self) -> dict[str, float]:
        return {name: time for name, time in self.nanoseconds.items() if not name.startswith(OWN)}

    @property
    def fastest_peer(self) -> str:
        return min(self.peers, key=self.peers.__getitem__)

    def ratio(self, peer: str | None = None, own: str = OWN) -> float:
        """A peer's time over ours; by default the fastest peer's."""
        return self.nanoseconds[peer or self.fastest_peer] / self.nanoseconds[own]


@dataclass(frozen=True)
class Results:
    context: dict[str, str]
    rows: list[Row]

    def select(self, groups: tuple[str, ...], calls: tuple[str, ...]) -> list[Row]:
        return [row for row in self.rows if row.group in groups and row.call in calls]


def rows_entered(group: str, call: str) -> tuple[str, ...]:
    """Every way of parsing competes with a view, and an arena in both kinds of decoding."""
    if group == "view":
        return (VIEW_CALL,)
    return ("decode new", "decode used") if call == "decode" else (call,)


def load(paths: Iterable[Path]) -> Results:
    """Takes the best of each benchmark's repetitions, and of each library's variants."""
    documents = [json.loads(path.read_text(encoding="utf-8")) for path in paths]
    runs = [run for document in documents for run in document["benchmarks"]]
    best: dict[tuple[str, str, str], dict[str, float]] = defaultdict(dict)
    for run in sorted(runs, key=lambda run: int(run["family_index"])):
        if run["run_type"] != "iteration":
            continue
        group, pool, call, library, _variant = run["run_name"].split("|")
        time = run["cpu_time"] / run["messages"]
        for name in rows_entered(group, call):
            times = best[group, pool, name]
            times[library] = min(time, times.get(library, time))
    rows = [Row(*key, times) for key, times in best.items()]
    context = {key: value for document in documents for key, value in document["context"].items()}
    return Results(context, [row for row in rows if OWN in row.nanoseconds and row.peers])


def geometric_mean(rows: list[Row], peer: str | None = None, own: str = OWN) -> float:
    return statistics.geometric_mean(row.ratio(peer, own) for row in rows)
