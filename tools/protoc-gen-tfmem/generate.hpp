#pragma once

// From protoc's request to the response.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "catalog.hpp"
#include "codecs.hpp"
#include "header.hpp"

namespace generator {

/// The options before the colon of `--tfmem_out`.
struct Settings {
  std::string outer_namespace = "tfmem_generated";
  bool with_imports = false;
  /// Whether the messages own nothing, and are decoded into an arena.
  bool arena = false;
  /// The files whose refusal fails only a program that includes their headers.
  Names optional_files{};
  /// The full names of the messages whose code is compiled once, in `codecs_file`.
  Names codecs{};
  /// What is wrong with the options, if anything.
  std::string error{};
};

inline Settings parse_settings(std::string_view parameter) {
  constexpr std::string_view key = "namespace=";
  constexpr std::string_view optional_key = "optional=";
  constexpr std::string_view codec_key = "codec=";
  Settings settings;
  for (const std::string& option : split(parameter, ",")) {
    if (option == "with_imports") {
      settings.with_imports = true;
    } else if (option == "arena") {
      settings.arena = true;
    } else if (option.starts_with(optional_key)) {
      settings.optional_files.insert(option.substr(optional_key.size()));
    } else if (option.starts_with(codec_key)) {
      settings.codecs.insert(option.substr(codec_key.size()));
    } else if (option.starts_with(key)) {
      // Dots serve too, since protoc ends the options at the first colon.
      const auto parts = split(join(split(option.substr(key.size()), "::"), "."), ".");
      settings.outer_namespace = join(parts, "::");
      for (const std::string& part : parts) {
        if (!is_identifier(part) || is_taken_scope_name(part)) {
          settings.error = option + ": " + quoted(part) + " cannot name a C++ namespace";
        }
      }
    } else if (!option.empty()) {
      settings.error =
          "unknown option " + option +
          "; there are namespace=NAME, with_imports, arena, codec=MESSAGE and optional=FILE";
    }
  }
  return settings;
}

/// The files `names`, then those of their imports that `follows` picks, and so on, each once.
template <class Predicate>
std::vector<const File*> with_imports(const Catalog& catalog, std::vector<std::string> names,
                                      Predicate follows) {
  std::vector<const File*> files;
  Names done;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!done.insert(names[i]).second) continue;
    files.push_back(&catalog.file(names[i]));
    for (const auto& [name, imported] : files.back()->imports) {
      if (follows(*imported)) names.push_back(name);
    }
  }
  return files;
}

/// Either every header, or an error with every refusal.
inline Response generate(const Request& request) {
  constexpr std::uint64_t proto3_optional = 1;
  constexpr std::uint64_t editions = 2;
  constexpr std::int32_t edition_proto2 = 998;
  constexpr std::int32_t edition_2026 = 1002;
  const Settings settings = parse_settings(request.parameter);
  Response response{.error = settings.error,
                    .supported_features = proto3_optional | editions,
                    .minimum_edition = edition_proto2,
                    .maximum_edition = edition_2026};
  if (!response.error.empty()) return response;

  const Catalog catalog(request.proto_file, settings.outer_namespace, settings.arena);
  std::vector<std::string> needed = request.file_to_generate;
  std::erase_if(needed, [&](const auto& name) { return settings.optional_files.contains(name); });
  const auto is_refused = [](const File& file) { return !file.refusals.empty(); };
  for (const File* file : with_imports(catalog, needed, is_refused)) {
    response.error = nest(response.error, "\n", join(file->refusals, "\n"));
  }
  if (!response.error.empty()) return response;

  // Protobuf's own files are no part of a user's project, so no other run would write them.
  const auto is_written = [&](const File& file) {
    return !file.is_well_known &&
           (settings.with_imports || file.proto->name.starts_with("google/protobuf/"));
  };
  const auto files = with_imports(catalog, request.file_to_generate, is_written);
  response.error = join(unknown_codecs(files, settings.codecs), "\n");
  if (!response.error.empty()) return response;
  for (const File* file : files) {
    response.file.push_back({header_of(file->proto->name),
                             is_refused(*file)
                                 ? refusal_text(*file)
                                 : header_text(*file, settings.outer_namespace, settings.codecs)});
  }
  if (!settings.codecs.empty())
    response.file.push_back({codecs_file, codecs_text(files, settings.codecs)});
  return response;
}

}  // namespace generator
