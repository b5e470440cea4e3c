#!/usr/bin/env python3
"""Checks the shape of include/tfmem: who may include whom, and which namespaces are opened."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

LIBRARY = Path(__file__).resolve().parent.parent.parent / "include" / "tfmem"

# What each layer may include besides itself. A layer is the entry header, the public folder and
# the folder under detail/ that have its name.
BASE = {"core", "wire", "schema", "print"}
BINARY = BASE | {"simd", "binary", "view"}
TEXTUAL = BASE | {"reflection", "textual"}
FORMATS = BINARY | TEXTUAL | {"json", "text"}
ANALYSIS = FORMATS | {"messages", "analysis", "files", "memory"}
LAYERS = {
    "core": set(),
    "wire": {"core"},
    "simd": {"core", "wire"},
    "schema": BASE,
    "print": BASE,
    "messages": BASE,
    "binary": BINARY,
    "view": BINARY,
    "reflection": BASE,
    "textual": TEXTUAL,
    "json": TEXTUAL,
    "text": TEXTUAL,
    "well_known": FORMATS,
    "any": FORMATS | {"messages"},
    # The memory analysis. No layer above may include these.
    "analysis": ANALYSIS,
    "files": ANALYSIS,
    "memory": ANALYSIS,
    "report": ANALYSIS,
}

# What a program that uses only the binary format must not have to compile.
NOT_FOR_BINARY = re.compile(r"json|text|descriptor|reflect|^<(iostream|format|ranges)>")

# The same for a program that analyzes messages which it already has.
NOT_FOR_ANALYSIS = re.compile(r"^(json|text)[.]|^files/")

WATCHED_NAMESPACE = re.compile(r"(?m)^namespace ((?:tfmem|tensorflow|google)\b.*) {")
INTERNAL_NAMESPACE = re.compile(r"(?ms)^namespace (?:tfmem\S* \S+::)?detail {\n(.*?)^}  // namespace")
PUBLIC_NAMESPACE = re.compile(r"(?ms)^namespace tfmem(?![^{]*::detail {)[^{]*{\n(.*?)^}(?:  //|\s*\Z|  $)")
# An internal header may define the members of `Codec`, which are internal too.
CODEC_MEMBER = re.compile(r"(?ms)^template <class T>\n[^;{}]*Codec<T>::.*?^}$")
# A public header may name an internal type or function ahead of its definition, and no more.
FORWARD_DECLARATION = re.compile(r"(template <[^;{]*>\s*)?[^;{}=]+;")


def text_of(header: str) -> str:
    return (LIBRARY / header).read_text(encoding="utf-8")


def includes(header: str) -> list[str]:
    """Our own headers by their path under tfmem/, and the others as <name>."""
    found = re.findall(r'(?m)^# *include +(?:["<]tfmem/(.+?)[">]|(\S+))', text_of(header))
    return [ours or other for ours, other in found]


def layer_of(header: str) -> str:
    return re.split(r"[/.]", header.removeprefix("detail/").replace("memory/report", "report"))[0]


def reached_from(*entries: str) -> set[str]:
    reached, pending = set(), list(entries)
    while pending:
        header = pending.pop()
        if header not in reached and not header.startswith("<"):
            pending += includes(header)
        reached.add(header)
    return reached


def misplaced_names(header: str) -> Iterator[str]:
    """Internal code belongs under detail/, and public names outside it."""
    text = re.sub(r"//.*(?<!detail)$", "", text_of(header), flags=re.M)
    if header.startswith("detail/"):
        if any(CODEC_MEMBER.sub("", body).strip() for body in PUBLIC_NAMESPACE.findall(text)):
            yield f"{header} declares public names"
    elif any(FORWARD_DECLARATION.sub("", body).strip() for body in INTERNAL_NAMESPACE.findall(text)):
        yield f"{header} defines internal names"


def problems() -> Iterator[str]:
    headers = sorted(path.relative_to(LIBRARY).as_posix() for path in LIBRARY.rglob("*.hpp"))
    reached = {entry: reached_from(entry) for entry in ("tfmem.hpp", "report.hpp")}
    headers.remove("tfmem.hpp")
    for header in headers:
        layer = layer_of(header)
        entry = "report.hpp" if layer == "report" else "tfmem.hpp"
        if header not in reached[entry]:
            yield f"{entry} does not lead to {header}"
        if layer not in LAYERS:
            yield f"{header} is in no layer"
            continue
        for included in includes(header):
            if not included.startswith("<") and layer_of(included) not in {layer, *LAYERS[layer]}:
                yield f"{header} may not include {included}"
        for name in WATCHED_NAMESPACE.findall(text_of(header)):
            if not name.startswith("tfmem::inline TFMEM_RELEASE"):
                yield f"{header} opens namespace {name}"
        yield from misplaced_names(header)
    for header in sorted(reached_from("binary.hpp", "messages.hpp")):
        if NOT_FOR_BINARY.search(header):
            yield f"binary.hpp or messages.hpp pulls in {header}"
    for header in sorted(reached_from("analysis.hpp")):
        if NOT_FOR_ANALYSIS.search(header):
            yield f"analysis.hpp pulls in {header}"


if __name__ == "__main__":
    sys.exit("\n".join(problems()) or 0)
