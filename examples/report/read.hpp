#pragma once

// From a path to findings.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <ostream>
#include <string>
#include <string_view>
#include <system_error>
#include <tfmem/analysis.hpp>
#include <tfmem/files.hpp>
#include <utility>
#include <variant>

#include "findings.hpp"
#include "folder.hpp"
#include "gather.hpp"
#include "gather_events.hpp"
#include "gather_pool.hpp"
#include "saved.hpp"
#include "words.hpp"

namespace report {

struct Console {
  std::istream& in;
  std::ostream& out;
  std::ostream& err;
  /// Whether `err` is a terminal, on which a line can be written over.
  bool progress = false;
};

/// Reads one file, or one folder's newest profile run, into `findings`.
class Reader {
 public:
  enum class Role : bool { subject, baseline };

  Reader(Findings& findings, Role role, const tfmem::LoadOptions& options, const Console& console)
      : findings_(findings), role_(role), options_(options), console_(console) {}

  tfmem::Result<void> read(const std::string& path) {
    if (std::error_code ignored; path == "-" || !std::filesystem::is_directory(path, ignored)) {
      return read_file(path);
    }
    Index run;
    if (auto found = find_newest_run(path, run); !found) return found;
    if (!options_.kind) options_.kind = tfmem::FileKind::profile;
    several_hosts_ = run.size() > 1;
    for (const auto& [profile, unused] : run) {
      if (auto done = read_file(profile); !done) return done;
    }
    return {};
  }

 private:
  tfmem::Result<void> read_file(const std::string& path) {
    tfmem::InputFile input =
        path == "-" ? tfmem::InputFile(console_.in, "standard input") : tfmem::InputFile(path);
    if (console_.progress) input.on_progress([this](std::uint64_t bytes) { show_progress(bytes); });
    set_text(findings_.files.emplace_back().name, path);
    tfmem::Result<void> done = read_any(input);
    if (std::exchange(mebibytes_shown_, 0) != 0) {
      console_.err << "\r                              \r" << std::flush;
    }
    return done;
  }

  /// One line that counts the MiB of a long read.
  void show_progress(std::uint64_t bytes) {
    if (bytes >> 20 < mebibytes_shown_ + 16) return;
    mebibytes_shown_ = bytes >> 20;
    console_.err << "\rRead " << mebibytes_shown_ << " MiB" << std::flush;
  }

  tfmem::Result<void> read_any(tfmem::InputFile& input) {
    using tfmem::FileKind;
    if (is_saved_report(input.peek(1 << 16))) return read_saved_report(input);
    const auto type = tfmem::identify(input, options_);
    if (!type) return type.error();
    set_text(file().kind, name_of(type->kind));
    set_text(file().format, name_of(type->format));
    switch (type->kind) {
      case FileKind::profile:
        return read_profile(input);
      case FileKind::memory_log:
      case FileKind::out_of_memory_report:
        return read_log(input);
      case FileKind::event_file:
        return read_events(input);
      case FileKind::memory_dump:
        return read_dump(input);
      default:
        return read_trace(input);
    }
  }

  tfmem::Result<void> read_saved_report(tfmem::InputFile& input) {
    if (role_ != Role::baseline) {
      return input.named({.code = tfmem::ErrorCode::wrong_type,
                          .cause = "a report saved with --json, which serves only as --baseline"});
    }
    const std::string_view json = input.peek(options_.limits.max_bytes);
    if (input.failure()) return *input.failure();
    const auto restored = restore_baseline(json, findings_);
    return restored ? restored : input.named(restored.error());
  }

  tfmem::Result<void> read_profile(tfmem::InputFile& input) {
    std::string shown(input.name());
    const auto profile = tfmem::load_profile(std::move(input), options_);
    if (!profile) return profile.error();
    auto analysis = tfmem::analyze_profile(profile->view());
    if (!analysis) {
      analysis.error().file.swap(shown);
      return analysis.error();
    }
    // Two hosts may give the same name, or none, but their files cannot.
    std::optional<std::string_view> host;
    if (several_hosts_) host.emplace(base_name(file().name)).remove_suffix(profile_suffix.size());
    gather(findings_, *analysis, host, programs_);
    findings_.includes_earlier = true;
    return {};
  }

  tfmem::Result<void> read_dump(tfmem::InputFile& input) {
    const auto dump = tfmem::load_memory_dump(std::move(input), options_);
    if (!dump) return dump.error();
    gather(findings_.allocators.emplace_back(), *dump);
    findings_.includes_earlier = true;
    return {};
  }

  tfmem::Result<void> read_trace(tfmem::InputFile& input) {
    const auto trace = tfmem::load_step_stats(std::move(input), options_);
    if (!trace) return trace.error();
    gather(findings_, tfmem::analyze_trace(*trace));
    return {};
  }

