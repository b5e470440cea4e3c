// Real files with any one bit flipped get libprotobuf's verdict and, if they pass, its values.

#include <google/protobuf/text_format.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <google/protobuf/util/json_util.h>
#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "differential/reference.hpp"
#include "support/damage.hpp"
#include "support/data.hpp"
#include "support/results.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages.hpp"
#include "tfmem/text.hpp"

namespace {

using support::flip_every_bit;

void flip_every_bit_as(std::string_view type_name, const std::string& file) {
  const auto blank = support::blank_subject(type_name);
  flip_every_bit(file, [&](std::string_view bytes) {
    return reference::disagreement(*blank, std::string(bytes));
  });
}

TEST(LibprotobufDamage, AgreesOnATraceWithAnyFlippedBit) {
  flip_every_bit_as("RunMetadata", support::corpus("for_each").at("trace"));
}

TEST(LibprotobufDamage, AgreesOnADumpWithAnyFlippedBit) {
  flip_every_bit_as("MemoryDump", support::read_capture(support::small_dump));
}

TEST(LibprotobufDamage, AgreesOnAProfileWithAnyFlippedBit) {
  flip_every_bit_as("XSpace", support::corpus("binary").at("profile").substr(1));
}

TEST(LibprotobufDamage, AgreesOnADelimitedStreamWithAnyFlippedBit) {
  namespace protobuf = reference::protobuf;
  reference::silence_log();
  flip_every_bit(support::corpus("delimited").at("nodes"), [](std::string_view bytes) {
    protobuf::io::ArrayInputStream input(bytes.data(), static_cast<int>(bytes.size()));
    bool clean_end = false;
    for (const auto& ours : tfmem::delimited<tfmem::NodeExecStats>(bytes)) {
      tensorflow::NodeExecStats theirs;
      const bool read = protobuf::util::ParseDelimitedFromZeroCopyStream(&theirs, &input, nullptr);
      if (!ours)
        return !read || reference::is_overflowing_tag(ours.error(), bytes) ? "" : "refused";
      if (!read) return "accepted";
      if (tfmem::encode(*ours) != reference::deterministic_bytes(theirs)) return "values differ";
    }
    tensorflow::NodeExecStats extra;
    protobuf::util::ParseDelimitedFromZeroCopyStream(&extra, &input, &clean_end);
    return clean_end ? "" : "ended early";
  });
}

/// How two readings of a dump differ; empty if they do not.
std::string compare_dumps(const tfmem::Result<tfmem::MemoryDump>& ours, bool they_accept,
                          const tensorflow::MemoryDump& theirs) {
  if (ours.has_value() != they_accept) return "tfmem's verdict is: " + support::outcome_of(ours);
  return !ours || tfmem::encode(*ours) == reference::deterministic_bytes(theirs) ? ""
                                                                                 : "values differ";
}

TEST(LibprotobufDamage, AgreesOnTextWithAnyFlippedBit) {
  reference::silence_log();
  flip_every_bit(support::read_capture("memdump_tiny.pbtxt"), [](std::string_view text) {
    tensorflow::MemoryDump theirs;
    // libprotobuf leaves the check of UTF-8 to the next binary parse.
    const bool accepted =
        google::protobuf::TextFormat::ParseFromString(std::string(text), &theirs) &&
        theirs.ParseFromString(theirs.SerializeAsString());
    return compare_dumps(tfmem::from_text<tfmem::MemoryDump>(text), accepted, theirs);
  });
}

/// libprotobuf takes some control characters, and leading zeros in quotes. JSON has neither.
bool is_refused_by_specification(const tfmem::Error& error) {
  const auto says = [&](std::string_view words) { return error.cause.find(words) != words.npos; };
  return says(R"(found "\x0)") || says(R"(found "\x1)") || says(R"(found the string "0)");
}

TEST(LibprotobufDamage, AgreesOnJsonWithAnyFlippedBit) {
  reference::silence_log();
  flip_every_bit(support::read_capture("memdump_tiny.json"), [](std::string_view json) {
    tensorflow::MemoryDump theirs;
    const bool accepted =
        google::protobuf::util::JsonStringToMessage(std::string(json), &theirs).ok();
    const auto ours = tfmem::from_json<tfmem::MemoryDump>(json);
    if (!ours && is_refused_by_specification(ours.error())) return std::string();
    return compare_dumps(ours, accepted, theirs);
  });
}

}  // namespace
