#!/usr/bin/env python3
"""Generates every file of a descriptor set, with and without the option `arena`.

A source file for each lists all the messages.

    subjects.py PROTOC PLUGIN DESCRIPTOR_SET FOLDER
"""

import re
import shutil
import subprocess
import sys
from pathlib import Path

SOURCE = """\
#include "plugin/proof/subject.hpp"
{includes}
std::span<const proof::Subject> proof::subjects() {{
  static constexpr Subject all[]{{
{subjects}  }};
  return all;
}}

proof::AnyTypes proof::payload_types() {{ return tfmem::any_types<{payloads}>; }}

std::span<const std::string_view> proof::payload_names() {{
  static constexpr std::string_view names[]{{{names}}};
  return names;
}}
"""

ARENA_SOURCE = """\
#include "plugin/proof/subject.hpp"
{includes}
std::span<const proof::ArenaSubject> proof::arena_subjects() {{
  static constexpr ArenaSubject all[]{{
{subjects}  }};
  return all;
}}
"""


def files_in(protoc: str, descriptors: Path) -> list[str]:
    """The names of the set's files, each once."""
    text = subprocess.check_output(
        [protoc, "--decode=google.protobuf.FileDescriptorSet", "google/protobuf/descriptor.proto"],
        input=descriptors.read_bytes(),
    )
    return sorted(set(re.findall(r'(?m)^  name: "(.*)"$', text.decode())))


def messages_in(header: Path) -> list[str]:
    """The C++ names of a generated header's messages."""
    text = header.read_text(encoding="utf-8")
    spaces = re.findall(r"(?m)^namespace (\S+) \{$", text)
    names = re.findall(r"(?m)^struct (\w+) \{$", text)
    names += re.findall(r"(?m)^using ::tfmem::(?!NullValue)([A-Z]\w+);$", text)
    return [f"{spaces[0]}::{name}" for name in names]


def generate(command: list[str], options: str, folder: Path) -> tuple[str, list[str]]:
    """The lines that include the new headers, and the names of their messages."""
    folder.mkdir(parents=True)
    if subprocess.call([*command, f"--tfmem_out={options}:{folder}"]) != 0:
        sys.exit(1)
    headers = sorted(folder.rglob("*.tfmem.hpp"))
    includes = "".join(f'#include "{header}"\n' for header in headers)
    return includes, [name for header in headers for name in messages_in(header)]


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    protoc, plugin = sys.argv[1:3]
    descriptors, folder = (Path(argument).resolve() for argument in sys.argv[3:])
    shutil.rmtree(folder, ignore_errors=True)
    command = [protoc, f"--plugin=protoc-gen-tfmem={plugin}", f"--descriptor_set_in={descriptors}"]
    command += files_in(protoc, descriptors)

    includes, types = generate(command, "", folder / "owning")
    if not types:
        sys.exit(f"{descriptors} has no message")
    payloads = types[:: len(types) // 8 + 1]
    source = SOURCE.format(
        includes=includes,
        subjects="".join(f"      subject<{name}>,\n" for name in types),
        payloads=", ".join(payloads),
        names=", ".join(f"tfmem::descriptor<{name}>().full_name" for name in payloads),
    )
    (folder / "owning.cpp").write_text(source, encoding="utf-8")

    includes, types = generate(command, "arena,namespace=in_arena", folder / "arena")
    subjects = "".join(f"      arena_subject<{name}>,\n" for name in types)
    source = ARENA_SOURCE.format(includes=includes, subjects=subjects)
    (folder / "arena.cpp").write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
