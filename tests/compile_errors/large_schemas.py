#!/usr/bin/env python3
"""Checks that schemas which are large in each direction compile, within a limit, and work.

    large_schemas.py COMPILER [FLAG...]
"""

import resource
import subprocess
import sys
import tempfile
from pathlib import Path

INCLUDE = Path(__file__).resolve().parent.parent.parent / "include"
MOST_KIB = 2 << 20

# Field 2 is an empty submessage or the number 7.
ROUND_TRIP = """
int main() {
  const std::string bytes = %s;
  const M0 message = tfmem::decode<M0>(bytes).value();
  return tfmem::encode(message).value() != bytes;
}
"""


def program(messages: int, members: list[str], encoded: str) -> str:
    lines = ["#include <tfmem/binary.hpp>", *(f"struct M{i};" for i in range(messages))]
    for i in range(messages):
        lines += [f"struct M{i} {{", *(f"{kind} f{j};" for j, kind in enumerate(members)), "};"]
    for i in range(messages):
        fields = "".join(f', field({j + 1}, "f{j}", &M{i}::f{j})' for j in range(len(members)))
        lines.append(f"constexpr auto tfmem_schema(tfmem::Type<M{i}>) {{ using namespace tfmem;")
        lines.append(f'return message("M{i}"{fields}); }}')
    return "\n".join(lines) + ROUND_TRIP % encoded


def wide_oneof(count: int) -> str:
    """Every other alternative is the message itself, starting with field 2."""
    types = ", ".join("M0" if j % 2 else "std::int64_t" for j in range(count))
    fields = "".join(f', alternative({j + 1}, "f{j}")' for j in range(count))
    text = f"""#include <tfmem/binary.hpp>
        struct M0 {{
          struct Kinds : tfmem::Alternatives<{types}> {{}};
          tfmem::WideVariant<Kinds> kind;
        }};
        constexpr auto tfmem_schema(tfmem::Type<M0>) {{ using namespace tfmem;
          return message("M0", oneof("kind", &M0::kind{fields})); }}"""
    # Inside field 2, field 259 is the number 7.
    return text + ROUND_TRIP % r'"\x12\x03\x98\x10\x07"'


def ring(count: int) -> str:
    """Each message holds the next four, and only the last has a field that borrows."""
    lines = ["#include <tfmem/schema.hpp>", *(f"struct M{i};" for i in range(count))]
    for i in range(count):
        boxes = "".join(f"tfmem::Box<M{(i + j) % count}> f{j}; " for j in range(1, 5))
        lines.append(f"struct M{i} {{ {boxes} std::string{'_view' * (i == count - 1)} f5; }};")
    for i in range(count):
        fields = "".join(f', tfmem::field({j}, "f{j}", &M{i}::f{j})' for j in range(1, 6))
        lines.append(f"constexpr auto tfmem_schema(tfmem::Type<M{i}>) {{")
        lines.append(f'return tfmem::message("M{i}"{fields}); }}')
    checks = "!tfmem::detail::borrows<M0> || tfmem::detail::can_be_incomplete<M0>"
    return "\n".join(lines) + f"\nint main() {{ return {checks}; }}"


def main() -> int:
    programs = {
        "twelve messages that all hold each other": program(
            12, [f"std::vector<M{i}>" for i in range(12)], r'std::string("\x12\x00", 2)'
        ),
        "one message of 400 fields": program(1, ["std::int64_t"] * 400, r'"\x10\x07"'),
        "a ring of 240 messages": ring(240),
        "one oneof of 260 fields": wide_oneof(260),
    }
    for name, text in programs.items():
        with tempfile.TemporaryDirectory() as folder:
            source, binary = Path(folder, "schema.cpp"), Path(folder, "schema")
            source.write_text(text, encoding="utf-8")
            subprocess.run([*sys.argv[1:], f"-I{INCLUDE}", source, "-o", binary], check=True)
            subprocess.run([binary], check=True)
        peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
        print(f"{name}: the compiler has taken at most {peak >> 10} MiB")
        if peak > MOST_KIB:
            return 1
    return 0


if __name__ == "__main__":
    sys.exit(main())
