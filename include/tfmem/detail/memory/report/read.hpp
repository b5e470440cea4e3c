#pragma once

// From a path to a report: tells what each file is, and has it read and analyzed.

#include <cstdint>
#include <filesystem>
#include <istream>
#include <optional>
#include <streambuf>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>
#include <variant>
#include <vector>

#include "tfmem/analysis.hpp"
#include "tfmem/detail/memory/report/event_steps.hpp"
#include "tfmem/detail/memory/report/folder.hpp"
#include "tfmem/detail/memory/report/gather.hpp"
#include "tfmem/detail/memory/report/saved.hpp"
#include "tfmem/files.hpp"
#include "tfmem/report/options.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Lets a stream read text that stays where it is.
class BorrowedText : public std::streambuf {
 public:
  explicit BorrowedText(std::string_view text) {
    // A stream that only reads writes nothing through these pointers.
    char* const begin = const_cast<char*>(text.data());
    setg(begin, begin, begin + text.size());
  }
};

/// Makes one report. Each call of `analyze_file` has a reader of its own.
class ReportReader {
 public:
  explicit ReportReader(const ReportOptions& options) : options_(options), load_(options.load) {}

  Result<Report> read_path(const std::filesystem::path& path) && {
    std::error_code ignored;
    const Result<void> read = std::filesystem::is_directory(path, ignored)
                                  ? read_folder(path.string())
                                  : read_file(InputFile(path));
    if (!read) return read.error();
    return std::move(report_);
  }

  Result<Report> read_stream(InputFile input) && {
    if (const Result<void> read = read_file(std::move(input)); !read) return read.error();
    file().name = "-";
    return std::move(report_);
  }

 private:
  Result<void> read_folder(const std::string& folder) {
    const Result<ProfileRun> run = find_newest_run(folder);
    if (!run) return run.error();
    if (!load_.kind) load_.kind = FileKind::profile;
    for (const std::string& path : run->files) {
      // Two hosts may give the same name, or none, but their files cannot.
      const std::string_view name = base_name(path);
      if (run->files.size() > 1) host_ = name.substr(0, name.size() - profile_suffix.size());
      if (Result<void> read = read_file(InputFile(path)); !read) return read;
    }
    rank_programs(report_.programs);
    for (const std::string& other : run->left_out) {
      file().errors.push_back(
          sentence("{} was not read, and may be another host of this run; put the files of one "
                   "run in a folder of their own",
                   other));
    }
    return {};
  }

  Result<void> read_file(InputFile input) {
    input.on_progress(options_.on_progress);
    report_.files.push_back({input.name()});
    if (is_saved_report(input.peek(1 << 16))) return read_saved_report(input);
    const Result<FileType> type = identify(input, load_);
    if (!type) return type.error();
    file().kind = name_of(type->kind);
    file().format = name_of(type->format);
    if (type->kind == FileKind::profile) return read_profile(std::move(input));
    if (type->kind == FileKind::event_file) return read_events(std::move(input));
    if (type->kind == FileKind::program) return read_program(input);
    if (is_log(type->kind)) return read_log(std::move(input));

    // A trace or a dump that is printed may be only the start of a job's output.
    if (type->format != FileFormat::binary) read_log_around_message(input);
    Result<void> read = type->kind == FileKind::memory_dump ? read_dump(std::move(input))
                                                            : read_trace(std::move(input));
    if (read || report_.failures.empty()) return read;
    read.error().file.clear();
    file().reason = read.error().message();
    return {};
  }

  /// Leaves `input` where it was.
  void read_log_around_message(InputFile& input) {
    // The loader refuses a larger file.
    if (input.size() > load_.limits.max_bytes) return;
    BorrowedText text(input.peek(load_.limits.max_bytes));
    std::istream stream(&text);
    FailureAnalyzer failures;
    std::int64_t records = 0;
    for (Result<LogEntry>& entry : LogReader(stream, load_.limits)) {
      if (auto* const failure = entry ? std::get_if<AllocationFailure>(&*entry) : nullptr) {
        failures.add(std::move(*failure));
      } else {
        ++records;
      }
    }
    gather(report_, std::move(failures));
    if (records == 0) return;
    file().errors.push_back(
        sentence("the figures leave out its {}; read it with --as memory_log too",
                 counted(records, "memory log record")));
  }

  Result<void> read_saved_report(InputFile& input) {
    if (!options_.is_baseline) {
      return input.named(wrong_file("a report saved with --json, which serves only as --baseline"));
    }
    const std::string_view json = input.peek(load_.limits.max_bytes);
    if (const std::optional<Error>& failure = input.failure()) return *failure;
    const Result<void> restored = restore_baseline(json, report_);
    return restored ? restored : input.named(restored.error());
  }

