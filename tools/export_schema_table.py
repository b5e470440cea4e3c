#!/usr/bin/python3
"""Prints TensorFlow's own definition of the messages that tfmem models, as a table.

    tools/export_schema_table.py [DESCRIPTOR_SET] > tests/data/tensorflow_schema.tsv

The schemas come from a serialized FileDescriptorSet, or else from the installed TensorFlow. A row is

    message  field  number  type  label    for a field, or
    enum     name   number                 for an enum's value.

A label is singular, optional, repeated, packed or map, with " deprecated" where that applies.
"""

import argparse
import importlib
from collections.abc import Iterator
from pathlib import Path

from google.protobuf.descriptor_pb2 import (
    DescriptorProto,
    FieldDescriptorProto,
    FileDescriptorProto,
    FileDescriptorSet,
)

# The messages and enums to export from each file; None stands for all of them.
WANTED: dict[str, set[str] | None] = {
    "tensorflow/core/framework/allocation_description.proto": None,
    "tensorflow/core/framework/log_memory.proto": None,
    "tensorflow/core/framework/step_stats.proto": None,
    "tensorflow/core/framework/tensor_description.proto": None,
    "tensorflow/core/framework/tensor_shape.proto": None,
    "tensorflow/core/framework/types.proto": {"tensorflow.DataType"},
    "tensorflow/core/protobuf/config.proto": {"tensorflow.RunMetadata"},
    "xla/tsl/protobuf/bfc_memory_map.proto": None,
    "tsl/profiler/protobuf/xplane.proto": None,
}

# Element types that releases after 2.19 write. Each has a _REF form too, numbered 100 higher.
LATER_DATA_TYPES = {"DT_INT2": 31, "DT_UINT2": 32, "DT_FLOAT4_E2M1FN": 33}

Row = tuple[str, ...]


def type_of(field: FieldDescriptorProto) -> str:
    scalar = FieldDescriptorProto.Type.Name(field.type).removeprefix("TYPE_").lower()
    return field.type_name.removeprefix(".") or scalar


def label_of(field: FieldDescriptorProto) -> str:
    if field.label != field.LABEL_REPEATED:
        return "optional" if field.HasField("oneof_index") else "singular"
    packable = field.type not in (field.TYPE_STRING, field.TYPE_BYTES, field.TYPE_MESSAGE)
    unpacked = field.options.HasField("packed") and not field.options.packed
    return "packed" if packable and not unpacked else "repeated"


def message_rows(scope: str, message: DescriptorProto) -> Iterator[Row]:
    name = f"{scope}.{message.name}"
    maps: dict[str, str] = {}
    for nested in message.nested_type:
        if nested.options.map_entry:
            maps[f"{name}.{nested.name}"] = ",".join(map(type_of, nested.field))
        else:
            yield from message_rows(name, nested)
    for field in message.field:
        kind = type_of(field)
        label = "map" if kind in maps else label_of(field)
        if field.options.deprecated:
            label += " deprecated"
        yield name, field.name, str(field.number), maps.get(kind, kind), label


def file_rows(file: FileDescriptorProto) -> Iterator[Row]:
    for message in file.message_type:
        yield from message_rows(file.package, message)
    for enum in file.enum_type:
        values = {value.name: value.number for value in enum.value}
        if enum.name == "DataType":
            for name, number in LATER_DATA_TYPES.items():
                values = {name: number, f"{name}_REF": number + 100} | values
        for name in sorted(values, key=values.__getitem__):
            yield f"{file.package}.{enum.name}", name, str(values[name])


def installed_files() -> Iterator[FileDescriptorProto]:
    # These bring in all the others.
    pending = [
        importlib.import_module(f"tensorflow.core.{module}_pb2").DESCRIPTOR
        for module in (
            "protobuf.config",
            "protobuf.bfc_memory_map",
            "framework.log_memory",
            "profiler.protobuf.xplane",
        )
    ]
    while pending:
        file = pending.pop()
        pending.extend(file.dependencies)
        yield FileDescriptorProto.FromString(file.serialized_pb)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("descriptor_set", nargs="?", type=Path)
    source: Path | None = parser.parse_args().descriptor_set
    found = FileDescriptorSet.FromString(source.read_bytes()).file if source else installed_files()
    files = {file.name: file for file in found}
    for path, names in WANTED.items():
        for row in file_rows(files[path]):
            if names is None or row[0] in names:
                print(*row, sep="\t")


if __name__ == "__main__":
    main()
