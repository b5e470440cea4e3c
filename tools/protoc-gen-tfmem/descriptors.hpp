#pragma once

// The parts of descriptor.proto and plugin.proto that the generator reads and writes. Enums are
// held as numbers, and text that protoc does not check as bytes.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include <tfmem/schema.hpp>

namespace generator {

inline constexpr tfmem::FieldOptions as_bytes{.type = tfmem::FieldType::bytes};

struct CppFeatures {
  std::optional<bool> legacy_closed_enum{};
};

constexpr auto tfmem_schema(tfmem::Type<CppFeatures>) {
  return tfmem::message("pb.CppFeatures",
                        tfmem::field(1, "legacy_closed_enum", &CppFeatures::legacy_closed_enum));
}

/// Zero leaves a feature as the enclosing scope has it.
struct FeatureSet {
  std::int32_t field_presence = 0;
  std::int32_t enum_type = 0;
  std::int32_t repeated_field_encoding = 0;
  std::int32_t utf8_validation = 0;
  std::int32_t message_encoding = 0;
  std::optional<CppFeatures> cpp{};
};

constexpr auto tfmem_schema(tfmem::Type<FeatureSet>) {
  using T = FeatureSet;
  return tfmem::message("google.protobuf.FeatureSet",
                        tfmem::field(1, "field_presence", &T::field_presence),
                        tfmem::field(2, "enum_type", &T::enum_type),
                        tfmem::field(3, "repeated_field_encoding", &T::repeated_field_encoding),
                        tfmem::field(4, "utf8_validation", &T::utf8_validation),
                        tfmem::field(5, "message_encoding", &T::message_encoding),
                        tfmem::field(1000, "cpp", &T::cpp));
}

/// The options of a file, oneof or enum, which keep their features under different numbers.
template <std::uint32_t features_number>
struct Options {
  std::optional<FeatureSet> features{};
};

template <std::uint32_t features_number>
constexpr auto tfmem_schema(tfmem::Type<Options<features_number>>) {
  return tfmem::message(
      "Options",
      tfmem::field(features_number, "features", &Options<features_number>::features));
}

struct FieldProto {
  static constexpr std::int32_t required = 2;
  static constexpr std::int32_t repeated = 3;
  static constexpr std::int32_t group = 10;

  struct Options {
    std::optional<bool> packed{};
    bool deprecated = false;
    std::optional<FeatureSet> features{};
  };

  std::string name{};
  std::int32_t number = 0;
  std::int32_t label = 0;
  /// A `tfmem::FieldType`, or `group`.
  std::int32_t type = 0;
  std::string type_name{};
  std::optional<std::string> default_value{};
  std::optional<Options> options{};
  std::optional<std::uint32_t> oneof_index{};
  std::optional<std::string> json_name{};
  bool proto3_optional = false;
};

constexpr auto tfmem_schema(tfmem::Type<FieldProto::Options>) {
  using T = FieldProto::Options;
  return tfmem::message("google.protobuf.FieldOptions",
                        tfmem::field(2, "packed", &T::packed),
                        tfmem::field(3, "deprecated", &T::deprecated),
                        tfmem::field(21, "features", &T::features));
}

constexpr auto tfmem_schema(tfmem::Type<FieldProto>) {
  using T = FieldProto;
  return tfmem::message("google.protobuf.FieldDescriptorProto",
                        tfmem::field(1, "name", &T::name),
                        tfmem::field(3, "number", &T::number),
                        tfmem::field(4, "label", &T::label),
                        tfmem::field(5, "type", &T::type),
                        tfmem::field(6, "type_name", &T::type_name),
                        tfmem::field(7, "default_value", &T::default_value, as_bytes),
                        tfmem::field(8, "options", &T::options),
                        tfmem::field(9, "oneof_index", &T::oneof_index),
                        tfmem::field(10, "json_name", &T::json_name, as_bytes),
                        tfmem::field(17, "proto3_optional", &T::proto3_optional));
}

struct OneofProto {
  std::string name{};
  std::optional<Options<1>> options{};
};

constexpr auto tfmem_schema(tfmem::Type<OneofProto>) {
  return tfmem::message("google.protobuf.OneofDescriptorProto",
                        tfmem::field(1, "name", &OneofProto::name),
                        tfmem::field(2, "options", &OneofProto::options));
}

struct EnumProto {
  struct Json {
    std::optional<std::string> string{};
  };
  struct ValueOptions {
    /// The extension `pb.enumvalue.json`.
    std::optional<Json> json{};
  };
  struct Value {
    std::string name{};
    std::int32_t number = 0;
    std::optional<ValueOptions> options{};
  };

