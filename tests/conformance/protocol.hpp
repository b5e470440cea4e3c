#pragma once

// What the conformance runner and a testee say to each other; only the fields that ours uses.

#include <cstdint>
#include <optional>
#include <string>

#include <tfmem/schema.hpp>

namespace conformance {

enum class Format : std::int32_t { unspecified = 0, binary = 1, json = 2, text = 4 };

constexpr auto tfmem_schema(tfmem::Type<Format>) {
  using enum Format;
  return tfmem::enumeration<Format>(
      "conformance.WireFormat",
      {{"UNSPECIFIED", unspecified}, {"PROTOBUF", binary}, {"JSON", json}, {"TEXT_FORMAT", text}});
}

enum class Category : std::int32_t { unspecified = 0, json_ignoring_unknown = 3 };

constexpr auto tfmem_schema(tfmem::Type<Category>) {
  using enum Category;
  return tfmem::enumeration<Category>(
      "conformance.TestCategory",
      {{"UNSPECIFIED_TEST", unspecified},
       {"JSON_IGNORE_UNKNOWN_PARSING_TEST", json_ignoring_unknown}});
}

/// Holds one of the three payloads.
struct Request {
  std::optional<std::string> binary{};
  std::optional<std::string> json{};
  std::optional<std::string> text{};
  Format output = Format::unspecified;
  std::string message_type{};
  Category category = Category::unspecified;
  bool print_unknown_fields = false;
};

/// Payloads are bytes here, so that it is the parser under test that meets their bad UTF-8.
inline constexpr tfmem::FieldOptions payload{.type = tfmem::FieldType::bytes};

constexpr auto tfmem_schema(tfmem::Type<Request>) {
  return tfmem::message("conformance.ConformanceRequest",
                        tfmem::field(1, "protobuf_payload", &Request::binary, payload),
                        tfmem::field(2, "json_payload", &Request::json, payload),
                        tfmem::field(8, "text_payload", &Request::text, payload),
                        tfmem::field(3, "requested_output_format", &Request::output),
                        tfmem::field(4, "message_type", &Request::message_type),
                        tfmem::field(5, "test_category", &Request::category),
                        tfmem::field(9, "print_unknown_fields", &Request::print_unknown_fields));
}

/// Holds exactly one member.
struct Response {
  std::optional<std::string> binary{};
  std::optional<std::string> json{};
  std::optional<std::string> text{};
  std::optional<std::string> parse_error{};
  std::optional<std::string> serialize_error{};
  std::optional<std::string> skipped{};
};

constexpr auto tfmem_schema(tfmem::Type<Response>) {
  return tfmem::message("conformance.ConformanceResponse",
                        tfmem::field(3, "protobuf_payload", &Response::binary, payload),
                        tfmem::field(4, "json_payload", &Response::json),
                        tfmem::field(8, "text_payload", &Response::text),
                        tfmem::field(1, "parse_error", &Response::parse_error),
                        tfmem::field(6, "serialize_error", &Response::serialize_error),
                        tfmem::field(5, "skipped", &Response::skipped));
}

}  // namespace conformance
