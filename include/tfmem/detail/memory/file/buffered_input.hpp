#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <istream>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/stream.hpp"
#include "tfmem/detail/memory/file/buffer.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// The state of an `InputFile`: a stream, and the bytes that were read from it but not yet passed.
struct BufferedInput {
  static constexpr std::size_t block_size = std::size_t{64} << 10;

  std::ifstream owned;
  std::istream* stream = nullptr;
  std::string name;
  std::optional<std::uint64_t> size;
  std::optional<Error> failure;
  std::function<void(std::uint64_t)> progress;

  Buffer buffer;
  std::size_t begin = 0;
  std::size_t end = 0;
  std::uint64_t bytes_read = 0;

  [[nodiscard]] std::string_view ahead() const { return {buffer.data() + begin, end - begin}; }

  void fail(std::string cause) {
    failure = Error{.code = ErrorCode::io, .cause = std::move(cause), .file = name};
  }

  void open(const std::filesystem::path& path) {
#ifdef _WIN32
    const std::u8string utf8 = path.u8string();
    name.assign(reinterpret_cast<const char*>(utf8.data()), utf8.size());
#else
    name = path.native();
#endif
    std::error_code irregular;
    if (std::filesystem::is_directory(path, irregular)) return fail("a directory, not a file");
    if (const auto bytes = std::filesystem::file_size(path, irregular); !irregular) size = bytes;
    errno = 0;
    owned.open(path, std::ios::binary);
    stream = &owned;
    if (!stream->fail()) return;
    const int why = errno;
    fail(why == 0 ? "cannot be opened"
                  : "cannot be opened: " + std::generic_category().message(why));
  }

  /// Reads until `wanted` bytes are ahead, or the stream ends or fails.
  void fill(std::size_t wanted) {
    while (end - begin < wanted && !failure && stream->good() && make_room(wanted)) {
      read_block(wanted - (end - begin));
    }
  }

  bool skip(std::uint64_t count) {
    while (count > end - begin) {
      count -= end - begin;
      begin = end;
      fill(1);
      if (begin == end) return false;
    }
    begin += static_cast<std::size_t>(count);
    return true;
  }

 private:
  bool make_room(std::size_t wanted) {
    if (begin != 0) std::memmove(buffer.data(), buffer.data() + begin, end - begin);
    end -= std::exchange(begin, 0);
    if (buffer.capacity() - end >= block_size) return true;
    // What a regular file is known to have gets its room at once.
    std::uint64_t more = end / 4;
    if (size && *size >= bytes_read && *size - bytes_read <= wanted - end)
      more = *size - bytes_read;
    const std::uint64_t capacity = end + more + block_size;
    if (capacity <= PTRDIFF_MAX && buffer.grow_to(static_cast<std::size_t>(capacity))) return true;
    fail("there is not enough memory to read it");
    return false;
  }

  /// Reads up to a block, and gives its size. A pipe may stay open and silent for long, so this
  /// waits only for the `missing` bytes, and takes whatever else has arrived.
  std::streamsize read_from_stream(char* block, std::size_t missing) const {
    constexpr auto room = static_cast<std::streamsize>(block_size);
    if (missing > 1) {
      const auto needed = missing < block_size ? static_cast<std::streamsize>(missing) : room;
      const std::streamsize count = stream->read(block, needed).gcount();
      return count + stream->readsome(block + count, room - count);
    }
    if (const std::streamsize count = stream->readsome(block, room); count != 0) return count;
    if (stream->peek() == std::istream::traits_type::eof()) return 0;
    if (const std::streamsize count = stream->readsome(block, room); count != 0) return count;
    // Some streams, such as `std::cin`, do not tell what has arrived. They are read by the line.
    const std::streamsize count = stream->getline(block, room).gcount();
    if (stream->good()) block[count - 1] = '\n';
    return count;
  }

  void read_block(std::size_t missing) {
    // Meeting the end sets `failbit`, which must not throw here.
    const auto exceptions = stream->exceptions();
    stream->exceptions(std::ios::goodbit);
    const auto count = static_cast<std::size_t>(read_from_stream(buffer.data() + end, missing));
    stream->clear(stream->rdstate() & ~std::ios::failbit);
    stream->exceptions(exceptions);

    end += count;
    bytes_read += count;
    if (stream->bad()) fail(read_error().cause);
    if (progress) progress(bytes_read);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
