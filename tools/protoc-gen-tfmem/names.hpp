#pragma once

// From the names in a schema to names that C++ accepts.

#include <cstdint>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "strings.hpp"
#include "words.hpp"

namespace generator {

using Names = std::set<std::string>;

inline Names words_in(std::string_view list) {
  const std::vector<std::string> words = split(list, " ");
  return {words.begin(), words.end()};
}

inline bool is_taken_word(const std::string& name) {
  static const Names words = words_in(taken_words);
  const bool is_the_compilers =
      name.size() > 1 && name[0] == '_' && (name[1] == '_' || is_upper(name[1]));
  return is_the_compilers || words.contains(name);
}

/// A type or namespace of this name would hide the standard library, or clash with the function
/// that each header brings in for the fmt library.
inline bool is_taken_scope_name(const std::string& name) {
  return name == "std" || name == "format_as" || is_taken_word(name);
}

/// This goes by the form of the name, since no list could hold every system's macros. CamelCase is
/// left out: <windows.h> renames `GetMessage` in a program and in its headers alike.
inline bool may_be_macro(const std::string& name) {
  static const Names families = words_in(lower_case_macro_families);
  const std::size_t end = name.find('_');
  const bool is_one_word = end == std::string::npos;
  if (is_lower(name[0])) return !is_one_word && families.contains(name.substr(0, end));
  return !is_one_word || name.size() == 1 || !is_lower(name[1]);
}

inline bool is_identifier(std::string_view name) {
  for (const char letter : name) {
    if (!is_alphanumeric(letter) && letter != '_') return false;
  }
  return !name.empty() && !is_digit(name[0]);
}

/// Hands out the names of one namespace or struct, each once.
class Scope {
 public:
  /// Keeps a name that the schema has from going to another declaration that needs underscores.
  void expect(const std::string& name) { expected_.insert(name); }

  std::string claim(const std::string& name) { return claim(name, is_taken_word(name)); }
  std::string claim_for_type(const std::string& name) {
    return claim(name, is_taken_scope_name(name));
  }

  /// Takes over the names of another file of the same package.
  void include(const Scope& other) {
    claimed_.insert(other.claimed_.begin(), other.claimed_.end());
  }

  [[nodiscard]] const Names& claimed() const { return claimed_; }

 private:
  std::string claim(std::string name, bool is_taken) {
    if (is_taken || claimed_.contains(name)) {
      do {
        name += '_';
      } while (claimed_.contains(name) || expected_.contains(name));
    }
    claimed_.insert(name);
    return name;
  }

  Names expected_;
  Names claimed_;
};

/// `x.y` becomes `x::y`.
inline std::string namespace_of(std::string_view package) {
  std::vector<std::string> parts = split(package, ".");
  for (std::string& part : parts) {
    if (is_taken_scope_name(part)) part += '_';
  }
  return join(parts, "::");
}

/// `a/b.proto` becomes `a/b.tfmem.hpp`.
inline std::string header_of(std::string_view file) {
  constexpr std::string_view ending = ".proto";
  if (file.ends_with(ending)) file.remove_suffix(ending.size());
  return std::string(file) + ".tfmem.hpp";
}

/// Unlike `#pragma once`, a guard also covers a copy that was generated into another folder. The
/// hash tells `a/b_c` from `a_b/c`.
inline std::string guard_of(const std::string& outer_namespace, std::string_view file) {
  std::string guard;
  std::uint32_t hash = 0x811c'9dc5;
  for (const char letter : nest(outer_namespace, "/", file) + "/") {
    hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100'0193;
    if (is_alphanumeric(letter)) {
      guard += to_upper(letter);
    } else if (!guard.empty() && guard.back() != '_') {
      guard += '_';
    }
  }
  return "TFMEM_" + guard + std::to_string(hash);
}

/// The JSON name of a field that declares none.
inline std::string camel_case(std::string_view name) {
  std::string result;
  bool starts_word = false;
  for (const char letter : name) {
    if (letter != '_') result += starts_word ? to_upper(letter) : letter;
    starts_word = letter == '_';
  }
  return result;
}

}  // namespace generator
