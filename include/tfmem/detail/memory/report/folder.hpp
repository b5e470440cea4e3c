#pragma once

// Finding the newest profile run in a folder. The profiler writes
// LOGDIR/plugins/profile/2027_01_02_17_10_43/HOST.xplane.pb, with one file for each host. JAX takes
// that time from each host's own clock, so one run may lie in several folders.

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <system_error>
#include <tuple>
#include <vector>

#include "tfmem/core/result.hpp"
#include "tfmem/detail/memory/report/words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::string_view profile_suffix = ".xplane.pb";

inline std::string_view base_name(std::string_view path) {
  return path.substr(path.rfind('/') + 1);
}

inline std::string_view folder_of(std::string_view path) { return path.substr(0, path.rfind('/')); }

/// The time in a folder's name such as `2027_01_02_17_10_43`.
inline std::optional<std::chrono::seconds> time_in_name(std::string_view folder) {
  std::string digits(base_name(folder));
  std::erase_if(digits, [](char letter) { return letter == '_' || letter == '-'; });
  if (digits.size() != 14 || digits.find_first_not_of("0123456789") != std::string::npos) return {};
  const auto number = [&](std::size_t at, std::size_t size) {
    return std::stoi(digits.substr(at, size));
  };
  const std::chrono::sys_days day = std::chrono::year(number(0, 4)) / number(4, 2) / number(6, 2);
  return day.time_since_epoch() + std::chrono::hours(number(8, 2)) +
         std::chrono::minutes(number(10, 2)) + std::chrono::seconds(number(12, 2));
}

struct ProfileFolder {
  std::string path{};
  /// Such as `host0.xplane.pb`.
  std::set<std::string> host_files{};
  /// Only the difference between two folders' times has a meaning.
  std::chrono::microseconds time{};
};

struct ProfileFolders {
  std::vector<ProfileFolder> newest_first{};
  /// Copying a folder changes its files' times, so those serve only where the names do not.
  bool named_by_time = true;
};

inline ProfileFolders sort_into_folders(const std::vector<std::string>& profiles) {
  ProfileFolders folders{.named_by_time =
                             std::ranges::all_of(profiles, [](const std::string& path) {
                               return time_in_name(folder_of(path)).has_value();
                             })};
  std::map<std::string_view, ProfileFolder> by_path;
  for (const std::string& profile : profiles) {
    const std::string_view path = folder_of(profile);
    std::error_code ignored;
    const auto written = std::chrono::floor<std::chrono::microseconds>(
        std::filesystem::last_write_time(profile, ignored).time_since_epoch());
    const auto named = folders.named_by_time ? time_in_name(path) : std::nullopt;
    const std::chrono::microseconds time = named ? *named : written;
    ProfileFolder& folder =
        by_path.try_emplace(path, ProfileFolder{std::string(path), {}, time}).first->second;
    folder.host_files.emplace(base_name(profile));
    folder.time = (std::max)(folder.time, time);
  }
  for (const auto& [path, folder] : by_path) folders.newest_first.push_back(folder);
  std::ranges::sort(folders.newest_first, std::greater(),
                    [](const ProfileFolder& folder) { return std::tie(folder.time, folder.path); });
  return folders;
}

struct ProfileRun {
  /// In order of their paths.
  std::set<std::string> files{};
  /// Other files from about the same time, which may belong to the run as well.
  std::vector<std::string> left_out{};
};

/// A folder is part of the newest run if its name is within a minute of the run's, and it has only
/// hosts that the run lacks. A host that is there twice, in one log directory, ran twice.
/// Another host's profile from the hour before may belong to the run too, and so is `left_out`.
inline ProfileRun newest_run_of(const ProfileFolders& folders) {
  using namespace std::chrono_literals;
  ProfileRun run;
  std::set<std::string> hosts;
  std::set<std::string_view> log_directories;
  std::chrono::microseconds start = folders.newest_first.front().time;
  bool has_met_older_run = false;
  for (const ProfileFolder& folder : folders.newest_first) {
    if (start - folder.time >= 1h) break;
    const bool is_close = start - folder.time <= 1min;
    const auto is_known = [&](const std::string& host) { return hosts.contains(host); };
    const bool joins =
        run.files.empty() || (folders.named_by_time && is_close && !has_met_older_run &&
                              std::ranges::none_of(folder.host_files, is_known));
    const bool is_beside_run = log_directories.contains(folder_of(folder.path));
    for (const std::string& host : folder.host_files) {
      const std::string path = folder.path + "/" + host;
      if (joins) {
        run.files.insert(path);
      } else if (!is_known(host) || (is_close && !is_beside_run)) {
        run.left_out.push_back(path);
      }
    }
    has_met_older_run = has_met_older_run || (!joins && is_beside_run);
    if (!joins) continue;
    hosts.insert(folder.host_files.begin(), folder.host_files.end());
    log_directories.insert(folder_of(folder.path));
    start = folder.time;
  }
  return run;
}

inline Result<ProfileRun> find_newest_run(const std::string& folder) {
  namespace fs = std::filesystem;
  std::vector<std::string> profiles;
  // A file that the report can read, for the error to suggest.
  std::string other;
  std::error_code error;
  for (fs::recursive_directory_iterator entry(folder, fs::directory_options::skip_permission_denied,
                                              error);
       !error && entry != fs::recursive_directory_iterator(); entry.increment(error)) {
    const std::string path = entry->path().generic_string();
    // macOS adds a `._` file beside each one that it copies.
    if (base_name(path).starts_with("._")) continue;
    if (base_name(path).find(".tfevents.") != std::string_view::npos ||
        path.ends_with("after_optimizations.hlo.pb")) {
      other = (std::max)(other, path);
    }
    if (path.ends_with(profile_suffix)) profiles.push_back(path);
  }
  if (!error && !profiles.empty()) return newest_run_of(sort_into_folders(profiles));

  if (error) {
    return Error{ErrorCode::io,
                 sentence("{}: the directory cannot be read: {}", folder, error.message())};
  }
  return Error{ErrorCode::io,
               sentence("{}: a directory with no profile (*.xplane.pb) in it; record one with "
                        "tf.profiler.experimental.Profile or jax.profiler.trace, or name a file{}",
                        folder, other.empty() ? "" : ", such as " + other)};
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
