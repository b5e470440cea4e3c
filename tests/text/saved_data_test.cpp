// JSON and text against the test vectors and the captured files.

#include <string>
#include <vector>

#include "support/bytes.hpp"
#include "text/each_format.hpp"
#include "tfmem/binary/decode.hpp"
#include "tfmem/binary/delimited.hpp"
#include "tfmem/binary/encode.hpp"

namespace each_format {
namespace {

using VectorTypes = support::TypeList<tfmem::MemoryStats, tfmem::AllocationDescription,
                                      tfmem::MemAllocatorStats, Probe>;

/// Calls `visit(tfmem::Type<T>{})` for the one type whose full name ends in `name`.
template <class Types, class Visit>
void with_type(Types types, const std::string& name, Visit visit) {
  int found = 0;
  support::for_each_type(types, [&]<class T>(tfmem::Type<T> type) {
    if (!support::full_name<T>.ends_with(name)) return;
    ++found;
    visit(type);
  });
  EXPECT_EQ(found, 1) << name;
}

TEST_P(EachFormat, GivesWhatEveryVectorExpects) {
  const std::vector<support::Vector> vectors = support::vectors(GetParam());
  ASSERT_GT(vectors.size(), 100U);
  for (const support::Vector& vector : vectors) {
    SCOPED_TRACE(vector.name);
    with_type(VectorTypes{}, vector.type,
              [&]<class T>(tfmem::Type<T>) { check_vector<T>(vector); });
  }
}

template <class T>
void check_printing(const support::Vector& vector) {
  const T message = tfmem::decode<T>(vector.input).value();
  EXPECT_EQ(tfmem::to_text(message, {.single_line = true}), vector.expect["text"].text);
  if (vector.line["json_order_unspecified"].is_true()) {
    EXPECT_TRUE(JsonValue::parse(tfmem::to_json(message).value()) ==
                JsonValue::parse(vector.expect["json"].text));
  } else {
    EXPECT_EQ(tfmem::to_json(message).value(), vector.expect["json"].text);
  }
}

TEST(BothFormats, PrintEveryBinaryVectorAsExpected) {
  for (const support::Vector& vector : support::vectors("binary")) {
    if (!vector.expect["ok"].is_true()) continue;
    SCOPED_TRACE(vector.name);
    with_type(VectorTypes{}, vector.type,
              [&]<class T>(tfmem::Type<T>) { check_printing<T>(vector); });
  }
}

TEST(BothFormats, PrintEveryDelimitedVectorAsExpected) {
  for (const support::Vector& vector : support::vectors("delimited")) {
    if (!vector.expect["ok"].is_true()) continue;
    ASSERT_EQ(vector.type, "MemoryStats");
    std::string json;
    std::string text;
    for (const auto& record : tfmem::delimited<tfmem::MemoryStats>(vector.input)) {
      const std::string separator = json.empty() ? "" : "\n";
      json += separator + tfmem::to_json(record.value()).value();
      text += separator + tfmem::to_text(record.value(), {.single_line = true});
    }
    EXPECT_EQ(json, vector.expect["json"].text) << vector.name;
    EXPECT_EQ(text, vector.expect["text"].text) << vector.name;
  }
}

/// The binary capture that a JSON or text one was saved from.
std::string twin_of(const support::Capture& saved) {
  const std::string stem = saved.name.substr(0, saved.name.rfind('.'));
  for (const support::Capture& binary : support::captures("binary")) {
    if (binary.name.starts_with(stem)) return support::read_file(binary.path);
  }
  ADD_FAILURE() << "no twin";
  return {};
}

TEST_P(EachFormat, ReadsEachCaptureAsItsBinaryTwin) {
  using FileTypes = support::TypeList<tfmem::RunMetadata, tfmem::StepStats, tfmem::MemoryDump>;
  const std::vector<support::Capture> captures = support::captures(GetParam());
  ASSERT_GE(captures.size(), 4U);
  for (const support::Capture& capture : captures) {
    SCOPED_TRACE(capture.name);
    with_type(FileTypes{}, capture.facts["message_type"].text, [&]<class T>(tfmem::Type<T>) {
      const std::string text = support::read_file(capture.path);
      Result<T> message = read<T>(text);
      if (code_of(message) == ErrorCode::not_modelled) {
        message = read<T>(text, {.ignore_unknown_fields = true});
      }
      EXPECT_TRUE(is_encoded_as(message.value(), twin_of(capture)));
    });
  }
}

}  // namespace
}  // namespace each_format
