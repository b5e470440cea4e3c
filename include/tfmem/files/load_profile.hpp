#pragma once

#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/files/message_file.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A profile in memory, once. Moving it leaves its bytes where they are.
class LoadedProfile {
 public:
  [[nodiscard]] std::string_view bytes() const { return bytes_; }

 private:
  friend Result<LoadedProfile> load_profile(InputFile file, const LoadOptions& options);

  LoadedProfile(InputFile file, std::string_view bytes) : file_(std::move(file)), bytes_(bytes) {}

  InputFile file_;
  std::string_view bytes_;
};

/// Reads a `*.xplane.pb`.
inline Result<LoadedProfile> load_profile(InputFile file, const LoadOptions& options = {}) {
  constexpr FileKind kind = FileKind::profile;
  auto content = detail::read_content(file, options, kind, kind, name_of(kind));
  if (!content) return std::move(content).error();
  return LoadedProfile(std::move(file), content->bytes);
}

}  // namespace tfmem::inline TFMEM_RELEASE
