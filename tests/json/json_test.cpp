#include "tfmem/json.hpp"

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "support/bytes.hpp"
#include "support/everything.hpp"
#include "support/probe.hpp"
#include "support/results.hpp"
#include "tfmem/messages/run_metadata.hpp"

namespace {

using support::code_of, support::outcome_of, support::repeat;
using support::Everything, support::Probe, support::Scalars;
using tfmem::ErrorCode, tfmem::from_json, tfmem::MemoryStats, tfmem::RunMetadata, tfmem::to_json;

constexpr tfmem::ParseOptions lenient{.ignore_unknown_fields = true};

/// The input as tfmem writes it again, or the error's message.
template <class T>
std::string rewritten(std::string_view json, const tfmem::ParseOptions& options = {}) {
  const auto message = from_json<T>(support::ExactBuffer(json).view(), options);
  return message ? to_json(*message).value() : outcome_of(message);
}

/// The same for one value of `Scalars`, or `refused`.
std::string value_of(const std::string& key, const std::string& value) {
  const auto message = from_json<Scalars>("{\"" + key + "\":" + value + "}");
  if (!message) return "refused";
  const std::string json = to_json(*message, {.print_defaults = true}).value();
  const std::size_t start = json.find(key + "\":") + key.size() + 2;
  return json.substr(start, json.find_first_of(",}", start) - start);
}

TEST(ToJson, FollowsItsOptions) {
  const Probe probe{.si = {{"b", 1}, {"a", 2}}, .sub = MemoryStats{}, .kinds = {support::Kind::k1}};
  EXPECT_EQ(to_json(probe).value(), R"({"si":{"a":"2","b":"1"},"sub":{},"kinds":["K1"]})");
  EXPECT_EQ(to_json(probe, {.indent = 2}).value(),
            "{\n  \"si\": {\n    \"a\": \"2\",\n    \"b\": \"1\"\n  },\n  \"sub\": {},\n"
            "  \"kinds\": [\n    \"K1\"\n  ]\n}\n");
  EXPECT_EQ(to_json(Probe{}, {.print_defaults = true}).value(),
            R"({"si":{},"im":{},"kind":"K0","kinds":[],"i32":0,"raw":"","dbl":0,"us":{}})");
  const Everything named{.renamed = "x", .last_number = 1};
  EXPECT_EQ(to_json(named).value(), R"({"otherName":"x","lastNumber":"1"})");
  EXPECT_EQ(to_json(named, {.proto_field_names = true}).value(),
            R"({"renamed":"x","last_number":"1"})");
}

TEST(ToJson, WritesEnumsAsNumbersThatReadBack) {
  const tfmem::TensorDescription tensor{.dtype = tfmem::DT_HALF};
  const std::string json = to_json(tensor, {.enums_as_numbers = true}).value();
  EXPECT_EQ(json, R"({"dtype":19})");
  EXPECT_EQ(from_json<tfmem::TensorDescription>(json), tensor);
}

TEST(ToJson, WritesEveryDigitOfAnUnquotedInteger) {
  EXPECT_EQ(to_json(Everything{.last_number = INT64_MAX}, {.unquoted_int64 = true}).value(),
            R"({"lastNumber":9223372036854775807})");
}

TEST(ToJson, EscapesWhatCouldLeaveAStringOrAScript) {
  EXPECT_EQ(to_json(Scalars{.one_string = "</script>\"\\\n\x01\x7f\xe2\x80\xa8\xc3\xa9"}).value(),
            R"({"oneString":"\u003c/script\u003e\"\\\n\u0001\u007f\u2028)"
            "\xc3\xa9\"}");
}

TEST(ToJson, NamesTheFieldThatIsNotUtf8) {
  const Everything child{.scalars_by_string = {{"k\n", {.one_string = "\xff"}}}};
  EXPECT_EQ(outcome_of(to_json(Everything{.children = {Everything{}, child}})),
            R"(children[1].scalars_by_string["k\x0a"].one_string: invalid UTF-8)");
  EXPECT_EQ(code_of(to_json(Probe{.si = {{"\xc3", 1}}})), ErrorCode::invalid_utf8);
}

TEST(ToJson, KeepsToTheLimits) {
  const Probe probe{.child = Probe{.im = {{1, {}}}}};
  const std::size_t size = to_json(probe)->size();
  EXPECT_EQ(outcome_of(to_json(probe, {.limits = {.max_bytes = size, .max_depth = 3}})), "ok");
  EXPECT_EQ(code_of(to_json(probe, {.limits = {.max_bytes = size - 1}})), ErrorCode::size_limit);
  EXPECT_EQ(code_of(to_json(probe, {.limits = {.max_depth = 2}})), ErrorCode::depth_limit);
}

TEST(Json, DropsGraphSectionsOnlyWhenToldTo) {
  RunMetadata metadata;
  metadata.unknown_fields.add_varint(99, 1).value();
  EXPECT_EQ(to_json(metadata).value(), "{}");
  metadata.unknown_fields.add_bytes(3, std::string("graph")).value();
  const auto refused = to_json(metadata);
  ASSERT_EQ(code_of(refused), ErrorCode::not_modelled);
  EXPECT_EQ(refused.error().path, "partition_graphs");
  EXPECT_NE(refused.error().cause.find("ignore_unknown_fields"), std::string::npos);
  EXPECT_EQ(to_json(metadata, {.ignore_unknown_fields = true}).value(), "{}");

  const std::string_view json = R"({"costGraph":{"node":[{}]},"stepStats":{}})";
  EXPECT_EQ(code_of(from_json<RunMetadata>(json)), ErrorCode::not_modelled);
  EXPECT_EQ(rewritten<RunMetadata>(json, lenient), R"({"stepStats":{}})");
}

TEST(FromJson, TakesEveryNameOfAFieldInAnyOrder) {
  EXPECT_EQ(rewritten<MemoryStats>(R"({"host_persistent_tensor_alloc_ids":[3],
      "persistent_memory_size":2, "hostTempMemorySize" : 1, "deviceTempMemorySize":4})"),
            R"({"tempMemorySize":"1","deviceTempMemorySize":"4","persistentMemorySize":"2",)"
            R"("persistentTensorAllocIds":["3"]})");
  EXPECT_EQ(code_of(from_json<Everything>(R"({"retired":1})")), ErrorCode::unknown_name);
}

