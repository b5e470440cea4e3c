#pragma once

// Makes one failure from the text of an error that a program got.
//
// TensorFlow and XLA have one error, `RESOURCE_EXHAUSTED`, for memory, disk space, quotas and more,
// and each release words it anew. Where no known wording follows that name, the words around it
// tell whether the error is about memory. Python may print a long traceback before the cause, so
// that question stays open unless the first line names another resource.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/memory/failure/cause.hpp"
#include "tfmem/detail/memory/failure/memory_words.hpp"
#include "tfmem/detail/memory/failure/statement.hpp"
#include "tfmem/detail/memory/log/line_prefix.hpp"
#include "tfmem/detail/memory/log/words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

class ErrorDraft {
 public:
  /// The resource that the error is about, as far as its text has shown.
  enum class Subject : std::uint8_t { unknown, memory, other };

  AllocationFailure failure;

  /// `before` is the text that leads up to the error's name.
  explicit ErrorDraft(std::string_view before = {}) {
    before = after_logger_prefix(before);
    lead_ = before.substr((std::min)(Prose(before).find_memory(), before.size()));
  }

  [[nodiscard]] Subject subject() const { return subject_; }

  /// Takes the rest of its first line, and then each later line.
  void add_text(std::string_view text) {
    ++lines_;
    if (subject_ != Subject::unknown) return;
    subject_ = lines_ == 1 ? add_first_line(text) : add_later_line(text);
  }

  /// Whether `wording` belongs to this error, and does not begin another. A TPU's error may have a
  /// title on a line of its own.
  [[nodiscard]] bool continues_with(const Statement& wording) const {
    if (has_wording_ || is_known(failure.requested) || !failure.buffers.empty()) return false;
    return subject_ == Subject::unknown || lines_ <= 1 || is_on_tpu(wording.meaning.memory);
  }

  /// Takes a `ReportPart::exception`, and the text after it on its line.
  void add_wording(const Statement& wording, std::string_view after) {
    subject_ = Subject::memory;
    has_wording_ = true;
    lines_ = 0;
    // A TPU's error goes on with its figures.
    set_message(std::string(wording.text).append(is_on_tpu(wording.meaning.memory) ? after : ""));
    find_operation(after);
    failure.dump.allocator_name = wording.allocator;
    add_figures(wording);
    if (wording.shape.empty() || !is_known(failure.requested)) return;
    failure.buffers.push_back({.bytes = failure.requested.bytes,
                               .shape = std::string(wording.type).append(wording.shape),
                               .instruction = std::string(wording.instruction)});
  }

  /// Takes a statement that `is_error_detail`. Each buffer that is kept lowers `buffers_left`.
  void add_detail(const Statement& detail, std::size_t& buffers_left) {
    if (detail.part == ReportPart::error_detail) {
      if (expects_figures()) add_figures(detail);
    } else if (detail.part == ReportPart::temporaries) {
      if (is_known(failure.requested) &&
          range_of(detail.size).overlaps(range_of(failure.requested))) {
        failure.request = RequestKind::all_temporaries;
      }
    } else if (detail.part == ReportPart::buffer_list) {
      is_in_list_ = failure.buffers.empty();
    } else if (is_in_list_ && detail.part == ReportPart::buffer) {
      add_buffer(detail.size, buffers_left);
    } else if (is_in_list_ && !failure.buffers.empty()) {
      describe(failure.buffers.back(), detail);
    }
  }

 private:
  Subject add_first_line(std::string_view text) {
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
    const std::string& first_line = failure.message;
    // The first line may have been wrapped inside a word.
    const std::string joined = lines_ == 2 ? first_line + std::string(text) : std::string();
    const bool promises_more = first_line.empty() || first_line.ends_with(':');
    const Prose prose(text);
    if (const std::size_t at = Prose(joined).find_shortage(); at < first_line.size()) {
      set_message(joined);
    } else if (const std::size_t shortage = prose.find_shortage(); shortage != Prose::absent) {
      set_message(text.substr(lines_ == 2 ? 0 : shortage));
    } else if ((promises_more || lines_ == 2) && prose.find_memory() != Prose::absent) {
      set_message(text);
    } else {
      return Subject::unknown;
    }
    return Subject::memory;
  }

  /// TensorFlow adds the operation's name to an error, and JAX adds the program's.
  void find_operation(std::string_view text) {
    for (const std::string_view mark : {"[Op:", "[executable_name='"}) {
      const std::size_t at = text.find(mark);
      if (at == std::string_view::npos) continue;
      Words words(text.substr(at + mark.size()));
      const std::string_view name = words.name(']');
      const bool may_be_cut = words.rest().empty() || words.rest() == "\r";
      // A whole function has a name of this kind, which does not say which operation failed.
      if (!may_be_cut && !name.starts_with("__inference")) failure.operation = name;
    }
  }

  void set_message(std::string_view text) {
    constexpr std::size_t longest = 256;
    find_operation(text);
    text.remove_prefix((std::min)(text.find_first_not_of(": "), text.size()));
    // A log service may close the line with a quote or with its labels.
    text = text.substr(0, text.find("{pod="));
    failure.message = text.substr(0, (std::min)(text.find_last_not_of(" \r\"") + 1, longest));
  }

  /// Only a TPU's error has its figures in later sentences, and those come soon. Anywhere else
  /// such words are some other program's.
  [[nodiscard]] bool expects_figures() const {
    if (!has_wording_) return lines_ <= 2;
    return lines_ <= 16 && (is_on_tpu(failure.memory) || failure.request == RequestKind::program);
  }

  void add_figures(const Statement& statement) {
    const Meaning& meaning = statement.meaning;
    if (failure.memory == MemoryKind::unknown) failure.memory = meaning.memory;
    if (meaning.request != RequestKind::unknown) failure.request = meaning.request;
    if (meaning.cause) failure.stated_cause = meaning.cause;
    if (failure.operation.empty()) failure.operation = statement.operation;
    improve_figure(failure.requested, statement.size);
    improve_figure(failure.limit, statement.limit);
    improve_figure(failure.free, statement.free);
    improve_figure(failure.largest_free_chunk, statement.largest);
  }

  /// A list goes from the largest buffer down, so a larger size is no part of it.
  void add_buffer(Figure size, std::size_t& buffers_left) {
    is_in_list_ = buffers_left != 0 &&
                  (failure.buffers.empty() || size.bytes <= failure.buffers.back().bytes);
    if (!is_in_list_) return;
    --buffers_left;
    failure.buffers.push_back({.bytes = size.bytes});
    if (size.precision != Precision::exact) failure.buffers.back().approximate = true;
  }

  static void describe(ProgramBuffer& buffer, const Statement& detail) {
    if (buffer.shape.empty()) buffer.shape = detail.shape;
    if (buffer.operation.empty()) buffer.operation = detail.operation;
    if (buffer.instruction.empty()) buffer.instruction = detail.instruction;
    if (!buffer.source && !detail.file.empty()) {
      buffer.source = std::string(detail.file) + ":" + std::to_string(detail.number);
    }
    if (!buffer.unpadded_bytes && is_known(detail.unpadded)) {
      buffer.unpadded_bytes = detail.unpadded.bytes;
    }
  }

  /// The words before the error's name, if they speak of memory.
  std::string lead_;
  /// The lines since its name, or else since its known wording.
  std::size_t lines_ = 0;
  Subject subject_ = Subject::unknown;
  bool has_wording_ = false;
  /// Whether a `Size:` would now be the next buffer of the error's list.
  bool is_in_list_ = false;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
