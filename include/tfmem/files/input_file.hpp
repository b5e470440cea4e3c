#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <istream>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <utility>

#include "tfmem/core/error.hpp"
#include "tfmem/detail/memory/file/buffered_input.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// What the loaders and readers read: a path or a `std::istream`, either of which converts to it.
/// It never seeks, so a pipe will do. If it cannot be opened, the call that reads it says so.
/// One that has been moved from can only be destroyed or assigned to.
class InputFile {
 public:
  template <class Path>
    requires std::is_convertible_v<const Path&, std::filesystem::path>
  InputFile(const Path& path) {
    input_->open(path);
  }

  /// `stream` is in binary mode and outlives this. It is read ahead, but only as far as its bytes
  /// have arrived. `name` is for errors.
  InputFile(std::istream& stream, std::string name = {}) {
    input_->stream = &stream;
    input_->name = std::move(name);
    if (stream.fail()) input_->fail(detail::read_error().cause);
  }

  /// Has `report` called after each block, with the number of bytes read so far.
  void on_progress(std::function<void(std::uint64_t)> report) {
    input_->progress = std::move(report);
  }

  /// The bytes ahead: `size` or more, unless the file ends or fails first. Good until the next
  /// call that reads past them. Memory grows with the bytes that there are, not with `size`.
  std::string_view peek(std::size_t size) {
    if (input_->ahead().size() < size) input_->fill(size);
    return input_->ahead();
  }

  /// Passes `size` bytes, or all that are left, without holding them. Returns whether all came.
  bool skip(std::uint64_t size) { return input_->skip(size); }

  /// The number of bytes passed.
  [[nodiscard]] std::uint64_t position() const {
    return input_->bytes_read - input_->ahead().size();
  }

  /// Known for a regular file that was given by its path.
  [[nodiscard]] std::optional<std::uint64_t> size() const { return input_->size; }

  [[nodiscard]] const std::string& name() const { return input_->name; }

  /// Why the file could not be opened, or read to its end.
  [[nodiscard]] const std::optional<Error>& failure() const { return input_->failure; }

  /// Puts the file's name in `error`.
  [[nodiscard]] Error named(Error error) const {
    error.file = name();
    return error;
  }

 private:
  std::unique_ptr<detail::BufferedInput> input_ = std::make_unique<detail::BufferedInput>();
};

}  // namespace tfmem::inline TFMEM_RELEASE