TEST(FromJson, IntegersAreExactOrRefused) {
  EXPECT_EQ(value_of("oneInt64", "9007199254740993.0"), R"("9007199254740993")");
  EXPECT_EQ(value_of("oneInt64", R"("-9.223372036854775808e18")"), R"("-9223372036854775808")");
  EXPECT_EQ(value_of("oneUint64", "1e19"), R"("10000000000000000000")");
  EXPECT_EQ(value_of("oneInt32", "0.00e99999999999999999999"), "0");
  EXPECT_EQ(value_of("oneInt32", "1" + repeat("0", 1000) + "e-999"), "10");
  EXPECT_EQ(value_of("oneInt32", "-2147483648"), "-2147483648");
  for (const char* refused : {"1.00000000000000000001", "1e-400", "2147483648", "-2147483649",
                              "1e99999999999999999999", "1.", "1e", "-", R"("+1")", R"("010")",
                              R"("0x10")", R"("1 ")", R"("")", "18446744073709551617"}) {
    EXPECT_EQ(value_of("oneInt32", refused), "refused") << refused;
  }
}

TEST(FromJson, FloatsRoundOnce) {
  EXPECT_EQ(value_of("oneFloat", "1.00000005960464477539062500001"), "1.00000012");
  EXPECT_EQ(value_of("oneFloat", "1.000000059604644775390625"), "1");
  EXPECT_EQ(value_of("oneFloat", "1.000000059604644775390625" + repeat("0", 2000) + "1"),
            "1.00000012");
  EXPECT_EQ(value_of("oneDouble", "-1e-999"), "-0");
  EXPECT_EQ(value_of("oneDouble", R"("-Infinity")"), R"("-Infinity")");
  for (const char* refused : {"1e309", R"("1e400")", R"("nan")", R"("inf")", "-.5"}) {
    EXPECT_EQ(value_of("oneDouble", refused), "refused") << refused;
  }
}

TEST(FromJson, TakesBothBase64AlphabetsWithFullPaddingOrNone) {
  for (const char* same : {R"("+/8=")", R"("+/8")", R"("-_8=")", R"("-_8")"}) {
    EXPECT_EQ(value_of("oneBytes", same), R"("+/8=")");
  }
  for (const char* refused : {R"("A")", R"("AA=")", R"("A===")", R"("AA AA")", R"("AA==AA==")"}) {
    EXPECT_EQ(value_of("oneBytes", refused), "refused") << refused;
  }
}

