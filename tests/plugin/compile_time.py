#!/usr/bin/python3
"""Compares the compile times of the plugin's headers and of protoc's own C++.

    compile_time.py PLUGIN DESCRIPTOR_SET [MESSAGE]

MESSAGE is a top-level message, tensorflow.ConfigProto by default. Both generators get only the
messages that it can hold. $CXX and $PROTOC choose the tools, and pkg-config finds libprotobuf.
Each time is the least CPU time of $RUNS runs (3 by default). Code is the size of the object file's
text sections.
"""

import os
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorSet

INCLUDE = Path(__file__).resolve().parent.parent.parent / "include"

OURS = """#include <tfmem/binary.hpp>
#include "{stem}.tfmem.hpp"
{codec}
std::string again(std::string_view bytes) {{
  auto message = tfmem::decode<tfmem_generated::{name}>(bytes).value();
  message.unknown_fields.clear();
  return tfmem::encode(message).value();
}}
"""
THEIRS = """#include "{stem}.pb.h"
std::string again(const std::string& bytes) {{
  {name} message;
  if (!message.ParseFromString(bytes)) return "";
  message.DiscardUnknownFields();
  return message.SerializeAsString();
}}
"""


class Cost(NamedTuple):
    seconds: float
    peak_bytes: int
    code_bytes: int


def types_used_by(message: DescriptorProto) -> Iterator[str]:
    yield from (field.type_name for field in message.field if field.type_name)
    for nested in message.nested_type:
        yield from types_used_by(nested)


def prune(descriptors: FileDescriptorSet, root: str) -> tuple[FileDescriptorSet, str]:
    """The top-level types that `root` needs, in their files, and the name of its own file."""
    homes = {
        f".{file.package}.{declared.name}".replace("..", "."): (file, declared)
        for file in descriptors.file
        for declared in [*file.message_type, *file.enum_type]
    }
    imports: dict[str, set[str]] = {}
    kept: set[str] = set()

    def keep(name: str) -> str:
        while name not in homes:
            name = name[: name.rindex(".")]
        file, declared = homes[name]
        if name not in kept:
            kept.add(name)
            used = types_used_by(declared) if isinstance(declared, DescriptorProto) else []
            imports.setdefault(file.name, set()).update([keep(other) for other in used])
        return str(file.name)

    root_file = keep(f".{root}")
    pruned = FileDescriptorSet()
    for file in (file for file in descriptors.file if file.name in imports):
        names = {homes[name][1].name for name in kept if homes[name][0].name == file.name}
        pruned.file.add(
            name=file.name,
            package=file.package,
            syntax=file.syntax or "proto2",
            dependency=sorted(imports[file.name] - {file.name}),
            message_type=[message for message in file.message_type if message.name in names],
            enum_type=[enum for enum in file.enum_type if enum.name in names],
        )
    return pruned, root_file


def compile_once(command: list[str]) -> Cost:
    arguments = [*command, "-c", "source.cpp", "-oout.o"]
    _, status, usage = os.wait4(os.posix_spawnp(command[0], arguments, os.environ), 0)
    if status != 0:
        sys.exit(f"failed: {shlex.join(arguments)}")
    sections = subprocess.check_output(["size", "-A", "out.o"], text=True).splitlines()
    code = sum(int(line.split()[1]) for line in sections if line.startswith(".text"))
    return Cost(usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024, code)


def cost_of(command: list[str], sources: list[str]) -> Cost:
    costs = []
    for source in sources:
        Path("source.cpp").write_text(source, encoding="utf-8")
        costs.append(min(compile_once(command) for _ in range(int(os.environ.get("RUNS", "3")))))
    seconds, peaks, codes = zip(*costs)
    return Cost(sum(seconds), max(peaks), sum(codes))


def measure(plugin: Path, descriptors: FileDescriptorSet, root: str) -> None:
    pruned, root_file = prune(descriptors, root)
    Path("pruned.binpb").write_bytes(pruned.SerializeToString())
    files = [file.name for file in pruned.file if not file.name.startswith("google/protobuf/")]
    subprocess.check_call(
        [os.environ.get("PROTOC", "protoc"), f"--plugin=protoc-gen-tfmem={plugin}"]
        + ["--descriptor_set_in=pruned.binpb", "--tfmem_out=.", "--cpp_out=.", *files]
    )
    flags = subprocess.check_output(["pkg-config", "--cflags", "protobuf"], text=True)
    compiler = [os.environ.get("CXX", "g++"), "-std=c++20", "-w", "-I.", f"-I{INCLUDE}"]
    stem, name = root_file.removesuffix(".proto"), root.replace(".", "::")
    generated = [f'#include "{file.removesuffix(".proto")}.pb.cc"\n' for file in files]
    codec = f"template struct tfmem::Codec<tfmem_generated::{name}>;"
    rows = {
        "Each file: tfmem": [OURS.format(stem=stem, name=name, codec="")],
        "Each file: tfmem, with `Codec` declared `extern`": [
            OURS.format(stem=stem, name=name, codec=f"extern {codec}")
        ],
        "Each file: libprotobuf": [THEIRS.format(stem=stem, name=name)],
        "Once: tfmem's `Codec`, for all the binary calls": [
            f'#include <tfmem/binary.hpp>\n#include "{stem}.tfmem.hpp"\n{codec}\n'
        ],
        f"Once: libprotobuf's {len(files)} generated sources": generated,
    }
    print(f"| {root}, `-O2` | seconds | memory, MB | code, KB |\n|---|--:|--:|--:|")
    for label, sources in rows.items():
        seconds, peak, code = cost_of([*compiler, *shlex.split(flags), "-O2"], sources)
        print(f"| {label} | {seconds:.1f} | {peak / 1e6:.0f} | {code / 1e3:.0f} |", flush=True)


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    root = sys.argv[3] if len(sys.argv) == 4 else "tensorflow.ConfigProto"
    plugin = Path(sys.argv[1]).resolve()
    descriptors = FileDescriptorSet.FromString(Path(sys.argv[2]).read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure(plugin, descriptors, root)


if __name__ == "__main__":
    main()
