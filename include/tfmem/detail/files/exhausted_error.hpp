#pragma once

// TensorFlow and XLA have one error, `RESOURCE_EXHAUSTED`, for memory, disk space, quotas and more,
// and each release words it anew. This reads on after that name, to see whether it is about memory.

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/analysis/allocation_failure.hpp"
#include "tfmem/detail/files/line_prefix.hpp"
#include "tfmem/detail/files/words.hpp"
#include "tfmem/detail/textual/characters.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Enough on the error's own line.
inline constexpr std::string_view memory_words[] = {"memory", "alloc", "hbm", "vmem", "smem"};

/// Needed further away, where a traceback or another program may use those words in passing.
inline constexpr std::string_view shortage_phrases[] = {
    "failed to allocate", "out of memory",     "out_of_memory",       "allocate memory",
    "in memory space",    "not enough memory", "insufficient memory", "exceed memory"};

/// Where `text` has the word `OOM` or one of `phrases`, in any case; or `npos`.
inline std::size_t find_memory_phrase(std::string_view text,
                                      std::span<const std::string_view> phrases) {
  std::string lower(text);
  std::ranges::transform(lower, lower.begin(), to_lower);
  std::size_t first = std::string::npos;
  for (const std::string_view phrase : phrases) first = std::min(first, lower.find(phrase));
  for (std::size_t at = lower.find("oom"); at < first; at = lower.find("oom", at + 1)) {
    const bool begins_word = at == 0 || !is_name_character(lower[at - 1]);
    if (begins_word && !is_name_character(lower[at + 3])) return at;
  }
  return first;
}

/// Follows the latest such error. Python may print a long traceback before its cause, so the error
/// stays open until it speaks of memory or another one begins.
class ExhaustedError {
 public:
  /// `before` is the text that leads up to the error's name.
  void begin(const LineWriter& writer, std::string_view before) {
    failure_ = {.line = writer.line, .process = std::string(writer.process)};
    state_ = State::on_first_line;
    const std::size_t shortage = find_memory_phrase(before, shortage_phrases);
    lead_ = before.substr(std::min(shortage, before.size()));
  }

  /// Takes all the text that is not a statement or a record.
  void add_text(std::string_view text) {
    if (state_ == State::on_first_line) {
      text.remove_prefix(std::min(text.find_first_not_of(": "), text.size()));
      const bool speaks = find_memory_phrase(text, memory_words) != std::string_view::npos;
      set_message(speaks || lead_.empty() ? text : lead_);
      state_ = speaks || !lead_.empty() ? State::about_memory : State::on_second_line;
    } else if (state_ == State::on_second_line || state_ == State::further_on) {
      // A line with the prefix of TensorFlow's logger is another message.
      if (text.find(".cc:") == std::string_view::npos) add_later_text(text);
    }
  }

  /// The error goes on in a wording that is known, which tells more than this can.
  void drop() { state_ = State::closed; }

  /// Gives the failure once, if the error is known to be about memory.
  std::optional<AllocationFailure> take() {
    if (state_ != State::about_memory) return std::nullopt;
    state_ = State::closed;
    return std::move(failure_);
  }

 private:
  enum class State : std::uint8_t {
    closed,
    on_first_line,
    on_second_line,
    further_on,
    about_memory
  };

  void add_later_text(std::string_view text) {
    if (std::exchange(state_, State::further_on) == State::on_second_line) {
      const std::string& first = failure_.message;
      const bool is_announced = first.empty() || first.ends_with(':');
      // Otherwise the first line may have been wrapped inside a phrase.
      const std::string both = first + (is_announced ? " " : "") + std::string(text);
      if (find_memory_phrase(both, shortage_phrases) != std::string::npos ||
          (is_announced && find_memory_phrase(text, memory_words) != std::string::npos)) {
        set_message(both);
        state_ = State::about_memory;
      }
    } else if (const std::size_t at = find_memory_phrase(text, shortage_phrases);
               at != std::string_view::npos) {
      set_message(text.substr(at));
      state_ = State::about_memory;
    }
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
  State state_ = State::closed;
  /// The words before the error's name, if they say that memory ran out.
  std::string lead_;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
