"""Draws the headline ratios as an SVG bar chart. Usage: chart.py RESULTS.json... > chart.svg"""

import math
import sys
from pathlib import Path
from xml.sax.saxutils import escape

from results import CODEC_CALLS, VIEW_CALL, Results, geometric_mean, load

WIDTH, LEFT, RIGHT, TOP, BAR, GAP = 760, 210, 60, 70, 15, 12
COLOURS = ("#1f6feb", "#e08a00", "#2a9d5c")


def ratios(results: Results) -> dict[str, list[float]]:
    """For each kind of work, the geometric mean over its rows of each call's ratio."""

    def over(groups: tuple[str, ...], calls: tuple[str, ...]) -> list[float]:
        return [geometric_mean(results.select(groups, (call,))) for call in calls]

    files = ("trace", "dump", "profile", "graph")
    return {
        "Single messages": over(("single",), CODEC_CALLS),
        "Lists of 1,000 ids": over(("ids",), CODEC_CALLS),
        "Whole traces": over(("trace",), CODEC_CALLS),
        "Allocator dumps": over(("dump",), CODEC_CALLS),
        "Profiles": over(("profile",), CODEC_CALLS),
        "Graphs": over(("graph",), CODEC_CALLS),
        "Views, against parsing": over(("view",), (VIEW_CALL,)),
        "JSON of whole files": over(files, ("JSON write", "JSON read")),
        "Text of whole files": over(files, ("text write", "text read")),
    }


def text(x: float, y: float, words: str, attributes: str = "") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" {attributes}>{escape(words)}</text>'


def box(x: float, y: float, width: float, height: float, colour: str) -> str:
    return f'<rect x="{x:.0f}" y="{y:.0f}" width="{width:.0f}" height="{height}" fill="{colour}"/>'


def draw(groups: dict[str, list[float]]) -> str:
    scale = (WIDTH - LEFT - RIGHT) / math.ceil(max(max(values) for values in groups.values()))
    parts = [text(16, 24, "The fastest peer's time over tfmem's", 'font-weight="bold" font-size="15"')]
    legend = ("encode, write", "decode into a new object, read", "decode into a used one")
    for x, label, colour in zip((LEFT, LEFT + 125, LEFT + 355), legend, COLOURS):
        parts += [box(x, 40, 11, 11, colour), text(x + 16, 50, label)]
    y = TOP
    for label, values in groups.items():
        parts.append(text(LEFT - 10, y + BAR * len(values) / 2 + 4, label, 'text-anchor="end"'))
        for value, colour in zip(values, COLOURS):
            parts.append(box(LEFT, y, value * scale, BAR - 2, colour))
            parts.append(text(LEFT + value * scale + 5, y + BAR - 4, f"{value:.1f}x"))
            y += BAR
        y += GAP
    parts.append(box(LEFT + scale, TOP - 6, 1, y - TOP, "#24292f"))
    parts.append(text(LEFT + scale, y + 10, "as fast as the peer", 'text-anchor="middle"'))
    height = y + 24
    return "\n".join(
        [
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{height}" '
            'font-family="sans-serif" font-size="12" fill="#24292f">',
            box(0, 0, WIDTH, height, "#ffffff"),
            *parts,
            "</svg>",
        ]
    )


if __name__ == "__main__":
    print(draw(ratios(load(map(Path, sys.argv[1:])))))
