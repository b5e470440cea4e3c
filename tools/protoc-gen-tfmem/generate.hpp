#pragma once

// From protoc's request to the response.

#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include "catalog.hpp"
#include "header.hpp"
#include "refusals.hpp"

namespace generator {

/// The options before the colon of `--tfmem_out`.
struct Settings {
  std::string outer_namespace = "tfmem_generated";
  bool with_imports = false;
  /// What is wrong with the options, if anything.
  std::string error{};
};

inline Settings parse_settings(std::string_view parameter) {
  constexpr std::string_view key = "namespace=";
  Settings settings;
  for (const std::string& option : split(parameter, ",")) {
    if (option == "with_imports") {
      settings.with_imports = true;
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
      settings.error = "unknown option " + option + "; there are namespace=NAME and with_imports";
    }
  }
  return settings;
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

  const Catalog catalog(request.proto_file, settings.outer_namespace);
  std::vector<std::string> names = request.file_to_generate;
  Names done;
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (!done.insert(names[i]).second) continue;
    const File& file = catalog.file(names[i]);
    response.error = nest(response.error, "\n", join(refusals_in(file), "\n"));
    if (response.error.empty()) {
      response.file.push_back({header_of(names[i]), header_text(file, settings.outer_namespace)});
    }
    for (const auto& [name, imported] : imports_of(file)) {
      if (settings.with_imports && !imported->is_well_known) names.push_back(name);
    }
  }
  if (!response.error.empty()) response.file.clear();
  return response;
}

}  // namespace generator
