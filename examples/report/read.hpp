#pragma once

// From a path to findings.

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <istream>
#include <ostream>
#include <streambuf>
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

/// Lets a stream read text that stays where it is.
class BorrowedText : public std::streambuf {
 public:
  explicit BorrowedText(std::string_view text) {
    // A stream that only reads writes nothing through these pointers.
    char* const begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
  }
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
    const tfmem::Result<ProfileRun> run = find_newest_run(path);
    if (!run) return run.error();
    if (!options_.kind) options_.kind = tfmem::FileKind::profile;
    several_hosts_ = run->files.size() > 1;
    for (const std::string& profile : run->files) {
      if (auto done = read_file(profile); !done) return done;
    }
    for (const std::string& other : run->in_doubt) {
      set_text(file().errors.emplace_back(),
               sentence("{} was not read, and may be another host of this run; put the files of "
                        "one run in a folder of their own",
                        {other}));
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
      default:
        return read_message(input, *type);
    }
  }

  /// A trace or a dump. One that is printed may be only the start of a job's output.
  tfmem::Result<void> read_message(tfmem::InputFile& input, tfmem::FileType type) {
    const bool is_printed = type.format != tfmem::FileFormat::binary;
    if (is_printed) read_log_around_message(input);
    tfmem::Result<void> done =
        type.kind == tfmem::FileKind::memory_dump ? read_dump(input) : read_trace(input);
    if (done || findings_.failures.empty()) return done;
    done.error().file.clear();
    set_text(file().reason, done.error());
    return {};
  }

  /// Leaves `input` where it was.
  void read_log_around_message(tfmem::InputFile& input) {
    // The loader refuses a larger file.
    if (input.size() > options_.limits.max_bytes) return;
    BorrowedText text(input.peek(options_.limits.max_bytes));
    std::istream stream(&text);
    tfmem::FailureAnalyzer failures;
    std::int64_t records = 0;
    for (auto& entry : tfmem::LogReader(stream)) {
      if (auto* const failure = entry ? std::get_if<tfmem::AllocationFailure>(&*entry) : nullptr) {
        failures.add(std::move(*failure));
      } else {
        ++records;
      }
    }
    gather(findings_, failures);
    if (records == 0) return;
    set_text(file().errors.emplace_back(),
             sentence("the figures leave out its {}; read it with --as memory_log too",
                      {count(records, "memory log record")}));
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
    allow_for_damaged_events();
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
        levels.add(entry.error());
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

  /// A lost event may hold a trace with a higher peak.
  void allow_for_damaged_events() {
    if (file().damaged_records == 0) return;
    for (Allocator& allocator : findings_.allocators) {
      if (!std::exchange(allocator.exact, false)) continue;
      set_text(allocator.reason, "{} may hold a higher one",
               {count(file().damaged_records, "damaged record")});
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
