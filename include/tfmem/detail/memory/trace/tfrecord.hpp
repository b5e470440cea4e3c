#pragma once

// TFRecord framing: a 64-bit length, its checksum, the data, and the data's checksum.

#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/detail/core/endian.hpp"
#include "tfmem/detail/memory/trace/crc32c.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::size_t tfrecord_checksum_size = 4;
inline constexpr std::size_t tfrecord_header_size = 8 + tfrecord_checksum_size;

inline std::uint32_t tfrecord_checksum(std::string_view bytes) {
  return std::rotr(crc32c(bytes), 15) + 0xa282'ead8U;
}

/// Whether the first `size` bytes are followed by their checksum.
inline bool checksum_follows(std::string_view bytes, std::size_t size) {
  return bytes.size() >= size + tfrecord_checksum_size &&
         tfrecord_checksum(bytes.substr(0, size)) == load<std::uint32_t>(bytes.data() + size);
}

inline bool starts_with_tfrecord(std::string_view bytes) { return checksum_follows(bytes, 8); }

class TfRecordFraming {
 public:
  /// The next record's data, good until `file` is read again; nothing at the end. A call after an
  /// error goes on to the next record, if the damage leaves a way to find it.
  Result<std::optional<std::string_view>> next(InputFile& file, std::size_t max_bytes) {
    const std::uint64_t start = file.position();
    if (lost_) return std::nullopt;
    const std::string_view header = file.peek(tfrecord_header_size);
    if (header.empty()) return std::nullopt;
    if (header.size() < tfrecord_header_size) return cut(file, start);
    if (!starts_with_tfrecord(header)) {
      lost_ = true;
      return at(start, {.code = ErrorCode::checksum,
                        .cause = start == 0 ? "not an event file: no record begins"
                                            : "a damaged record length hides all that follows it"});
    }
    const auto length = load<std::uint64_t>(&header.front());
    file.skip(tfrecord_header_size);
    if (length > max_bytes || length > SIZE_MAX - tfrecord_checksum_size) {
      if (!file.skip(length) || !file.skip(tfrecord_checksum_size)) return cut(file, start);
      return at(start, size_limit_error(max_bytes));
    }

    const auto size = static_cast<std::size_t>(length);
    const std::string_view body = file.peek(size + tfrecord_checksum_size);
    if (body.size() < size + tfrecord_checksum_size) return cut(file, start);
    file.skip(size + tfrecord_checksum_size);
    if (checksum_follows(body, size)) return body.substr(0, size);
    return at(start, {.code = ErrorCode::checksum, .cause = "a wrong checksum in the record"});
  }

 private:
  static Error at(std::uint64_t offset, Error error) {
    error.offset = offset;
    return error;
  }

  Error cut(const InputFile& file, std::uint64_t start) {
    lost_ = true;
    if (const auto& failure = file.failure()) return *failure;
    return at(start,
              {.code = ErrorCode::truncated, .cause = "the file is cut short in the record"});
  }

  /// Whether damage has hidden where the next record begins.
  bool lost_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
