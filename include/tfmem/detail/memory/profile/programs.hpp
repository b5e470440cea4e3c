#pragma once

// The compiled programs in a profile. It lists all that the process has compiled, so this also
// looks for signs of which ones ran.

#include <cstddef>
#include <cstdint>
#include <set>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/memory/profile/calls.hpp"
#include "tfmem/detail/memory/profile/plane.hpp"
#include "tfmem/detail/memory/program/name.hpp"
#include "tfmem/detail/memory/program/sums.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What the events of one process show to have run.
class ProgramRuns {
 public:
  /// `ids` are those of the programs that are known to have run.
  explicit ProgramRuns(std::set<std::uint64_t> ids) : ids_(std::move(ids)) {}

  /// Finds the programs that a TPU names in its events, and the functions that JAX called.
  void add_names(const View<XPlane>& plane) {
    for (const auto& [id, metadata] : get<&XPlane::event_metadata>(plane)) {
      const std::string_view name = get<&XEventMetadata::name>(metadata);
      if (const std::string_view function = called_function(name); !function.empty()) {
        called_.insert(letters_of(function));
      } else if (const auto program = ProgramName(name).id;
                 program && get<&XPlane::name>(plane).starts_with("/device:TPU")) {
        ids_.insert(*program);
      }
    }
  }

  /// Sets `ran` where the events tell.
  void mark(std::span<ProgramMemory> programs) {
    if (ids_.empty()) return;
    for (ProgramMemory& program : programs) {
      const ProgramName name(program.name);
      if (name.id) program.ran = ids_.contains(*name.id);
      if (program.ran == true) called_.erase(letters_of(name.base));
    }
    // A program that only hands its arguments back does no work, so a call is all that shows of it.
    for (ProgramMemory& program : programs) {
      if (called_.contains(letters_of(ProgramName(program.name).base))) program.ran.reset();
    }
  }

 private:
  /// The same for the function `<lambda>` or `jit(<lambda>)`, and for its program `jit__lambda`.
  static std::string letters_of(std::string_view name) {
    std::string letters(name.substr(name.starts_with("jit_") || name.starts_with("jit(") ? 4 : 0));
    std::erase_if(letters, [](char letter) { return !is_letter(letter) && !is_digit(letter); });
    return letters;
  }

  std::set<std::uint64_t> ids_;
  /// By their `letters_of`.
  std::set<std::string> called_;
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
  void finish_process(const std::set<std::uint64_t>& ids_in_events) {
    const std::vector<View<XPlane>> planes = std::exchange(planes_with_events_, {});
    if (marked_ == known.size()) return;
    ProgramRuns runs(ids_in_events);
    for (const View<XPlane>& plane : planes) runs.add_names(plane);
    runs.mark(std::span(known).subspan(std::exchange(marked_, known.size())));
  }

 private:
  void add(std::string name, std::string_view bytes) {
    const Result<View<XlaProgram>> saved = view<XlaProgram>(bytes);
    // A profile may list a program without its memory.
    if (saved && !has<"buffer_assignment">(*saved)) return;
    Result<ProgramMemory> program = saved ? memory_of(*saved) : saved.error();
    if (program) {
      program->name = std::move(name);
      known.push_back(std::move(*program));
    } else {
      unknown.push_back(
          {std::move(name), no_answer("the program is damaged: " + program.error().message())});
    }
  }

  std::vector<View<XPlane>> planes_with_events_;
  /// How many of `known` are of earlier processes.
  std::size_t marked_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
