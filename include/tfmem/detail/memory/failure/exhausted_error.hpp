#pragma once

// TensorFlow and XLA have one error, `RESOURCE_EXHAUSTED`, for memory, disk space, quotas and more,
// and each release words it anew. This reads the text around that name, to see whether the error is
// about memory. Python may print a long traceback before the cause, so an error stays open unless
// its first line names another resource.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/failure/memory_words.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/words.hpp"
#include "tfmem/detail/memory/log/writers.hpp"
#include "tfmem/detail/memory/names.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// What follows a prefix such as `W0104 op_kernel.cc:1857] `; all of `text` if it has none.
inline std::string_view after_logger_prefix(std::string_view text) {
  Words words(text.substr(std::min(text.find(".cc:"), text.size())));
  std::int64_t line = 0;
  return words.accept(".cc:") && words.count(line) && words.accept("]") ? words.rest() : text;
}

/// One such error, from its name on.
class ExhaustedError {
 public:
  enum class Subject : std::uint8_t { unknown, memory, other };

  /// `before` is the text that leads up to the error's name.
  ExhaustedError(const LineWriter& writer, std::string_view before)
      : failure_{.line = writer.line, .process = std::string(writer.process)} {
    before = after_logger_prefix(before);
    lead_ = before.substr(std::min(Prose(before).find_memory(), before.size()));
  }

  /// Takes the rest of its first line, and then each later line.
  Subject add(std::string_view text) {
    return ++lines_ == 1 ? add_first_line(text) : add_later_line(text);
  }

  AllocationFailure& failure() { return failure_; }

 private:
  Subject add_first_line(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(": "), text.size()));
    const Prose prose(text);
    if (prose.names_other_resource() && prose.find_shortage() == Prose::absent)
      return Subject::other;
    const bool names_memory = prose.find_memory() != Prose::absent;
    set_message(names_memory || lead_.empty() ? text : lead_);
    return names_memory || !lead_.empty() ? Subject::memory : Subject::unknown;
  }

  Subject add_later_line(std::string_view text) {
    // The logger's prefix begins another message. A traceback's files and hints say nothing.
    if (after_logger_prefix(text).size() != text.size()) return Subject::unknown;
    for (const std::string_view aside : {"File \"", "Hint: If you want"}) {
      if (text.find(aside) != std::string_view::npos) return Subject::unknown;
    }
    const std::string& first_line = failure_.message;
    // The first line may have been wrapped inside a word.
    const std::string joined = lines_ == 2 ? first_line + std::string(text) : std::string();
    const bool leads_on = first_line.empty() || first_line.ends_with(':');
    const Prose prose(text);
    if (const std::size_t at = Prose(joined).find_shortage(); at < first_line.size()) {
      set_message(joined);
    } else if (const std::size_t shortage = prose.find_shortage(); shortage != Prose::absent) {
      set_message(text.substr(lines_ == 2 ? 0 : shortage));
    } else if ((leads_on || lines_ == 2) && prose.find_memory() != Prose::absent) {
      set_message(text);
    } else {
      return Subject::unknown;
    }
    return Subject::memory;
  }

  void set_message(std::string_view text) {
    constexpr std::size_t longest = 256;
    constexpr std::string_view operation_mark = "[Op:";
    if (const std::size_t at = text.find(operation_mark); at != std::string_view::npos) {
      // A whole function has a name of this kind, which does not say which operation failed.
      const std::string_view name = Words(text.substr(at + operation_mark.size())).name(']');
      if (!name.starts_with("__inference")) failure_.operation = name;
    }
    text.remove_prefix(std::min(text.find_first_not_of(' '), text.size()));
    failure_.message = text.substr(0, std::min(text.find_last_not_of(" \r") + 1, longest));
  }

  AllocationFailure failure_;
  /// The words before the error's name, if they speak of memory.
  std::string lead_;
  std::size_t lines_ = 0;
};

/// Each process's error that is still open.
class ExhaustedErrors {
 public:
  void begin(const LineWriter& writer, std::string_view before) {
    // A traceback quotes the program, which may name the error to catch it.
    if (before.find("except ") != std::string_view::npos) return;
    if (open_.size() > max_processes) open_.erase(open_.begin());
    latest_ = identity_of(writer.process);
    open_.insert_or_assign(latest_, ExhaustedError(writer, before));
  }

  /// Takes the text of `line` that is not a statement or a record. Gives the failure if that shows
  /// an error to be about memory.
  std::optional<AllocationFailure> add_text(std::string_view text, std::string_view line) {
    const auto error = find(line);
    if (error == open_.end()) return std::nullopt;
    const ExhaustedError::Subject subject = error->second.add(text);
    if (subject == ExhaustedError::Subject::unknown) return std::nullopt;
    auto closed = open_.extract(error);
    if (subject == ExhaustedError::Subject::other) return std::nullopt;
    return std::move(closed.mapped().failure());
  }

  /// The error goes on in `line` with a known wording, which tells more than this can.
  void drop(std::string_view line) {
    if (const auto error = find(line); error != open_.end()) open_.erase(error);
  }

 private:
  using Errors = ByName<ExhaustedError>;

  /// The error of the line's own process, or else the latest, since the tags may be line numbers.
  Errors::iterator find(std::string_view line) {
    if (open_.empty()) return open_.end();
    const auto own = open_.find(identity_of(process_of(line, {})));
    return own != open_.end() ? own : open_.find(latest_);
  }

  /// By `identity_of` their tags.
  Errors open_;
  std::string latest_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
