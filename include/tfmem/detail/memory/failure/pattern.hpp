#pragma once

// The patterns of wordings.hpp. Each is cut into steps at compile time, and then matched against
// the text of a log. In a pattern:
//
//   {name}   reads one of `pattern_fields`.
//   <...>    is optional, and counts only if all of it is there. It cannot be nested.
//   *        passes up to 128 characters, to the words after it.
//
// A space stands for any white space.

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "tfmem/detail/memory/failure/statement.hpp"
#include "tfmem/detail/memory/log/words.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reads from `words` into a statement. `stop` is the character that follows in the pattern.
using FieldReader = bool (*)(Words& words, char stop, Statement& statement);

template <Figure Statement::* Member>
bool read_size(Words& words, char /*stop*/, Statement& statement) {
  return words.size_with_unit(statement.*Member);
}

template <Figure Statement::* Member>
bool read_size_or_number(Words& words, char /*stop*/, Statement& statement) {
  return words.size(statement.*Member);
}

template <std::uint64_t Statement::* Member, int Base = 10>
bool read_count(Words& words, char /*stop*/, Statement& statement) {
  return words.number(statement.*Member, Base);
}

template <std::string_view Statement::* Member>
bool read_name(Words& words, char stop, Statement& statement) {
  statement.*Member = stop == '"' ? words.quoted() : words.name(stop);
  return true;
}

/// The operation after `requested by op`. Where it has no name, the next sentence may follow.
inline bool read_requester(Words& words, char /*stop*/, Statement& statement) {
  if (!words.rest().starts_with(' ')) return true;
  words.take(1);
  if (!words.accept("If th") && !words.accept("(null)")) statement.operation = words.name();
  return true;
}

/// A shape such as `f32[8,128]`, without the layout that may follow it, or a tuple of shapes.
inline bool read_shape(Words& words, char /*stop*/, Statement& statement) {
  const std::string_view start = words.rest().substr(0, 256);
  const bool is_tuple = start.starts_with('(');
  const std::size_t last = is_tuple ? start.rfind(')') : start.find(']');
  if (last == std::string_view::npos) return false;
  // Only dimensions may stand between the brackets. Otherwise the `]` belongs to other text.
  if (!is_tuple && start.find_first_not_of("0123456789, ?<=", start.find('[') + 1) != last)
    return false;
  statement.shape = words.take(last + 1);
  return true;
}

inline bool read_picture(Words& words, char /*stop*/, Statement& statement) {
  constexpr std::size_t width = 100;
  const std::string_view start = words.rest().substr(0, width + 1);
  statement.picture = words.take((std::min)(start.find_first_not_of("*x_"), start.size()));
  return statement.picture.size() == width;
}

/// A TPU has further small memories, which stay unknown.
inline bool read_memory(Words& words, char /*stop*/, Statement& statement) {
  const std::string_view word = words.name();
  statement.meaning.memory = MemoryKind::unknown;
  for (const MemoryKind memory :
       {MemoryKind::host, MemoryKind::hbm, MemoryKind::vmem, MemoryKind::smem}) {
    if (word.starts_with(name_of(memory))) statement.meaning.memory = memory;
  }
  return true;
}

struct PatternField {
  std::string_view name;
  FieldReader read;
};

/// A size needs its unit, which shows that no digit was cut off, unless its name has a `#`.
inline constexpr PatternField pattern_fields[] = {
    {"size", read_size<&Statement::size>},
    {"#size", read_size_or_number<&Statement::size>},
    {"limit", read_size<&Statement::limit>},
    {"#limit", read_size_or_number<&Statement::limit>},
    {"free", read_size<&Statement::free>},
    {"largest", read_size<&Statement::largest>},
    {"unpadded", read_size<&Statement::unpadded>},
    {"number", read_count<&Statement::number>},
    {"chunks", read_count<&Statement::chunks>},
    {"chunks_in_use", read_count<&Statement::chunks_in_use>},
    {"address", read_count<&Statement::address, 16>},
    {"action_count", read_count<&Statement::action_count>},
    {"step_id", read_count<&Statement::step_id>},
    {"freed_at_count", read_count<&Statement::freed_at_count>},
    {"word", read_name<&Statement::word>},
    {"allocator", read_name<&Statement::allocator>},
    {"operation", read_name<&Statement::operation>},
    {"instruction", read_name<&Statement::instruction>},
    {"type", read_name<&Statement::type>},
    {"file", read_name<&Statement::file>},
    {"requester", read_requester},
    {"shape", read_shape},
    {"picture", read_picture},
    {"memory", read_memory},
};

class Pattern {
 public:
  /// Joins the two texts. It does not compile if they name an unknown field.
  consteval Pattern(const char* text, const char* ending = "") {  // NOLINT(*-explicit-*)
    for (std::string_view rest : {text, ending}) {
      for (std::size_t optional = 0; !rest.empty();) {
        if (rest.starts_with('<')) optional = size_;
        if (rest.starts_with('>'))
          steps_[optional].optional_steps = static_cast<std::uint8_t>(size_ - optional);
        if (rest.starts_with('<') || rest.starts_with('>')) {
          rest.remove_prefix(1);
        } else {
          steps_[size_++] = take_step(rest);
        }
      }
    }
  }

  /// The words with which it begins.
  [[nodiscard]] constexpr std::string_view opening() const { return steps_[0].phrase; }

  /// Requires that `words` has just passed the opening. After a failure, neither argument is of
  /// use.
  bool match_rest(Words& words, Statement& statement) const {
    if (steps_[0].read != nullptr && !steps_[0].read(words, steps_[0].stop, statement))
      return false;
    for (std::size_t at = 1; at < size_;) {
      const auto steps = std::span(steps_).subspan(at, steps_[at].optional_steps);
      if (!steps.empty()) {
        match_optional(steps, words, statement);
        at += steps.size();
      } else if (!steps_[at++].match(words, statement)) {
        return false;
      }
    }
    return true;
  }

 private:
  /// Some words, and then perhaps a field.
  struct Step {
    std::string_view phrase{};
    FieldReader read = nullptr;
    char stop = ' ';
    /// Whether other text may come before the words.
    bool skips = false;
    /// The length of the optional part that begins here, if one does.
    std::uint8_t optional_steps = 0;

    bool match(Words& words, Statement& statement) const {
      statement.fixed_characters += phrase.size();
      return (skips ? words.skip_past(phrase) : words.accept(phrase)) &&
             (read == nullptr || read(words, stop, statement));
    }
  };

  static consteval Step take_step(std::string_view& text) {
    Step step{.skips = text.starts_with('*')};
    text.remove_prefix(step.skips ? 1 : 0);
    step.phrase = text.substr(0, text.find_first_of("{<>*"));
    text.remove_prefix(step.phrase.size());
    if (!text.starts_with('{')) return step;
    const std::string_view name = text.substr(1, text.find('}') - 1);
    text.remove_prefix(name.size() + 2);
    step.read = std::ranges::find(pattern_fields, name, &PatternField::name)->read;
    if (!text.empty() && !text.starts_with('<') && !text.starts_with('>')) step.stop = text.front();
    return step;
  }

  static void match_optional(std::span<const Step> steps, Words& words, Statement& statement) {
    // Most fail at their first words, and then need no copy of the statement.
    Words ahead = words;
    if (!steps[0].skips && !Words(words).accept(steps[0].phrase)) return;
    Statement tried = statement;
    if (std::ranges::all_of(steps, [&](const Step& step) { return step.match(ahead, tried); })) {
      words = ahead;
      statement = tried;
    }
  }

  std::array<Step, 16> steps_{};
  std::size_t size_ = 0;
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
