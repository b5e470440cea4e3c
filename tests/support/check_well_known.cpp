#include "support/checks.hpp"
#include "support/results.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"
#include "tfmem/well_known.hpp"

namespace support {

std::string check_well_known(std::string_view input) {
  using tfmem::Any;
  constexpr tfmem::AnyTypes types =
      tfmem::any_types<Any, tfmem::Duration, tfmem::Empty, tfmem::FieldMask, tfmem::Int64Value,
                       tfmem::Timestamp, tfmem::Value>;
  constexpr tfmem::ParseOptions options{.any_types = types};
  const bool is_json = input.starts_with('{');
  const tfmem::Result<Any> any =
      is_json ? tfmem::from_json<Any>(input, options) : tfmem::from_text<Any>(input, options);
  if (!any) return any.error().line == 0 ? "no line in the error: " + outcome_of(any) : "";

  // Text can say what JSON cannot, and can give bytes that are no message of their type.
  const std::string text = tfmem::to_text(*any, {.any_types = types});
  const tfmem::Result<std::string> json = tfmem::to_json(*any, {.any_types = types});
  if (is_json && tfmem::from_text<Any>(text, options) != *any) return "text changes " + text;
  if (!json) return is_json ? "what was read cannot be written: " + outcome_of(json) : "";
  const tfmem::Result<Any> again = tfmem::from_json<Any>(*json, options);
  if (!again) return "what was written cannot be read: " + outcome_of(again);
  return tfmem::to_json(*again, {.any_types = types}) == *json ? "" : "JSON changes " + *json;
}

}  // namespace support
