#pragma once

#include <string_view>
#include <utility>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/file/message_file.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/view.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// A profile's bytes, held once and checked. Moving it leaves them where they are.
class LoadedProfile {
 public:
  /// Good for as long as this, or what it is moved to.
  [[nodiscard]] const View<XSpace>& view() const& { return view_; }
  void view() const&& = delete;

  [[nodiscard]] std::string_view bytes() const& { return view_.bytes(); }
  void bytes() const&& = delete;

  /// What `load_profile(file)->` reaches. Give the result a name first, since it holds the bytes.
  struct ArrowOfTemporary {
    const LoadedProfile& profile;

    const ArrowOfTemporary* operator->() const { return this; }
    void view() const = delete;
    void bytes() const = delete;
  };

 private:
  friend Result<LoadedProfile> load_profile(InputFile file, const LoadOptions& options);

  LoadedProfile(InputFile file, const View<XSpace>& checked)
      : file_(std::move(file)), view_(checked) {}

  InputFile file_;
  View<XSpace> view_;
};

/// Reads a `*.xplane.pb`, which is always binary. By default it may have any size.
inline Result<LoadedProfile> load_profile(InputFile file, const LoadOptions& options = {}) {
  constexpr FileKind kind = FileKind::profile;
  const Limits limits = options.limits.with_default_max_bytes(unlimited);
  auto content =
      detail::read_content(file, {options.kind, options.format, limits}, kind, kind, name_of(kind));
  if (!content) return std::move(content).error();
  content->format = FileFormat::binary;
  auto checked = view<XSpace>(content->bytes, limits);
  if (!checked) return detail::in_file(file, *content, std::move(checked).error());
  return LoadedProfile(std::move(file), *checked);
}

}  // namespace tfmem::inline TFMEM_RELEASE
