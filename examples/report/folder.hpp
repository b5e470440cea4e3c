#pragma once

// Finding the newest profile run in a folder. The profiler writes
// LOGDIR/plugins/profile/2027_01_02_17_10_43/HOST.xplane.pb, with one file for each host.

#include <cstddef>
#include <filesystem>
#include <string>
#include <string_view>
#include <system_error>
#include <tfmem/files.hpp>

#include "gather.hpp"
#include "words.hpp"

namespace report {

inline constexpr std::string_view profile_suffix = ".xplane.pb";

inline std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/')); }

/// The digits of a run's name if that is a date and time, such as `2027_01_02_17_10_43`.
inline std::string time_in_name(std::string_view run) {
  std::string digits;
  for (const char letter : base_name(run)) {
    if (letter >= '0' && letter <= '9') {
      digits += letter;
    } else if (letter != '_' && letter != '-') {
      return {};
    }
  }
  if (digits.size() != 14) digits.clear();
  return digits;
}

/// The paths of the newest run's profiles, as the keys of `run`. Copying a folder changes its
/// files' times, so those decide only where the runs' names do not.
inline tfmem::Result<void> find_newest_run(const std::string& folder, Index& run) {
  namespace fs = std::filesystem;
  Index profiles;
  std::string events;
  bool named_by_time = true;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string path = entry->path().generic_string();
    // macOS adds a `._` file beside each one that it copies.
    if (base_name(path).starts_with("._")) continue;
    if (base_name(path).find(".tfevents.") != std::string_view::npos && path > events)
      events = path;
    if (!path.ends_with(profile_suffix)) continue;
    position_of(profiles, path, 0);
    named_by_time = named_by_time && !time_in_name(folder_of(path)).empty();
  }

  std::string_view newest;
  std::string newest_name;
  auto newest_time = (fs::file_time_type::min)();
  for (const auto& [path, unused] : profiles) {
    std::error_code ignored;
    const std::string name = time_in_name(named_by_time ? folder_of(path) : "");
    const fs::file_time_type time = fs::last_write_time(path, ignored);
    if (name != newest_name ? name < newest_name : time < newest_time) continue;
    newest = folder_of(path);
    newest_name = name;
    newest_time = time;
  }
  for (const auto& [path, unused] : profiles) {
    if (folder_of(path) == newest) position_of(run, path, 0);
  }
  if (!error && !run.empty()) return {};

  tfmem::Error failure{.code = tfmem::ErrorCode::io};
  if (error) {
    append(failure.cause, "{}: the directory cannot be read: {}", {folder, error.message()});
  } else {
    append(failure.cause,
           "{}: a directory with no profile (*.xplane.pb) in it; record one with "
           "tf.profiler.experimental.Profile or jax.profiler.trace, or name a file",
           {folder});
    if (!events.empty()) append(failure.cause, ", such as {}", {events});
  }
  return failure;
}

}  // namespace report