  Result<void> read_profile(InputFile input) {
    const Result<LoadedProfile> profile = load_profile(std::move(input), load_);
    if (!profile) return profile.error();
    gather(report_, *analyze_profile(profile->view()), host_);
    return {};
  }

  Result<void> read_program(InputFile& input) {
    constexpr FileKind kind = FileKind::program;
    Result<FileContent> content = read_content(input, load_, kind, kind, name_of(kind));
    if (!content) return content.error();
    content->format = FileFormat::binary;
    const Result<View<XlaProgram>> saved = view<XlaProgram>(content->bytes, load_.limits);
    if (!saved) return in_file(input, *content, saved.error());
    Result<ProgramMemory> program = memory_of(*saved);
    if (!program) return input.named(program.error());
    report_.programs.push_back(std::move(*program));
    return {};
  }

  Result<void> read_dump(InputFile input) {
    Result<MemoryDump> dump = load_memory_dump(std::move(input), load_);
    if (!dump) return dump.error();
    gather(report_, std::move(*dump));
    // A comparison needs only the peak, and a dump may be large.
    if (options_.is_baseline) report_.allocators.back().dump.reset();
    return {};
  }

  Result<void> read_trace(InputFile input) {
    const Result<StepStats> trace = load_step_stats(std::move(input), load_);
    if (!trace) return trace.error();
    gather(report_, analyze_trace(*trace));
    return {};
  }

  Result<void> read_events(InputFile input) {
    EventReader reader(std::move(input), load_.limits);
    EventSteps steps(report_);
    std::int64_t traces = 0;
    for (const Result<EventTrace>& trace : reader) {
      if (trace) {
        steps.add(*trace);
        ++traces;
      } else if (!note_damage(trace.error())) {
        return trace.error();
      }
    }
    if (reader.events_read() == 0 && file().damaged_records != 0) return first_damage_;
    steps.finish(file().damaged_records);
    file().records = static_cast<std::int64_t>(reader.events_read());
    file().traces = traces;
    if (traces == 0) {
      file().reason =
          "no event holds a trace; if the run was profiled, give its log directory, or else "
          "record a profile with tf.profiler.experimental.Profile";
    } else if (report_.allocators.empty()) {
      file().reason = report_.empty_traces.back().reason;
    }
    return {};
  }

  Result<void> read_log(InputFile input) {
    const std::string name = input.name();
    LogReader reader(std::move(input), load_.limits);
    LogAnalyzer levels;
    FailureAnalyzer failures;
    std::int64_t records = 0;
    for (Result<LogEntry>& entry : reader) {
      if (!entry) {
        if (!note_damage(entry.error())) return entry.error();
        levels.add(entry.error());
      } else if (const auto* const record = std::get_if<MemoryLogRecord>(&*entry)) {
        levels.add(*record, reader.line(), reader.process());
        ++records;
      } else if (auto* const failure = std::get_if<AllocationFailure>(&*entry)) {
        failures.add(std::move(*failure));
      }
    }
    gather(report_, std::move(failures));
    if (records == 0 && report_.failures.empty() && report_.tolerated_failures == 0 &&
        report_.memory_warnings.empty()) {
      return Error{.code = ErrorCode::wrong_type, .cause = why_no_log(), .file = name};
    }
    report_.timed_by_line = true;
    file().records = records;
    file().kind = name_of(records == 0 ? FileKind::out_of_memory_report : FileKind::memory_log);
    if (Result<std::vector<LoggedAllocator>> allocators = levels.allocators()) {
      for (LoggedAllocator& found : *allocators) report_.allocators.push_back({{std::move(found)}});
    } else if (records != 0) {
      file().reason = allocators.error().message();
    }
    return {};
  }

  std::string why_no_log() {
    if (file().damaged_records == 0 && options_.is_baseline) {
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
    return sentence("not a memory log, or a damaged one: {}", first_damage_.message());
  }

  /// Returns whether reading can go on.
  bool note_damage(const Error& error) {
    if (error.code == ErrorCode::io) return false;
    if (file().damaged_records == 0) first_damage_ = error;
    if (++file().damaged_records <= 5) report_.warnings.push_back(error.message());
    return true;
  }

  ReportedFile& file() { return report_.files.back(); }

  const ReportOptions& options_;
  LoadOptions load_;
  Report report_;
  /// The current file's host, in a run that has several.
  std::optional<std::string> host_;
  Error first_damage_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
