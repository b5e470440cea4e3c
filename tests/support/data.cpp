#include "support/data.hpp"

#include <cstdio>
#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <sstream>

#include "support/bytes.hpp"

namespace support {

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) {
    std::perror(path.c_str());
    std::abort();
  }
  std::ostringstream content;
  content << file.rdbuf();
  return content.str();
}

std::vector<Vector> vectors(std::string_view format) {
  std::vector<Vector> found;
  std::istringstream lines(read_file(TFMEM_TEST_DATA "/vectors.jsonl"));
  for (std::string text; std::getline(lines, text);) {
    const JsonValue line = JsonValue::parse(text);
    if (line["format"].text != format) continue;
    found.push_back({line["name"].text, line["type"].text, from_hex(line["input_hex"].text),
                     line["expect"], line});
  }
  return found;
}

std::string capture_path(std::string_view name) {
  return std::string(TFMEM_TEST_DATA "/captures/").append(name);
}

std::string read_capture(std::string_view name) { return read_file(capture_path(name)); }

std::string profile_path(std::string_view name) {
  return std::string(TFMEM_TEST_DATA "/profiles/").append(name);
}

namespace {

/// The files whose entry in expected.json has `value` under `key`.
std::vector<Capture> listed_files(const char* variable, const std::string& own_folder,
                                  std::string_view key, std::string_view value) {
  const char* const other_folder = std::getenv(variable);
  const std::string folder = other_folder != nullptr ? std::string(other_folder) + '/' : own_folder;
  const JsonValue expected = JsonValue::parse(read_file(folder + "expected.json"));
  std::vector<Capture> found;
  for (const JsonValue& facts : expected.items) {
    const std::string path = folder + facts.key;
    if (facts[key].text == value && std::ifstream(path)) found.push_back({facts.key, path, facts});
  }
  return found;
}

}  // namespace

std::vector<Capture> captures(std::string_view format) {
  return listed_files("TFMEM_CAPTURES", capture_path(""), "format", format);
}

std::vector<Capture> profiles() {
  return listed_files("TFMEM_PROFILES", profile_path(""), "kind", "profile");
}

std::map<std::string, std::string> corpus(std::string_view target) {
  std::map<std::string, std::string> seeds;
  const std::filesystem::path folder = TFMEM_TEST_DATA "/corpus";
  for (const auto& file : std::filesystem::directory_iterator(folder / target)) {
    seeds[file.path().filename().string()] = read_file(file.path().string());
  }
  return seeds;
}

}  // namespace support
