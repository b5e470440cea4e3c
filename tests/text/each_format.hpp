#pragma once

// Runs a test once for JSON and once for text.

#include <gtest/gtest.h>

#include <string>
#include <string_view>

#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/messages.hpp"
#include "support/results.hpp"
#include "support/samples.hpp"
#include "tfmem/binary/decode.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace each_format {

using support::code_of, support::outcome_of;
using support::Everything, support::JsonValue, support::Probe, support::Scalars;
using tfmem::ErrorCode, tfmem::ParseOptions, tfmem::Result;

/// The parameter is the format's name in the test data.
class EachFormat : public testing::TestWithParam<std::string> {
 protected:
  static bool is_json() { return GetParam() == "json"; }

  template <class T>
  static Result<T> read(std::string_view text, const ParseOptions& options = {}) {
    const support::ExactBuffer exact(text);
    return is_json() ? tfmem::from_json<T>(exact.view(), options)
                     : tfmem::from_text<T>(exact.view(), options);
  }

  template <class T>
  static Result<void> read_into(std::string_view text, T& message) {
    return is_json() ? tfmem::from_json_into(text, message) : tfmem::from_text_into(text, message);
  }

  template <class T>
  static std::string write(const T& message, bool compact = false) {
    if (!is_json()) return tfmem::to_text(message, {.single_line = compact});
    return tfmem::to_json(message, {.indent = compact ? 0 : 1, .proto_field_names = compact})
        .value();
  }

  template <class T>
  static bool is_encoded_as(const T& message, std::string_view bytes) {
    T decoded = tfmem::decode<T>(bytes).value();
    tfmem::discard_unknown_fields(decoded);
    return decoded == message;
  }

  template <class T>
  static void check_vector(const support::Vector& vector) {
    const Result<T> message = read<T>(vector.input);
    if (vector.expect.is_null()) return;
    ASSERT_EQ(message.has_value(), vector.expect["ok"].is_true()) << outcome_of(message);
    if (!message) return;
    EXPECT_TRUE(is_encoded_as(*message, support::from_hex(vector.expect["binary_hex"].text)));
    EXPECT_EQ(tfmem::to_json(*message).value(), vector.expect["json"].text);
    EXPECT_EQ(tfmem::to_text(*message, {.single_line = true}), vector.expect["text"].text);
  }
};

}  // namespace each_format