  std::string name{};
  std::vector<Value> value{};
  std::optional<Options<7>> options{};
};

constexpr auto tfmem_schema(tfmem::Type<EnumProto::Json>) {
  return tfmem::message("pb.enumvalue.JsonEnumValueOptions",
                        tfmem::field(1, "string", &EnumProto::Json::string, as_bytes));
}

constexpr auto tfmem_schema(tfmem::Type<EnumProto::ValueOptions>) {
  return tfmem::message("google.protobuf.EnumValueOptions",
                        tfmem::field(998, "json", &EnumProto::ValueOptions::json));
}

constexpr auto tfmem_schema(tfmem::Type<EnumProto::Value>) {
  return tfmem::message("google.protobuf.EnumValueDescriptorProto",
                        tfmem::field(1, "name", &EnumProto::Value::name),
                        tfmem::field(2, "number", &EnumProto::Value::number),
                        tfmem::field(3, "options", &EnumProto::Value::options));
}

constexpr auto tfmem_schema(tfmem::Type<EnumProto>) {
  return tfmem::message("google.protobuf.EnumDescriptorProto",
                        tfmem::field(1, "name", &EnumProto::name),
                        tfmem::field(2, "value", &EnumProto::value),
                        tfmem::field(3, "options", &EnumProto::options));
}

struct MessageProto {
  struct Options {
    bool message_set_wire_format = false;
    bool map_entry = false;
    std::optional<FeatureSet> features{};
  };
  /// `end` is not included.
  struct Range {
    std::int32_t start = 0;
    std::int32_t end = 0;
  };

  std::string name{};
  std::vector<FieldProto> field{};
  std::vector<MessageProto> nested_type{};
  std::vector<EnumProto> enum_type{};
  std::optional<Options> options{};
  std::vector<OneofProto> oneof_decl{};
  std::vector<Range> reserved_range{};
  std::vector<std::string> reserved_name{};
};

constexpr auto tfmem_schema(tfmem::Type<MessageProto::Options>) {
  using T = MessageProto::Options;
  return tfmem::message("google.protobuf.MessageOptions",
                        tfmem::field(1, "message_set_wire_format", &T::message_set_wire_format),
                        tfmem::field(7, "map_entry", &T::map_entry),
                        tfmem::field(12, "features", &T::features));
}

constexpr auto tfmem_schema(tfmem::Type<MessageProto::Range>) {
  return tfmem::message("google.protobuf.DescriptorProto.ReservedRange",
                        tfmem::field(1, "start", &MessageProto::Range::start),
                        tfmem::field(2, "end", &MessageProto::Range::end));
}

constexpr auto tfmem_schema(tfmem::Type<MessageProto>) {
  using T = MessageProto;
  return tfmem::message("google.protobuf.DescriptorProto",
                        tfmem::field(1, "name", &T::name),
                        tfmem::field(2, "field", &T::field),
                        tfmem::field(3, "nested_type", &T::nested_type),
                        tfmem::field(4, "enum_type", &T::enum_type),
                        tfmem::field(7, "options", &T::options),
                        tfmem::field(8, "oneof_decl", &T::oneof_decl),
                        tfmem::field(9, "reserved_range", &T::reserved_range),
                        tfmem::field(10, "reserved_name", &T::reserved_name, as_bytes));
}

/// The field numbers and list indexes that lead from a `FileProto` to one of its declarations.
using Path = std::vector<std::int32_t>;

struct Location {
  Path path{};
  std::string leading_comments{};
  std::string trailing_comments{};
  std::vector<std::string> leading_detached_comments{};
};

constexpr auto tfmem_schema(tfmem::Type<Location>) {
  using T = Location;
  return tfmem::message(
      "google.protobuf.SourceCodeInfo.Location",
      tfmem::field(1, "path", &T::path),
      tfmem::field(3, "leading_comments", &T::leading_comments, as_bytes),
      tfmem::field(4, "trailing_comments", &T::trailing_comments, as_bytes),
      tfmem::field(6, "leading_detached_comments", &T::leading_detached_comments, as_bytes));
}

struct FileProto {
  struct Source {
    std::vector<Location> location{};
  };

