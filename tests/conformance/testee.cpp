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

#include "protocol.hpp"
#include "test_all_types.hpp"

namespace conformance {
namespace {

tfmem::Result<TestAllTypesProto3> parse(const Request& request) {
  if (request.json) {
    return tfmem::from_json<TestAllTypesProto3>(
        *request.json,
        {.ignore_unknown_fields = request.category == Category::json_ignoring_unknown});
  }
  if (request.text) return tfmem::from_text<TestAllTypesProto3>(*request.text);
  return tfmem::decode<TestAllTypesProto3>(request.binary.value_or(""));
}

/// A well-known type is no reason to refuse a message, so meeting one never counts as a pass.
Response failure(const tfmem::Error& error, std::optional<std::string> Response::* reason) {
  Response response;
  response.*(error.code == tfmem::ErrorCode::not_modelled ? &Response::skipped : reason) =
      error.message();
  return response;
}

Response print(TestAllTypesProto3& message, const Request& request) {
  if (request.output == Format::text) {
    if (!request.print_unknown_fields) tfmem::discard_unknown_fields(message);
    return {.text = tfmem::to_text(message)};
  }
  const bool json = request.output == Format::json;
  const auto output = json ? tfmem::to_json(message) : tfmem::encode(message);
  if (!output) return failure(output.error(), &Response::serialize_error);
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
  if (!message) return failure(message.error(), &Response::parse_error);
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