TEST(FromJson, RefusesWhatIsNotJsonOrIsGivenTwice) {
  for (const char* refused :
       {"{i32:1}", "{'i32':1}", R"({"i32":1,})", R"({"kinds":[1,]})", R"({"kinds":1})",
        R"({"kinds":[null]})", R"({"kinds":[[1]]})", "{\"us\":{\"1\":\"\t\"}}", "{\f}",
        R"({"us":{"1":"\x41"}})", R"({"us":{"1":"\ud83d\u0041"}})", R"({"us":{"-1":""}})",
        R"({"i32":0,"i32":1})", R"({"sub":{},"sub":{}})", R"({"im":{"1":{},"1":{}}})",
        R"({"im":{"1":null}})", R"({"i32":nullx})"}) {
    EXPECT_FALSE(from_json<Probe>(refused)) << refused;
  }
  EXPECT_EQ(rewritten<Probe>(R"({"oi":null,"om":{}})"), R"({"om":{}})");
}

TEST(FromJson, AnErrorGivesThePathThePlaceAndWhatWasExpected) {
  EXPECT_EQ(rewritten<Probe>("{\r\n \"im\": {\"7\": {\"persistentTensorAllocIds\": [1, true]}}}"),
            R"(im[7].persistent_tensor_alloc_ids[1]: expected a 64-bit integer, found "true")"
            " at line 2, column 47");
  EXPECT_EQ(rewritten<Probe>("\xef\xbb\xbf{\"us\":{\"1\":\"\xc3\xa9\"},\"\\u001b[m\":1}"),
            R"(tfmem.test.Probe has no field "\x1b[m" at line 1, column 17)");
  EXPECT_EQ(rewritten<Probe>(R"({"oi":1,"om":{}})"),
            "om: the oneof o already holds oi at line 1, column 9");
  EXPECT_EQ(
      rewritten<Probe>(R"({"sub":{)"),
      "sub: expected a name in double quotes, found the end of the input at line 1, column 9");
  EXPECT_LT(rewritten<Probe>("{\"" + repeat("x", 100'000) + "\":1}").size(), 200U);
}

TEST(FromJson, IgnoresUnknownNamesOnRequestButStillChecksTheirSyntax) {
  EXPECT_EQ(rewritten<Everything>(R"({"x":[{"y":[1e3,"\n",null,true]}],"maybeColor":"BLUE",
      "lists":{"colorList":["BLUE","GREY"]},"colorByBool":{"true":"BLUE","false":1}})",
                                  lenient),
            R"({"lists":{"colorList":["GRAY"]},"colorByBool":{"false":"RED"}})");
  for (const char* refused :
       {R"({"x":[1,]})", R"({"x":{"y"}})", R"({"x":01})", "{\"x\":\"\xff\"}"}) {
    EXPECT_FALSE(from_json<Probe>(refused, lenient)) << refused;
  }
}

TEST(FromJson, AMillionBracketsMeetTheDepthLimit) {
  EXPECT_EQ(code_of(from_json<Probe>(repeat(R"({"child":)", 1'000'000))), ErrorCode::depth_limit);
  EXPECT_EQ(code_of(from_json<Probe>(R"({"x":)" + repeat("[", 1'000'000), lenient)),
            ErrorCode::depth_limit);
}

TEST(FromJson, CountsAMapEntryAsALevelAsBinaryDoes) {
  const std::string_view json = R"({"im":{"1":{}}})";
  EXPECT_EQ(outcome_of(from_json<Probe>(json, {.limits = {.max_depth = 2}})), "ok");
  EXPECT_EQ(code_of(from_json<Probe>(json, {.limits = {.max_depth = 1}})), ErrorCode::depth_limit);
}

TEST(FromJson, ChargesStringsElementsAndKeysAgainstTheMemoryLimit) {
  const std::string large = repeat("x", 2000);
  for (const std::string& json :
       {R"({"renamed":")" + large + "\"}", R"({"scalarsByString":{")" + large + "\":{}}}",
        R"({"children":[)" + repeat("{},", 9) + "{}]}",
        R"({"lists":{"int64List":[)" + repeat("1,", 200) + "1]}}"}) {
    EXPECT_EQ(outcome_of(from_json<Everything>(json)), "ok");
    EXPECT_EQ(code_of(from_json<Everything>(json, {.limits = {.max_memory = 1000}})),
              ErrorCode::memory_limit);
  }
}

}  // namespace
