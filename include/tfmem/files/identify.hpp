#pragma once

#include <optional>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/file/recognize.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// Tells a file's type from its first MiB, and leaves `file` where it was, to be handed to a loader
/// or reader. Text that is no message counts as a `memory_log`, whose records and reports may begin
/// anywhere. For a file that is often mistaken for one of these, the error says what to do.
inline Result<FileType> identify(InputFile& file, const LoadOptions& options = {}) {
  auto found = detail::examine(
      file, options,
      "TensorFlow profile, trace, memory dump, log or event file, nor a compiled XLA program");
  if (!found) return std::move(found).error();
  if (const std::optional<FileKind> kind = found->kind) return FileType{*kind, found->format};
  return FileType{FileKind::memory_log, FileFormat::text};
}

}  // namespace tfmem::inline TFMEM_RELEASE
