#!/usr/bin/python3
"""Compares the compile times of the plugin's headers and of protoc's own C++.

    compile_time.py PLUGIN DESCRIPTOR_SET [MESSAGE]

MESSAGE is a top-level message, tensorflow.RunMetadata by default. Both generators get only the
messages that it can hold. $CXX and $PROTOC choose the tools, and pkg-config finds libprotobuf.
Each figure is the least CPU time of $RUNS runs (3 by default), in seconds.
"""

import os
import resource
import shlex
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import DescriptorProto, FileDescriptorSet

INCLUDE = Path(__file__).resolve().parent.parent.parent / "include"

OURS = """#include <tfmem/binary.hpp>
#include "{stem}.tfmem.hpp"
std::string again(std::string_view bytes) {{
  return tfmem::encode(tfmem::decode<tfmem_generated::{name}>(bytes).value()).value();
}}
"""
THEIRS = """#include "{stem}.pb.h"
std::string again(const std::string& bytes) {{
  {name} message;
  return message.ParseFromString(bytes) ? message.SerializeAsString() : "";
}}
"""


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


def seconds(command: list[str], source: str) -> float:
    def once() -> float:
        before = resource.getrusage(resource.RUSAGE_CHILDREN)
        subprocess.run([*command, "-xc++", "-c", "-", "-oout.o"], input=source.encode(), check=True)
        after = resource.getrusage(resource.RUSAGE_CHILDREN)
        return after.ru_utime + after.ru_stime - before.ru_utime - before.ru_stime

    return min(once() for _ in range(int(os.environ.get("RUNS", "3"))))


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
    rows = {
        "tfmem: decode and encode": [OURS.format(stem=stem, name=name)],
        f"libprotobuf: its {len(files)} generated sources": generated,
        "libprotobuf: parse and serialize, beside those": [THEIRS.format(stem=stem, name=name)],
        "tfmem: the header, unused": [f'#include "{stem}.tfmem.hpp"\n'],
        "tfmem: schema.hpp, which is part of that": ["#include <tfmem/schema.hpp>\n"],
        "libprotobuf: the header, unused": [f'#include "{stem}.pb.h"\n'],
    }
    print(f"| {root} | -O0 | -O2 |\n|---|--:|--:|")
    for label, sources in rows.items():
        commands = [[*compiler, *shlex.split(flags), level] for level in ("-O0", "-O2")]
        times = [sum(seconds(command, source) for source in sources) for command in commands]
        print(f"| {label} | {times[0]:.1f} | {times[1]:.1f} |", flush=True)


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    root = sys.argv[3] if len(sys.argv) == 4 else "tensorflow.RunMetadata"
    plugin = Path(sys.argv[1]).resolve()
    descriptors = FileDescriptorSet.FromString(Path(sys.argv[2]).read_bytes())
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        measure(plugin, descriptors, root)


if __name__ == "__main__":
    main()
