#pragma once

// The compiled programs in a profile. It lists all that the process has compiled, so this also
// looks for signs of which ones ran.

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/profile/calls.hpp"
#include "tfmem/detail/memory/profile/events.hpp"
#include "tfmem/detail/memory/program/name.hpp"
#include "tfmem/detail/memory/program/sums.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Tells from the events of one process which of its programs ran.
class ProgramRuns {
 public:
  ProgramRuns(std::set<ProgramRun> runs, const std::vector<View<XPlane>>& planes)
      : runs_(std::move(runs)) {
    for (const View<XPlane>& plane : planes) add_names(plane);
    for (const ProgramRun& run : runs_) active_.insert(function_key(run.module));
  }

  /// Empty where a function of that name was active, but no event has this program's id. One from
  /// JAX's compilation cache runs under an older id, and one that only returns its arguments does
  /// no work.
  [[nodiscard]] std::optional<bool> ran(const ProgramName& program) const {
    if (runs_.empty() || !program.id) return std::nullopt;
    if (runs_.contains({*program.id, program.module}) || runs_.contains({*program.id})) return true;
    return active_.contains(function_key(program.module)) ? std::nullopt : std::optional(false);
  }

 private:
  /// Finds the functions that JAX called, and the programs that a TPU's events are named after.
  void add_names(const View<XPlane>& plane) {
    const bool is_tpu = get<&XPlane::name>(plane).starts_with("/device:TPU");
    for (const auto& [id, metadata] : get<&XPlane::event_metadata>(plane)) {
      const std::string_view name = clean_name(get<&XEventMetadata::name>(metadata));
      if (const std::string_view function = called_function(name); !function.empty()) {
        active_.insert(function_key(function));
      } else if (const ProgramName program(name); is_tpu && program.id) {
        runs_.insert({*program.id, program.module});
      }
    }
  }

  /// The same for the function `<lambda>` or `jit(<lambda>)`, and for its program `jit__lambda`.
  static std::string function_key(std::string_view name) {
    std::string key(name.substr(name.starts_with("jit_") || name.starts_with("jit(") ? 4 : 0));
    std::erase_if(key, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
    return key;
  }

  std::set<ProgramRun> runs_;
  /// The functions that were called or did work, by their `function_key`.
  std::set<std::string> active_;
};

class ProfiledPrograms {
 public:
  std::vector<ProgramMemory> known;
  std::vector<UnknownProgram> unknown;

  void add(const View<XPlane>& plane, const PlaneNames& names) {
    if (!get<&XPlane::lines>(plane).empty()) planes_with_events_.push_back(plane);
    if (!names.stats.has(Stat::program)) return;
    for (const auto& [id, metadata] : get<&XPlane::event_metadata>(plane)) {
      for (const View<XStat>& stat : get<&XEventMetadata::stats>(metadata)) {
        if (names.stats[get<&XStat::metadata_id>(stat)].kind != Stat::program) continue;
        add(std::string(clean_name(get<&XEventMetadata::name>(metadata))),
            get<"bytes_value">(stat));
        break;
      }
    }
  }

  /// Call this after each process's planes, since each numbers its programs anew.
  void finish_process(const std::set<ProgramRun>& runs_in_events) {
    const std::vector<View<XPlane>> planes = std::exchange(planes_with_events_, {});
    if (marked_ == known.size()) return;
    const ProgramRuns runs(runs_in_events, planes);
    for (; marked_ < known.size(); ++marked_)
      known[marked_].ran = runs.ran(ProgramName(known[marked_].name));
  }

 private:
  void add(std::string name, std::string_view bytes) {
    const Result<View<XlaProgram>> saved = view<XlaProgram>(bytes);
    Result<ProgramMemory> program =
        saved ? memory_of(*saved) : damaged_program(saved.error().message());
    if (program) {
      program->name = std::move(name);
      known.push_back(std::move(*program));
    } else {
      unknown.push_back({std::move(name), program.error()});
    }
  }

  std::vector<View<XPlane>> planes_with_events_;
  /// How many of `known` are of earlier processes.
  std::size_t marked_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
