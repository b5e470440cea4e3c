#include "support/checks.hpp"
#include "support/messages.hpp"
#include "support/results.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace support {
namespace {

struct Json {
  template <class T>
  static tfmem::Result<void> read(std::string_view text, T& message, bool lenient) {
    return tfmem::from_json_into(text, message, {.ignore_unknown_fields = lenient});
  }
  template <class T>
  static tfmem::Result<std::string> write(const T& message, bool spread) {
    return tfmem::to_json(message, {.indent = spread ? 2 : 0, .print_defaults = spread});
  }
};

struct Text {
  template <class T>
  static tfmem::Result<void> read(std::string_view text, T& message, bool lenient) {
    return tfmem::from_text_into(text, message, {.ignore_unknown_fields = lenient});
  }
  template <class T>
  static tfmem::Result<std::string> write(const T& message, bool spread) {
    return tfmem::to_text(message, {.single_line = !spread});
  }
};

template <class Format, class T>
std::string fault_in(std::string_view input) {
  T message;
  const tfmem::Result<void> strict = Format::read(input, message, false);
  if (!strict && strict.error().line == 0) return "no line in the error: " + outcome_of(strict);
  if (!strict && message != T{}) return "a failed read does not clear its target";
  T used = message;
  if (!Format::read(input, used, true)) return strict ? "ignoring unknown fields refuses more" : "";
  if (strict && used != message) return "a used message gets other content";

  // Printed forms are compared, since the sign of a NaN is read but not written.
  const tfmem::Result<std::string> compact = Format::write(used, false);
  if (!compact) return "what was read cannot be written: " + outcome_of(compact);
  for (const std::string& text : {*compact, Format::write(used, true).value()}) {
    const tfmem::Result<void> again = Format::read(text, message, false);
    if (!again) return "what was written cannot be read: " + outcome_of(again);
    if (Format::write(message, false) != *compact) return "a round trip changes " + text;
  }
  return {};
}

template <class Format>
std::string check_format(std::string_view input) {
  return fault_in<Format, Everything>(input) + fault_in<Format, Probe>(input) +
         fault_in<Format, tfmem::RunMetadata>(input) + fault_in<Format, tfmem::MemoryDump>(input);
}

}  // namespace

std::string check_json(std::string_view input) { return check_format<Json>(input); }
std::string check_text(std::string_view input) { return check_format<Text>(input); }

}  // namespace support
