#pragma once

// Making and showing bytes, with none of the library's code.

#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <string_view>

namespace support {

std::string to_hex(std::string_view bytes);
/// Spaces are ignored.
std::string from_hex(std::string_view hex);

std::string repeat(std::string_view piece, std::size_t count);

std::string varint(std::uint64_t value);
std::string varint_field(std::uint32_t number, std::uint64_t value);
std::string payload_field(std::uint32_t number, std::string_view payload);
std::string group_field(std::uint32_t number, std::string_view content);
/// `innermost` inside `depth` length-delimited fields.
std::string nested_fields(std::uint32_t number, std::size_t depth, std::string_view innermost = {});

/// A heap block of exactly its size, so that AddressSanitizer sees any access past either end.
class ExactBuffer {
 public:
  explicit ExactBuffer(std::size_t size) : data_(std::make_unique<char[]>(size)), size_(size) {}
  explicit ExactBuffer(std::string_view bytes);

  [[nodiscard]] char* data() { return data_.get(); }
  [[nodiscard]] const char* data() const { return data_.get(); }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] std::string_view view() const { return {data_.get(), size_}; }

 private:
  std::unique_ptr<char[]> data_;
  std::size_t size_;
};

}  // namespace support
