#!/usr/bin/env python3
"""Runs the plugin through protoc, as a user does.

    runs.py PROTOC PLUGIN COMPILER
"""

import re
import subprocess
import sys
import tempfile
import unittest
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PROTOC, PLUGIN, COMPILER = sys.argv[1:4]
INCLUDE = Path(__file__).resolve().parents[2] / "include"
SCHEMAS = Path(__file__).resolve().parent / "schemas"
VERSION = subprocess.check_output([PROTOC, "--version"], text=True).split()[1]
HAS_EDITIONS = int(VERSION.split(".")[0]) >= 27
RULE = b"""syntax = "proto2"; import "google/protobuf/descriptor.proto";
    message Rule { optional int32 least = 1; optional group Range = 2 {} }
    extend google.protobuf.FieldOptions { optional Rule rule = 50000; }"""
RULE_USER = b'syntax = "proto3"; import "rule.proto"; message M { Rule rule = 1; }'


def run(folder: Path, names: list[str], options: str = "") -> tuple[dict[str, bytes], str]:
    """The headers by name, and the errors."""
    with tempfile.TemporaryDirectory() as output:
        command = [PROTOC, f"--plugin=protoc-gen-tfmem={PLUGIN}", f"--tfmem_out={options}{output}"]
        done = subprocess.run([*command, f"-I{folder}", *names], capture_output=True, check=False)
        paths = Path(output).rglob("*.?pp")
        headers = {path.relative_to(output).as_posix(): path.read_bytes() for path in paths}
    return headers, done.stderr.decode(errors="replace") if done.returncode != 0 else ""


@contextmanager
def folder_of(files: dict[str, bytes]) -> Iterator[Path]:
    """A temporary folder with these files."""
    with tempfile.TemporaryDirectory() as folder:
        for name, content in files.items():
            Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
            Path(folder, name).write_bytes(content)
        yield Path(folder)


def run_on(schema: bytes, options: str = "") -> tuple[bytes, str]:
    """The header for a file a.proto with this content, and the errors."""
    with folder_of({"a.proto": schema}) as folder:
        headers, errors = run(folder, ["a.proto"], options)
    return headers.get("a.tfmem.hpp", b""), errors


def run_compiler(source: str, *flags: str) -> subprocess.CompletedProcess[str]:
    """Runs the compiler with GNU's extensions, under which it defines the most macros."""
    warnings = ["-Wall", "-Wextra", "-Wpedantic", "-Werror"]
    command = [COMPILER, "-std=gnu++20", f"-I{INCLUDE}", *warnings, *flags, "-xc++", "-"]
    return subprocess.run(command, input=source, capture_output=True, text=True, check=False)


def compile_errors(headers: dict[str, bytes], source: str) -> str:
    with folder_of(headers) as folder:
        done = run_compiler(source, f"-I{folder}", "-fsyntax-only")
    return f"status {done.returncode}: {done.stderr[:2000]}" if done.returncode != 0 else ""


def delimited(number: int, content: bytes) -> bytes:
    """A length-delimited field in the binary format."""
    prefix = bytearray()
    for value in (number << 3 | 2, len(content)):
        while value > 127:
            prefix.append(value & 127 | 128)
            value >>= 7
        prefix.append(value)
    return bytes(prefix) + content


def answer_to_edition_2026(json_name: bytes) -> str:
    """The response, as text, for `enum E { A = 0 [(pb.enumvalue.json).string = json_name]; }`.

    The request is made here, so that the test runs with a protoc that lacks this edition.
    """
    options = delimited(998, delimited(1, json_name))
    enum = delimited(1, b"E") + delimited(2, delimited(1, b"A") + delimited(3, options))
    edition = b"\x70\xea\x07"  # Field 14 is 1002.
    file = delimited(1, b"a.proto") + delimited(5, enum) + delimited(12, b"editions") + edition
    request = delimited(1, b"a.proto") + delimited(15, file)
    response = subprocess.check_output([PLUGIN], input=request)
    return subprocess.check_output([PROTOC, "--decode_raw"], input=response).decode()


