#pragma once

// Sentences are patterns whose each `{}` stands for a `Word`. Every word that is text is escaped,
// so nothing from a file reaches the terminal as it is. Words own nothing, which also makes a
// sentence far cheaper to compile than a chain of strings.

#include <cstddef>
#include <cstdint>
#include <cstdio>
#include <initializer_list>
#include <string>
#include <string_view>

#include "characters.hpp"

namespace report {

struct Word {
  enum class Form { text, name, number, count, change, mebibytes, amount, percent, milliseconds };

  Word(Form word_form, std::int64_t word_number, std::string_view word_text = "")
      : form(word_form), number(word_number), text(word_text) {}
  Word(std::int64_t value) : Word(Form::number, value) {}
  Word(std::string_view words) : Word(Form::text, 0, words) {}
  Word(const std::string& words) : Word(Form::text, 0, words) {}
  Word(const char* words) : Word(Form::text, 0, words) {}

  Form form;
  std::int64_t number;
  std::string_view text;
};

using Words = std::initializer_list<Word>;

/// Shortened to `width`.
inline Word name(std::string_view text, std::int64_t width = 80) {
  return {Word::Form::name, width, text};
}

/// `1 chunk` or `2 chunks`.
inline Word count(std::int64_t number, std::string_view noun) {
  return {Word::Form::count, number, noun};
}

/// `+400` or `-400`.
inline Word change(std::int64_t number) { return {Word::Form::change, number}; }

/// `324.4`.
inline Word mebibytes(std::int64_t bytes) { return {Word::Form::mebibytes, bytes}; }

/// `340161496 bytes (324.4 MiB)`, after `prefix`.
inline Word amount(std::int64_t bytes, std::string_view prefix = "") {
  return {Word::Form::amount, bytes, prefix};
}

/// `66.7%`, or `?` for a share that is absurd or not a number.
inline Word percent(double share) {
  if (!(share > -1e15 && share < 1e15)) return "?";
  return {Word::Form::percent, static_cast<std::int64_t>(1000 * share + (share < 0 ? -0.5 : 0.5))};
}

inline Word percent(std::int64_t part, std::int64_t whole) {
  return percent(whole == 0 ? 0 : static_cast<double>(part) / static_cast<double>(whole));
}

/// `602.123 ms`.
inline Word milliseconds(std::int64_t micros) { return {Word::Form::milliseconds, micros}; }

[[gnu::noinline]] inline void append(std::string& line, const Word& word) {
  using Form = Word::Form;
  const auto whole = static_cast<long long>(word.number);
  const auto real = static_cast<double>(word.number);
  char size[32] = "<0.1";
  if (real <= 0 || real >= 0.05 * (1 << 20)) {
    std::snprintf(size, sizeof size, "%.1f", real / (1 << 20));
  }
  char digits[80] = "";
  switch (word.form) {
    case Form::text:
      line += escaped(word.text);
      break;
    case Form::name:
      line += shortened(word.text, static_cast<std::size_t>(word.number));
      break;
    case Form::number:
      std::snprintf(digits, sizeof digits, "%lld", whole);
      break;
    case Form::count:
      std::snprintf(digits, sizeof digits, "%lld %.*s%s", whole, static_cast<int>(word.text.size()),
                    word.text.data(), whole == 1 ? "" : "s");
      break;
    case Form::change:
      std::snprintf(digits, sizeof digits, "%+lld", whole);
      break;
    case Form::mebibytes:
      line += size;
      break;
    case Form::amount:
      line += word.text;
      std::snprintf(digits, sizeof digits, "%lld bytes (%s MiB)", whole, size);
      break;
    case Form::percent:
      std::snprintf(digits, sizeof digits, "%.1f%%", real / 10);
      break;
    case Form::milliseconds:
      std::snprintf(digits, sizeof digits, "%.3f ms", real / 1000);
      break;
  }
  line += digits;
}

[[gnu::noinline]] inline void append(std::string& line, std::string_view pattern, Words words) {
  for (const Word& word : words) {
    const std::size_t gap = pattern.find("{}");
    if (gap == std::string_view::npos) break;
    line.append(pattern.data(), gap);
    append(line, word);
    pattern.remove_prefix(gap + 2);
  }
  line += pattern;
}

[[gnu::noinline]] inline std::string sentence(std::string_view pattern, Words words) {
  std::string line;
  append(line, pattern, words);
  return line;
}

}  // namespace report
