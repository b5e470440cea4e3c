#!/usr/bin/env python3
"""Generates every file of a descriptor set, and a source file that lists all their messages.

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


def main() -> None:
    if len(sys.argv) != 5:
        sys.exit(__doc__)
    protoc, plugin = sys.argv[1:3]
    descriptors, folder = map(Path, sys.argv[3:])
    shutil.rmtree(folder, ignore_errors=True)
    folder.mkdir(parents=True)
    generate = [protoc, f"--plugin=protoc-gen-tfmem={plugin}", f"--tfmem_out={folder}"]
    generate += [f"--descriptor_set_in={descriptors}", *files_in(protoc, descriptors)]
    if subprocess.call(generate) != 0:
        sys.exit(1)

    headers = sorted(folder.rglob("*.tfmem.hpp"))
    types = [name for header in headers for name in messages_in(header)]
    if not types:
        sys.exit(f"{descriptors} has no message")
    payloads = types[:: len(types) // 8 + 1]
    source = SOURCE.format(
        includes="".join(f'#include "{h.relative_to(folder).as_posix()}"\n' for h in headers),
        subjects="".join(f"      subject<{name}>,\n" for name in types),
        payloads=", ".join(payloads),
        names=", ".join(f"tfmem::descriptor<{name}>().full_name" for name in payloads),
    )
    (folder / "subjects.cpp").write_text(source, encoding="utf-8")


if __name__ == "__main__":
    main()