  tfmem::Result<void> read_events(tfmem::InputFile& input) {
    tfmem::EventReader reader(std::move(input));
    TraceMerger merger(findings_);
    std::int64_t traces = 0;
    for (const auto& trace : reader) {
      if (trace) {
        merger.add(*trace);
        ++traces;
      } else if (!note_damage(trace.error())) {
        return trace.error();
      }
    }
    if (reader.events_read() == 0 && file().damaged_records != 0) return first_damage_;
    merger.finish();
    file().records = static_cast<std::int64_t>(reader.events_read());
    file().traces = traces;
    if (traces == 0) {
      set_text(file().reason,
               "no event holds a trace; if the run was profiled, give its log directory, or else "
               "record a profile with tf.profiler.experimental.Profile");
    } else if (findings_.allocators.empty()) {
      set_text(file().reason, *findings_.empty_traces.back().reason);
    }
    allow_for_damage();
    return {};
  }

  tfmem::Result<void> read_log(tfmem::InputFile& input) {
    tfmem::Error nothing = input.named({.code = tfmem::ErrorCode::wrong_type});
    tfmem::LogReader reader(std::move(input));
    tfmem::LogAnalyzer levels;
    tfmem::FailureAnalyzer failures;
    std::int64_t records = 0;
    for (auto& entry : reader) {
      if (!entry) {
        if (!note_damage(entry.error())) return entry.error();
      } else if (const auto* record = std::get_if<tfmem::MemoryLogRecord>(&*entry)) {
        levels.add(*record, reader.line(), reader.process());
        ++records;
      } else {
        failures.add(std::move(*std::get_if<tfmem::AllocationFailure>(&*entry)));
      }
    }
    gather(findings_, failures);
    if (records == 0 && findings_.failures.empty() && findings_.tolerated_failures == 0) {
      nothing.cause = why_nothing();
      return nothing;
    }
    findings_.timed_by_line = true;
    file().records = records;
    set_text(file().kind, name_of(records == 0 ? tfmem::FileKind::out_of_memory_report
                                               : tfmem::FileKind::memory_log));
    if (const auto allocators = levels.allocators()) {
      for (const tfmem::LoggedAllocator& found : *allocators) {
        gather(findings_.allocators.emplace_back(), found, 0);
      }
    } else if (records != 0) {
      set_text(file().reason, allocators.error());
    }
    allow_for_damage();
    return {};
  }

  std::string why_nothing() {
    if (file().damaged_records == 0 && role_ == Role::baseline) {
      return "another kind of file: it is not a profile, trace, dump or log, and a saved report "
             "serves only if it was saved with --json";
    }
    if (file().damaged_records == 0) {
      return "another kind of file: it is not a profile, trace or dump, and has no out-of-memory "
             "report (\"Allocator (NAME) ran out of memory\") and no __LOG_MEMORY__ records; "
             "TensorFlow writes both to standard error, the records with "
             "TF_CPP_VMODULE=log_memory=2";
    }
    first_damage_.file.clear();
    return sentence("not a memory log, or a damaged one: {}", {first_damage_.message()});
  }

  /// Returns whether reading can go on.
  bool note_damage(const tfmem::Error& error) {
    if (error.code == tfmem::ErrorCode::io) return false;
    if (file().damaged_records == 0) first_damage_ = error;
    if (++file().damaged_records <= 5) set_text(findings_.warnings.emplace_back(), error.message());
    return true;
  }

  /// A lost record may hold a higher peak. One before a log's peak may be a free as well.
  void allow_for_damage() {
    if (file().damaged_records == 0) return;
    const Word damaged = count(file().damaged_records, "damaged record");
    for (Allocator& allocator : findings_.allocators) {
      if (findings_.timed_by_line &&
          allocator.peak_time > static_cast<std::int64_t>(first_damage_.line)) {
        // Its levels, holders and steps are as doubtful as its peak.
        Allocator unknown;
        set_text(unknown.reason, "the rest of the log gives {}, but {} may allocate or free",
                 {amount(*allocator.peak_bytes), damaged});
        unknown.name.swap(allocator.name);
        unknown.process.swap(allocator.process);
        replace(allocator, unknown);
      } else if (allocator.exact) {
        set_text(allocator.reason, "{} may hold a higher one", {damaged});
      }
      allocator.exact = false;
    }
  }

  File& file() { return findings_.files.back(); }

  Findings& findings_;
  Role role_;
  tfmem::LoadOptions options_;
  const Console& console_;
  std::uint64_t mebibytes_shown_ = 0;
  bool several_hosts_ = false;
  Index programs_;
  tfmem::Error first_damage_;
};

}  // namespace report
