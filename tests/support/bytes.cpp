#include "support/bytes.hpp"

namespace support {
namespace {

constexpr std::string_view hex_digits = "0123456789abcdef";

std::string tag(std::uint32_t number, unsigned wire_type) {
  return varint(std::uint64_t{number} << 3 | wire_type);
}

}  // namespace

std::string to_hex(std::string_view bytes) {
  std::string hex;
  for (const char byte : bytes) {
    hex += hex_digits[static_cast<unsigned char>(byte) / 16U];
    hex += hex_digits[static_cast<unsigned char>(byte) % 16U];
  }
  return hex;
}

std::string from_hex(std::string_view hex) {
  std::string bytes;
  for (std::size_t at = 0; at < hex.size(); ++at) {
    if (hex[at] == ' ') continue;
    const std::size_t high = hex_digits.find(hex[at]);
    bytes += static_cast<char>(high * 16 + hex_digits.find(hex.at(++at)));
  }
  return bytes;
}

std::string repeat(std::string_view piece, std::size_t count) {
  std::string whole(piece);
  const std::size_t size = piece.size() * count;
  while (whole.size() < size) whole += whole;
  whole.resize(size);
  return whole;
}

std::string varint(std::uint64_t value) {
  std::string bytes;
  for (; value >= 128; value /= 128) bytes += static_cast<char>(value % 128 + 128);
  return bytes + static_cast<char>(value);
}

std::string varint_field(std::uint32_t number, std::uint64_t value) {
  return tag(number, 0) + varint(value);
}

std::string payload_field(std::uint32_t number, std::string_view payload) {
  return nested_fields(number, 1, payload);
}

std::string group_field(std::uint32_t number, std::string_view content) {
  return tag(number, 3).append(content) + tag(number, 4);
}

std::string nested_fields(std::uint32_t number, std::size_t depth, std::string_view innermost) {
  std::string reversed_heads;
  for (std::size_t level = 0; level < depth; ++level) {
    const std::string head = tag(number, 2) + varint(reversed_heads.size() + innermost.size());
    reversed_heads.append(head.rbegin(), head.rend());
  }
  return std::string(reversed_heads.rbegin(), reversed_heads.rend()).append(innermost);
}

ExactBuffer::ExactBuffer(std::string_view bytes) : ExactBuffer(bytes.size()) {
  bytes.copy(data_.get(), size_);
}

}  // namespace support
