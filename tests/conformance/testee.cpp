// Answers protobuf's conformance runner, on standard input and output. With `--binary-only` it
// skips every test that involves JSON or text.

#include <cstddef>
#include <iostream>
#include <optional>
#include <string>
#include <string_view>

#include <tfmem/binary.hpp>
#include <tfmem/json.hpp>
#include <tfmem/text.hpp>
#include <tfmem/well_known.hpp>

#include "protocol.hpp"
#include "test_all_types.hpp"

namespace conformance {
namespace {

constexpr tfmem::AnyTypes any_types =
    tfmem::any_types<TestAllTypesProto3, tfmem::Any, tfmem::Duration, tfmem::Empty,
                     tfmem::FieldMask, tfmem::Int32Value, tfmem::Struct, tfmem::Timestamp,
                     tfmem::Value>;

tfmem::Result<TestAllTypesProto3> parse(const Request& request) {
  const tfmem::ParseOptions options{
      .ignore_unknown_fields = request.category == Category::json_ignoring_unknown,
      .any_types = any_types};
  if (request.json) return tfmem::from_json<TestAllTypesProto3>(*request.json, options);
  if (request.text) return tfmem::from_text<TestAllTypesProto3>(*request.text, options);
  return tfmem::decode<TestAllTypesProto3>(request.binary.value_or(""));
}

Response print(TestAllTypesProto3& message, const Request& request) {
  if (request.output == Format::text) {
    if (!request.print_unknown_fields) tfmem::discard_unknown_fields(message);
    return {.text = tfmem::to_text(message, {.any_types = any_types})};
  }
  const bool json = request.output == Format::json;
  const auto output =
      json ? tfmem::to_json(message, {.any_types = any_types}) : tfmem::encode(message);
  if (!output) return {.serialize_error = output.error().message()};
  return json ? Response{.json = *output} : Response{.binary = *output};
}

Response answer(const Request& request, bool binary_only) {
  // The runner opens by asking which failures to expect: none.
  if (request.message_type == "conformance.FailureSet") return {.binary = ""};
  if (request.message_type != "protobuf_test_messages.proto3.TestAllTypesProto3") {
    return {.skipped = "not proto3"};
  }
  if (binary_only && !(request.binary && request.output == Format::binary)) {
    return {.skipped = "not binary"};
  }
  auto message = parse(request);
  if (!message) return {.parse_error = message.error().message()};
  return print(*message, request);
}

// Each message follows its size, which takes four bytes, least significant first.
constexpr int size_bits = 32;

std::optional<std::string> receive() {
  std::size_t size = 0;
  for (int shift = 0; shift < size_bits; shift += 8) {
    size |= static_cast<std::size_t>(std::cin.get()) << shift;
  }
  if (!std::cin) return std::nullopt;
  std::string bytes(size, '\0');
  if (!std::cin.read(bytes.data(), static_cast<std::streamsize>(size))) return std::nullopt;
  return bytes;
}

void send(std::string_view bytes) {
  for (int shift = 0; shift < size_bits; shift += 8) {
    std::cout.put(static_cast<char>(bytes.size() >> shift));
  }
  std::cout << bytes << std::flush;
}

}  // namespace
}  // namespace conformance

int main(int argc, char** argv) {
  using namespace conformance;
  const bool binary_only = argc > 1 && std::string_view(argv[1]) == "--binary-only";
  while (const auto bytes = receive()) {
    send(tfmem::encode(answer(tfmem::decode<Request>(*bytes).value(), binary_only)).value());
  }
}
