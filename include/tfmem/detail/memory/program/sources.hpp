#pragma once

// The source lines of a program's instructions.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/names.hpp"
#include "tfmem/detail/memory/program/messages.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// TensorFlow gives one of its own files as the source of every operation, which tells nothing.
inline bool is_tensorflows_source(std::string_view source) {
  return source.find("tensorflow/python/") != std::string_view::npos ||
         source.find("tensorflow\\python\\") != std::string_view::npos;
}

class SourceLines {
 public:
  explicit SourceLines(const View<XlaModule>& module)
      : frames_(get<"stack_frame_index">(module).to_message()) {}

  /// As `file:line`. JAX gives only a stack frame, and older releases only the file and line.
  [[nodiscard]] std::optional<std::string> source_of(const View<XlaMetadata>& metadata) const {
    const std::string_view file = get<"source_file">(metadata);
    if (!file.empty()) return text_of(file, get<"source_line">(metadata));
    return line_of(get<"stack_frame_id">(metadata));
  }

  /// For work that an installed package does, the nearest caller that is in none.
  [[nodiscard]] std::optional<std::string> called_from(const View<XlaMetadata>& metadata) const {
    // The frames of a damaged program may form a ring.
    constexpr int deepest = 64;
    std::int32_t id = get<"stack_frame_id">(metadata);
    for (int depth = 0; depth < deepest; ++depth) {
      std::optional<std::string> line = line_of(id);
      if (!line) break;
      if (line->find("-packages") == std::string::npos) return depth != 0 ? line : std::nullopt;
      id = at(frames_.stack_frames, id)->parent_frame_id;
    }
    return std::nullopt;
  }

 private:
  /// Null for an id that names nothing.
  template <class T>
  static const T* at(const std::vector<T>& items, std::int32_t id) {
    return id > 0 && std::cmp_less_equal(id, items.size())
               ? &items[static_cast<std::size_t>(id - 1)]
               : nullptr;
  }

  static std::string text_of(std::string_view file, std::int32_t line) {
    return std::string(shortened(file)) + ":" + std::to_string(line);
  }

  [[nodiscard]] std::optional<std::string> line_of(std::int32_t frame_id) const {
    const XlaFrame* const frame = at(frames_.stack_frames, frame_id);
    const XlaFileLine* const place =
        frame != nullptr ? at(frames_.file_locations, frame->file_location_id) : nullptr;
    const std::string* const file =
        place != nullptr ? at(frames_.file_names, place->file_name_id) : nullptr;
    return file != nullptr ? std::optional(text_of(*file, place->line)) : std::nullopt;
  }

  XlaFrames frames_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
