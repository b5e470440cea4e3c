#pragma once

// Writes the header for one file: its includes, and what surrounds its definitions.

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "definitions.hpp"
#include "literals.hpp"
#include "model.hpp"

namespace generator {

/// One paragraph of `#include` lines, if there are any.
inline std::string include_lines(const Names& headers) {
  std::string lines;
  for (const std::string& header : headers) lines += "#include " + header + "\n";
  return headers.empty() ? lines : lines + "\n";
}

inline std::string includes_of(const File& file, std::string_view body) {
  constexpr std::pair<std::string_view, const char*> header_by_use[]{
      {"std::int", "<cstdint>"},
      {"std::uint", "<cstdint>"},
      {"std::numeric_limits", "<limits>"},
      {"std::map", "<map>"},
      {"std::optional", "<optional>"},
      {"std::span", "<span>"},
      {"std::string", "<string>"},
      {"std::string_view", "<string_view>"},
      {"std::variant", "<variant>"},
      {"std::vector", "<vector>"},
  };
  Names standard;
  for (const auto& [use, header] : header_by_use) {
    if (body.find(use) != std::string_view::npos) standard.insert(header);
  }
  Names library{file.is_well_known ? file.include : "<tfmem/schema.hpp>"};
  Names generated;
  for (const auto& [name, imported] : file.imports) {
    (imported->is_well_known ? library : generated).insert(imported->include);
  }
  return include_lines(standard) + include_lines(library) + include_lines(generated);
}

/// Surrounds `body` with lines that set aside, and then restore, any macro that could be one of
/// its names. So `body` itself must use no macro.
inline std::string without_macros(const File& file, const std::string& body) {
  Names names;
  const auto add_type = [&](const Type& type) {
    names.insert({type.name, type.alias});
    names.insert(type.enumerators.begin(), type.enumerators.end());
  };
  const auto add_space = [&](const File& owner) {
    for (const std::string& part : split(owner.space, "::")) names.insert(part);
  };
  add_space(file);
  for (const Type* type : file.types) {
    add_type(*type);
    for (const Field& field : type->fields) {
      names.insert(field.member);
      if (field.target == nullptr) continue;
      add_space(*field.target->file);
      names.insert(field.target->name);
      if (!default_of(file, field).empty()) add_type(*field.target);
    }
  }
  std::string before;
  std::string after;
  for (const std::string& name : names) {
    if (!may_be_macro(name)) continue;
    before += "#pragma push_macro(" + quoted(name) + ")\n#undef " + name + "\n";
    after += "#pragma pop_macro(" + quoted(name) + ")\n";
  }
  if (before.empty()) return body;
  return "// A system's headers may have macros with these names.\n" + before + "\n" + body +
         after + "\n";
}

inline std::string in_namespace(const std::string& space, const std::string& body) {
  if (space.empty() || body.empty()) return body;
  return "namespace " + space + " {\n\n" + body + "}  // namespace " + space + "\n\n";
}

/// The messages of `file` whose full names are among `codecs`.
inline std::vector<const Type*> codecs_in(const File& file, const Names& codecs) {
  std::vector<const Type*> found;
  for (const Type* type : file.types) {
    if (type->message != nullptr && codecs.contains(type->full_name)) found.push_back(type);
  }
  return found;
}

/// One paragraph of explicit instantiations, each after `prefix`, if there are any.
inline std::string codec_lines(const File& file, const Names& codecs, const std::string& prefix) {
  std::string lines;
  for (const Type* type : codecs_in(file, codecs)) {
    lines +=
        prefix + "template struct tfmem::Codec<::" + nest(file.space, "::", type->name) + ">;\n";
  }
  return lines.empty() ? lines : lines + "\n";
}

inline std::string body_of(const File& file, const Comments& comments,
                           const std::string& outer_namespace, const Names& codecs) {
  if (file.types.empty()) return {};
  if (!file.is_well_known) {
    const std::string operators =
        "using ::tfmem::operator==;\nusing ::tfmem::operator<<;\nusing ::tfmem::format_as;\n\n";
    std::string definitions = operators + Definitions(file, comments).write();
    // The namespace keeps these types apart from owning ones of the same names, even when linking.
    if (file.in_arena) definitions = "inline " + in_namespace("tfmem_arena", definitions);
    return without_macros(
        file,
        in_namespace(file.space, definitions) + codec_lines(file, codecs, "extern "));
  }
  // With no outer namespace, these names are libprotobuf's.
  if (outer_namespace.empty()) return {};
  std::string names;
  for (const Type* type : file.types) names += "using ::tfmem::" + type->name + ";\n";
  return in_namespace(outer_namespace + "::google::protobuf", names + "\n");
}

/// A header that stops any program that includes it, and says why.
inline std::string refusal_text(const File& file) {
  std::string text;
  for (const std::string& line : file.refusals) text += "#error " + quoted(line) + "\n";
  return text;
}

inline std::string header_text(const File& file, const std::string& outer_namespace,
                               const Names& codecs) {
  const Comments comments(*file.proto);
  const std::string body = body_of(file, comments, outer_namespace, codecs);
  const std::string guard =
      guard_of(outer_namespace, file.proto->name) + (file.in_arena ? "_ARENA" : "");
  return comment("Generated by protoc-gen-tfmem from " + file.proto->name + ". Do not edit.",
                 "//") +
         "\n" + comments.preamble() + "#ifndef " + guard + "\n#define " + guard + "\n\n" +
         includes_of(file, body) + body + "#endif\n";
}

}  // namespace generator