  std::string name{};
  std::string package{};
  std::vector<std::string> dependency{};
  std::vector<MessageProto> message_type{};
  std::vector<EnumProto> enum_type{};
  std::optional<Options<50>> options{};
  std::optional<Source> source_code_info{};
  std::vector<std::uint32_t> public_dependency{};
  /// Empty for proto2.
  std::string syntax{};
  std::int32_t edition = 0;
};

constexpr auto tfmem_schema(tfmem::Type<FileProto::Source>) {
  return tfmem::message("google.protobuf.SourceCodeInfo",
                        tfmem::field(1, "location", &FileProto::Source::location));
}

constexpr auto tfmem_schema(tfmem::Type<FileProto>) {
  using T = FileProto;
  return tfmem::message("google.protobuf.FileDescriptorProto",
                        tfmem::field(1, "name", &T::name, as_bytes),
                        tfmem::field(2, "package", &T::package),
                        tfmem::field(3, "dependency", &T::dependency, as_bytes),
                        tfmem::field(4, "message_type", &T::message_type),
                        tfmem::field(5, "enum_type", &T::enum_type),
                        tfmem::field(8, "options", &T::options),
                        tfmem::field(9, "source_code_info", &T::source_code_info),
                        tfmem::field(10, "public_dependency", &T::public_dependency),
                        tfmem::field(12, "syntax", &T::syntax),
                        tfmem::field(14, "edition", &T::edition));
}

struct Request {
  std::vector<std::string> file_to_generate{};
  std::string parameter{};
  /// Those files and all that they import, each after its imports.
  std::vector<FileProto> proto_file{};
};

constexpr auto tfmem_schema(tfmem::Type<Request>) {
  return tfmem::message("google.protobuf.compiler.CodeGeneratorRequest",
                        tfmem::field(1, "file_to_generate", &Request::file_to_generate, as_bytes),
                        tfmem::field(2, "parameter", &Request::parameter, as_bytes),
                        tfmem::field(15, "proto_file", &Request::proto_file));
}

struct Response {
  struct File {
    std::string name{};
    std::string content{};
  };

  std::string error{};
  std::uint64_t supported_features = 0;
  std::int32_t minimum_edition = 0;
  std::int32_t maximum_edition = 0;
  std::vector<File> file{};
};

constexpr auto tfmem_schema(tfmem::Type<Response::File>) {
  return tfmem::message("google.protobuf.compiler.CodeGeneratorResponse.File",
                        tfmem::field(1, "name", &Response::File::name, as_bytes),
                        tfmem::field(15, "content", &Response::File::content, as_bytes));
}

constexpr auto tfmem_schema(tfmem::Type<Response>) {
  using T = Response;
  return tfmem::message("google.protobuf.compiler.CodeGeneratorResponse",
                        tfmem::field(1, "error", &T::error, as_bytes),
                        tfmem::field(2, "supported_features", &T::supported_features),
                        tfmem::field(3, "minimum_edition", &T::minimum_edition),
                        tfmem::field(4, "maximum_edition", &T::maximum_edition),
                        tfmem::field(15, "file", &T::file));
}

}  // namespace generator
