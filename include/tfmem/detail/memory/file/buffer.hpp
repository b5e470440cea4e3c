#pragma once

#include <cstddef>
#include <cstdlib>
#include <memory>

#include "tfmem/core/version.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Room for bytes. Unlike a string it grows by `realloc`, which remaps a large block instead of
/// copying it, so a pipe's content is not held twice.
class Buffer {
 public:
  [[nodiscard]] char* data() const { return bytes_.get(); }
  [[nodiscard]] std::size_t capacity() const { return bytes_ ? capacity_ : 0; }

  /// Keeps the content. Returns false if there is no such memory.
  [[nodiscard]] bool grow_to(std::size_t capacity) {
    char* const old = bytes_.release();
    char* const grown = static_cast<char*>(std::realloc(old, capacity));
    if (grown == nullptr) {
      bytes_.reset(old);
      return false;
    }
    bytes_.reset(grown);
    capacity_ = capacity;
    return true;
  }

 private:
  struct Free {
    void operator()(char* bytes) const { std::free(bytes); }
  };

  std::unique_ptr<char, Free> bytes_;
  std::size_t capacity_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