class Runs(unittest.TestCase):
    def refuses(self, schema: bytes, *expected: str, options: str = "") -> None:
        header, errors = run_on(schema, options)
        self.assertEqual(header, b"")
        for text in expected:
            self.assertIn(text, errors)

    def compiles(
        self, schemas: dict[str, bytes], use: str, first: str = "cstddef", options: str = ""
    ) -> None:
        """Generates a.proto, and compiles the header `first`, then that of a.proto, then `use`."""
        with folder_of(schemas) as folder:
            headers, errors = run(folder, ["a.proto"], options)
        self.assertEqual(errors, "")
        source = f'#include <{first}>\n#include "a.tfmem.hpp"\n{use}\n'
        errors = compile_errors(headers, source)
        self.assertFalse(errors, errors)

    def test_brings_in_the_function_that_the_fmt_library_looks_for(self) -> None:
        schema = b'syntax = "proto3"; message M { int32 format_as = 1; } message format_as {}'
        use = "auto line = format_as(tfmem_generated::M{.format_as = 1});"
        self.compiles({"a.proto": schema}, use)
        clashes = b'syntax = "proto3"; enum E { format_as = 0; } message format { message as {} }'
        self.compiles({"a.proto": clashes}, "")

    def test_names_every_field_that_it_refuses(self) -> None:
        self.refuses(
            b"""syntax = "proto2"; package p;
            message M { required group Id = 1 {} message N { optional group G = 1 {} } }
            message Set { option message_set_wire_format = true; extensions 4 to max; }""",
            "a.proto: field p.M.id: tfmem has no groups",
            "a.proto: field p.M.N.g: tfmem has no groups",
            "a.proto: message p.Set: tfmem has no message_set_wire_format",
        )

    def test_refuses_json_names_that_clash_or_are_empty(self) -> None:
        self.refuses(
            b"""syntax = "proto2"; message M { optional int32 a_b = 1; optional int32 aB = 2;
            optional int32 c = 3 [json_name = ""]; }""",
            "field M.aB: its JSON name, aB, is also that of a_b",
            "field M.c: its JSON name is empty",
        )

    def test_refuses_a_json_name_or_writes_one_that_compiles(self) -> None:
        def schema(names: list[bytes]) -> bytes:
            line = b'optional int32 f%d = %d [json_name = "a%sb"];'
            fields = (line % (i, i, name) for i, name in enumerate(names, 1))
            return b'syntax = "proto2"; message M { %s }' % b"".join(fields)

        names = [b"\\%03o" % byte for byte in range(1, 256)] + ["\u00e9".encode(), b"??/"]
        errors = run_on(schema(names))[1]
        refused = {int(i) for i in re.findall(r"field M.f(\d+): its JSON name", errors)}
        self.assertEqual(refused, {*range(1, 32), *b'"\\', *range(128, 256)})
        rest = [name for i, name in enumerate(names, 1) if i not in refused]
        use = "static_assert(tfmem::descriptor<tfmem_generated::M>().fields.size() == %d);"
        self.compiles({"a.proto": schema(rest)}, use % len(rest), "tfmem/reflection.hpp")

    def test_reads_and_writes_a_json_name_with_angle_brackets(self) -> None:
        header, _ = run_on(b'syntax = "proto3"; message M { int32 n = 1 [json_name = "a<b>"]; }')
        source = r"""#include <iostream>
            #include <tfmem/json.hpp>
            #include "a.tfmem.hpp"
            int main() {
              for (const char* json : {R"({"a<b>":1})", R"({"a\u003cb\u003e":2})"}) {
                const auto message = tfmem::from_json<tfmem_generated::M>(json).value();
                std::cout << tfmem::to_json(message).value();
              }
            }"""
        expected = rb'{"a\u003cb\u003e":1}{"a\u003cb\u003e":2}'
        with folder_of({"a.tfmem.hpp": header}) as folder:
            self.assertEqual(run_compiler(source, f"-I{folder}", f"-o{folder}/a").stderr, "")
            self.assertEqual(subprocess.check_output([folder / "a"]), expected)

    @unittest.skipUnless(HAS_EDITIONS, "this protoc has no editions")
    def test_refuses_to_close_an_enum_without_presence(self) -> None:
        self.refuses(
            b"""edition = "2023"; import "google/protobuf/cpp_features.proto"; enum E { A = 0; }
            message M { E e = 1 [features.field_presence = IMPLICIT,
                                 features.(pb.cpp).legacy_closed_enum = true]; }""",
            "field M.e: legacy_closed_enum needs a field with explicit presence",
        )

    @unittest.skipUnless(HAS_EDITIONS, "this protoc has no editions")
    def test_refuses_the_same_under_editions(self) -> None:
        schema = b"""edition = "2023"; option features.message_encoding = DELIMITED;
            message Id {}
            message M { Id id = 1 [features.field_presence = LEGACY_REQUIRED]; M next = 2;
            map<int32, M> fine = 3; }"""
        self.refuses(schema, "M.id: tfmem has no groups", "M.next: tfmem has no groups")
        self.assertNotIn("fine", run_on(schema)[1])

    def test_takes_edition_2026(self) -> None:
        answer = answer_to_edition_2026(b"A")
        self.assertIn("\n4: 1002\n", answer)  # This is maximum_edition.
        self.assertIn("enum E : std::int32_t", answer)

    def test_refuses_a_custom_json_name_for_an_enum_value(self) -> None:
        for name in (b"other", b""):
            answer = answer_to_edition_2026(name)
            self.assertIn("a.proto: enum value E.A: tfmem has no custom JSON names", answer)
            self.assertNotIn("a.tfmem.hpp", answer)

    def test_refuses_bad_options(self) -> None:
        schema = b'syntax = "proto3";'
        self.refuses(schema, "unknown option namspace=a", options="namspace=a:")
        self.refuses(schema, '"a-b" cannot name a C++ namespace', options="namespace=a-b:")
        self.refuses(schema, '"class" cannot name', options="namespace=a.class:")

    def test_refuses_a_codec_that_is_no_generated_message(self) -> None:
        schema = b'syntax = "proto3"; package p; message M {} enum E { Z = 0; }'
        for name in ("M", "p.E", "p.N", "google.protobuf.Any", ""):
            self.refuses(schema, f"codec={name}: no generated", options=f"codec={name}:")

    def test_writes_a_source_file_for_the_codecs(self) -> None:
        schemas = {
            "a.proto": b'syntax = "proto3"; import "b.proto"; message SCHED_RR { p.B b = 1; }',
            "b.proto": b'syntax = "proto3"; package p; message B { message In {} } message C {}',
        }
        with folder_of(schemas) as folder:
            options = "namespace=,with_imports,codec=SCHED_RR,codec=p.B.In:"
            files, errors = run(folder, ["a.proto"], options)
        self.assertEqual(errors, "")
        self.assertIn(b"extern template struct tfmem::Codec<::SCHED_RR>;", files["a.tfmem.hpp"])
        self.assertEqual(files["b.tfmem.hpp"].count(b"extern template"), 1)
        self.assertIn(b"\ntemplate struct tfmem::Codec<::p::B_In>;", files["codecs.tfmem.cpp"])
        source = '#include <sched.h>\n#include "codecs.tfmem.cpp"\n'
        self.assertEqual(compile_errors(files, source), "")

    def test_keeps_arena_messages_apart_from_owning_ones(self) -> None:
        schema = b'syntax = "proto3"; package p; message M { repeated M m = 1; }'
        headers = {"a.hpp": run_on(schema)[0], "b.hpp": run_on(schema, "arena:")[0]}
        use = "static_assert(std::is_trivially_destructible_v<tfmem_generated::p::M>);"
        self.assertEqual(compile_errors(headers, f'#include "b.hpp"\n{use}'), "")
        both = '#include "a.hpp"\n#include "b.hpp"\ntfmem_generated::p::M message;'
        self.assertIn("ambiguous", compile_errors(headers, both))

    def test_puts_a_package_inside_the_namespace(self) -> None:
        schema = b'syntax = "proto3"; package tensorflow.x; message M {}'
        for options, space in [
            ("", b"tfmem_generated::tensorflow::x"),
            ("namespace=a.b:", b"a::b::tensorflow::x"),
            ("namespace=:", b"tensorflow::x"),
        ]:
            self.assertIn(b"\nnamespace " + space + b" {\n", run_on(schema, options)[0])

    def test_writes_a_file_the_same_alone_or_with_others(self) -> None:
        names = sorted(path.relative_to(SCHEMAS).as_posix() for path in SCHEMAS.rglob("*.proto"))
        together, errors = run(SCHEMAS, names[::-1])
        # A field of hard/required.proto has a type from descriptor.proto.
        written = sorted([*names, "google/protobuf/descriptor.proto"])
        expected = [name.replace(".proto", ".tfmem.hpp") for name in written]
        self.assertEqual((sorted(together), errors), (expected, ""))
        alone = {name: text for one in names for name, text in run(SCHEMAS, [one])[0].items()}
        self.assertEqual(alone, together)

    def test_follows_the_imports_that_are_used(self) -> None:
        headers, _ = run(SCHEMAS, ["hard/proto2.proto", "hard/well_known.proto"], "with_imports:")
        expected = [f"hard/{name}.tfmem.hpp" for name in ("base", "proto2", "well_known")]
        self.assertEqual(sorted(headers), expected)

    def test_writes_the_headers_of_protobufs_own_files(self) -> None:
        for file, name in [
            ("api", "Api"),
            ("type", "Field"),
            ("source_context", "SourceContext"),
            ("descriptor", "FileDescriptorSet"),
        ]:
            schema = f"""syntax = "proto3"; import "google/protobuf/{file}.proto";
                message M {{ google.protobuf.{name} held = 1; }}"""
            use = f"tfmem_generated::M m{{.held = tfmem_generated::google::protobuf::{name}{{}}}};"
            self.compiles({"a.proto": schema.encode()}, use)

    def test_refuses_a_field_from_a_file_that_it_refuses(self) -> None:
        with folder_of({"rule.proto": RULE, "a.proto": RULE_USER}) as folder:
            headers, errors = run(folder, ["a.proto"])
        self.assertEqual(headers, {})
        self.assertIn("a.proto: import rule.proto: a field has one of its types", errors)
        self.assertIn("rule.proto: field Rule.range: tfmem has no groups", errors)

    def test_an_import_for_options_needs_no_header(self) -> None:
        for kind in (b"", b"public"):
            schema = b"""syntax = "proto3"; import %s "rule.proto";
                import %s "google/protobuf/descriptor.proto";
                message M { int32 n = 1 [(rule).least = 1]; }"""
            schemas = {"a.proto": schema % (kind, kind), "rule.proto": RULE}
            self.compiles(schemas, "tfmem_generated::M m{.n = 1};")

    def test_an_optional_file_fails_only_what_uses_it(self) -> None:
        with folder_of({"rule.proto": RULE, "a.proto": RULE_USER}) as folder:
            headers, errors = run(folder, ["rule.proto"], "optional=rule.proto:")
            used = run(folder, ["rule.proto", "a.proto"], "optional=rule.proto:")
        reason = "field Rule.range: tfmem has no groups"
        self.assertEqual(errors, "")
        self.assertIn(reason, compile_errors(headers, '#include "rule.tfmem.hpp"'))
        self.assertEqual(used[0], {})
        self.assertIn(reason, used[1])

    def test_any_macro_of_the_standard_headers_can_be_a_name(self) -> None:
        listing = run_compiler("#include <tfmem/tfmem.hpp>", "-E", "-dM").stdout
        macros = sorted(set(re.findall(r"(?m)^#define (\w+)", listing)))
        self.assertIn("INT64_MIN", macros)
        # Each has a message to itself, since protoc refuses names that differ only in case.
        holders = (
            f"message M{i} {{ enum E {{ {name} = 0; }} }}" for i, name in enumerate(macros)
        )
        schema = 'syntax = "proto2";' + "".join(holders)
        self.compiles({"a.proto": schema.encode()}, "", "tfmem/tfmem.hpp")

    def test_sets_a_macro_aside_wherever_it_is_a_name(self) -> None:
        schemas = {
            "b.proto": b"""syntax = "proto2"; package SEEK_SET;
                message L_tmpnam {} enum EXIT_FAILURE { RAND_MAX = 1; }""",
            "a.proto": b"""syntax = "proto2"; package SEEK_END; import "b.proto";
                message FOPEN_MAX {
                  optional SEEK_SET.L_tmpnam LC_ALL = 1;
                  oneof WCHAR_MAX { SEEK_SET.EXIT_FAILURE e = 2; }
                  optional int64 INT64_MIN = 3 [default = -9223372036854775808];
                }""",
        }
        use = "static_assert(INT64_MIN < 0 && SEEK_SET != SEEK_END);"
        self.compiles(schemas, use, "tfmem/tfmem.hpp", "with_imports:")

    def test_holds_only_a_very_wide_oneof_in_a_wide_variant(self) -> None:
        def schema(count: int) -> bytes:
            fields = "".join(f"M f{n} = {n};" for n in range(1, count + 1))
            return f"""syntax = "proto3";
                message M {{ oneof kind {{ {fields} }} int32 kind_alternatives = 999; }}""".encode()

        self.assertNotIn(b"WideVariant", run_on(schema(128))[0])
        use = """using tfmem_generated::M;
            static_assert(std::is_same_v<decltype(M::kind)::Alternative<129>, M>);
            static_assert(std::is_same_v<decltype(M::kind_alternatives), std::int32_t>);
            M& last(M& message) { return tfmem::ensure<"f129">(message); }"""
        self.compiles({"a.proto": schema(129)}, use)

    def test_keeps_the_comments(self) -> None:
        text = b"".join(run(SCHEMAS, ["hard/recursion.proto"], "with_imports:")[0].values())
        for expected in [
            rb"\n// A notice above the syntax line.\n\n",
            rb"/// An open enum.*\nenum Level",
            rb"/// After a value.\n  LEVEL_LOW",
            rb"/// A block comment.*\n/// and one.*\nstruct Point",
            rb"/// Before a field.\n  std::int32_t x",
            rb"/// Before a oneof.\n  std::variant",
            rb"/// Before an alternative.\n +::tfmem::Box<Tree>",
        ]:
            self.assertRegex(text, expected)

    def test_makes_any_comment_harmless(self) -> None:
        header, _ = run_on(
            b'\xef\xbb\xbfsyntax = "proto3";\r\n// caf\xc3\xa9 \xe2\x80\xae!\r\n// caf\xe9\r\n'
            b"// a\rb \\ \r\nmessage M {}\r\n"
        )
        self.assertIn(b"/// caf\xc3\xa9  !\n/// caf?\n/// a b \\ .\nstruct M", header)

    def test_reports_input_that_is_no_request(self) -> None:
        done = subprocess.run([PLUGIN], input=b"\xff", capture_output=True, check=False)
        self.assertEqual((done.returncode, done.stdout), (1, b""))
        self.assertIn(b"no request from protoc", done.stderr)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
