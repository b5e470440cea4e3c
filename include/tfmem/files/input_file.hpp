#pragma once

#include <cerrno>
#include <cstddef>
#include <cstdint>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <type_traits>
#include <utility>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/core/stream.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What the loaders and readers read: a path or a `std::istream`, either of which converts to it.
/// It never seeks, so a pipe will do. If it cannot be opened, the call that reads it says so.
class InputFile {
 public:
  template <class Path>
    requires std::is_convertible_v<const Path&, std::filesystem::path>
  InputFile(const Path& path) {
    open(path);
  }

  /// `stream` is in binary mode and outlives this. It is read ahead in blocks. `name` is for
  /// errors.
  InputFile(std::istream& stream, std::string name = {})
      : stream_(&stream), name_(std::move(name)) {
    if (stream.fail()) failure_ = named(detail::read_error());
  }

  /// Has `report` called after each block, with the number of bytes read so far.
  void on_progress(std::function<void(std::uint64_t)> report) { report_ = std::move(report); }

  /// The bytes ahead: `size` or more, unless the file ends or fails first. Good until the next
  /// call that reads past them. Memory grows with the bytes that arrive, not with `size`.
  std::string_view peek(std::size_t size) {
    while (end_ - begin_ < size && !failure_ && stream_->good()) read_block();
    return {buffer_.data() + begin_, end_ - begin_};
  }

  /// Passes `size` bytes, or all that are left, without holding them. Returns whether all came.
  bool skip(std::uint64_t size) {
    while (size > end_ - begin_) {
      size -= end_ - begin_;
      begin_ = end_;
      if (peek(1).empty()) return false;
    }
    begin_ += static_cast<std::size_t>(size);
    return true;
  }

  /// The number of bytes passed.
  [[nodiscard]] std::uint64_t position() const { return bytes_read_ - (end_ - begin_); }

  /// Why the file could not be opened, or read to its end.
  [[nodiscard]] const std::optional<Error>& failure() const { return failure_; }

  /// Puts the file's name in `error`.
  [[nodiscard]] Error named(Error error) const {
    error.file = name_;
    return error;
  }

 private:
  void open(const std::filesystem::path& path) {
    const std::u8string name = path.u8string();
    name_.assign(name.begin(), name.end());
    if (std::error_code ignored; std::filesystem::is_directory(path, ignored)) {
      failure_ = named({.code = ErrorCode::io, .cause = "a directory, not a file"});
      return;
    }
    errno = 0;
    owned_ = std::make_unique<std::ifstream>(path, std::ios::binary);
    stream_ = owned_.get();
    if (stream_->fail()) {
      const std::string why = errno != 0 ? ": " + std::generic_category().message(errno) : "";
      failure_ = named({.code = ErrorCode::io, .cause = "cannot be opened" + why});
    }
  }

  void read_block() {
    constexpr std::size_t block_size = std::size_t{64} << 10;
    if (begin_ != 0) std::memmove(buffer_.data(), buffer_.data() + begin_, end_ - begin_);
    end_ -= std::exchange(begin_, 0);
    if (buffer_.size() < end_ + block_size) buffer_.resize(end_ + block_size);

    // Meeting the end sets `failbit`, which must not throw here.
    const auto exceptions = stream_->exceptions();
    stream_->exceptions(std::ios::goodbit);
    stream_->read(&buffer_[end_], block_size);
    const auto count = static_cast<std::size_t>(stream_->gcount());
    stream_->clear(stream_->rdstate() & ~std::ios::failbit);
    stream_->exceptions(exceptions);

    end_ += count;
    bytes_read_ += count;
    if (stream_->bad()) failure_ = named(detail::read_error());
    if (report_) report_(bytes_read_);
  }

  std::unique_ptr<std::ifstream> owned_;
  std::istream* stream_ = nullptr;
  std::string name_;
  std::optional<Error> failure_;
  std::function<void(std::uint64_t)> report_;

  std::string buffer_;
  std::size_t begin_ = 0;
  std::size_t end_ = 0;
  std::uint64_t bytes_read_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE
