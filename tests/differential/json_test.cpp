// JSON against libprotobuf's.

#include "tfmem/json.hpp"

#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>
#include <gtest/gtest.h>

#include <memory>
#include <string>
#include <string_view>

#include "differential/printable.hpp"
#include "differential/reference.hpp"
#include "support/data.hpp"

namespace {

namespace util = google::protobuf::util;
using reference::full_name;

/// 3.21 prints defaults in the order of declaration, and reads `-0` as 0.
constexpr bool is_recent = GOOGLE_PROTOBUF_VERSION >= 5026000;

/// Printed from the bytes, since that keeps the order of their map entries.
std::string their_json(std::string_view type_name, const std::string& bytes,
                       const tfmem::JsonWriteOptions& ours) {
#if GOOGLE_PROTOBUF_VERSION >= 5026000
  google::protobuf::json::PrintOptions options;
  options.always_print_fields_with_no_presence = ours.print_defaults;
#else
  util::JsonPrintOptions options;
#endif
  options.add_whitespace = ours.indent != 0;
  options.preserve_proto_field_names = ours.proto_field_names;
  const std::unique_ptr<util::TypeResolver> resolver(util::NewTypeResolverForDescriptorPool(
      "test", reference::make(type_name)->GetDescriptor()->file()->pool()));
  std::string json;
  const auto status = util::BinaryToJsonString(resolver.get(), "test/" + std::string(type_name),
                                               bytes, &json, options);
  return status.ok() ? json : status.ToString();
}

TEST(LibprotobufJson, PrintsTheSameBytesWithEachOption) {
  unsigned round = 0;
  reference::for_each_printable({}, [&]<class T>(const T& message, const std::string& bytes) {
    ++round;
    const tfmem::JsonWriteOptions options{.indent = (round & 1) != 0 ? 1 : 0,
                                          .proto_field_names = (round & 2) != 0,
                                          .print_defaults = (round & 4) != 0 && is_recent};
    const std::string theirs = their_json(full_name<T>, bytes, options);
    EXPECT_EQ(tfmem::to_json(message, options).value(), theirs);
    EXPECT_TRUE(tfmem::from_json<T>(theirs) == message) << theirs;
    return !HasFailure();
  });
}

TEST(LibprotobufJson, ReadsWhatTfmemWrites) {
  reference::for_each_printable({}, []<class T>(const T& message, const std::string& bytes) {
    const std::string json = tfmem::to_json(message).value();
    const auto theirs = reference::make(full_name<T>);
    EXPECT_TRUE(util::JsonStringToMessage(json, theirs.get()).ok()) << json;
    if (is_recent || json.find("-0") == std::string::npos) {
      EXPECT_EQ(reference::deterministic_bytes(*theirs), bytes) << json;
    }
    return !HasFailure();
  });
}

TEST(LibprotobufJson, AgreesOnARealProfile) {
  const std::string bytes = support::read_file(support::profile_path("profile_jax_cpu.xplane.pb"));
  const auto space = tfmem::decode<tfmem::XSpace>(bytes).value();
  const std::string theirs = their_json(full_name<tfmem::XSpace>, tfmem::encode(space).value(), {});
  EXPECT_TRUE(tfmem::to_json(space) == theirs);
  EXPECT_TRUE(tfmem::from_json<tfmem::XSpace>(theirs) == space);
}

TEST(LibprotobufJson, EscapesEveryCharacterInTheSameWay) {
  for (char32_t first = 0; first <= 0x10ffff; first += 0x1000) {
    support::Scalars message;
    for (char32_t value = first; value < first + 0x1000; ++value) {
      if (tfmem::detail::is_unicode_scalar(value)) {
        tfmem::detail::append_utf8(message.one_string, value);
      }
    }
    const std::string theirs =
        their_json(full_name<support::Scalars>, tfmem::encode(message).value(), {});
    ASSERT_TRUE(tfmem::to_json(message).value() == theirs) << static_cast<unsigned>(first);
    ASSERT_TRUE(tfmem::from_json<support::Scalars>(theirs) == message);
  }
}

}  // namespace
