#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "support/checks.hpp"
#include "support/messages.hpp"
#include "support/view_agreement.hpp"

namespace support {
namespace {

using tfmem::operator==;  // NOLINT(misc-unused-using-decls): templates find it.

/// What `AllMessages` lack: proto2's options, and a recursive map. Small numbers suit any input.
struct Legacy {
  std::optional<Color> color{};
  std::vector<Color> colors{};
  std::map<std::int32_t, Color> color_by_number{};
  std::variant<std::monostate, Color, std::string, tfmem::Box<Legacy>> choice{};
  std::optional<std::string> text{};
  std::optional<std::int64_t> count{};
  std::map<std::string, Legacy> children{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Legacy>) {
  using tfmem::alternative, tfmem::field;
  using T = Legacy;
  return tfmem::message(
      "Legacy", field(1, "color", &T::color, {.default_value = Color::red, .closed_enum = true}),
      field(2, "colors", &T::colors, {.closed_enum = true}),
      field(3, "color_by_number", &T::color_by_number, {.closed_enum = true}),
      tfmem::oneof("choice", &T::choice, alternative(4, "chosen_color", {.closed_enum = true}),
                   alternative(5, "chosen_text", {.default_value = "none"}),
                   alternative(6, "chosen_child")),
      field(7, "text", &T::text, {.default_value = "absent", .check_utf8 = false}),
      field(8, "count", &T::count, {.default_value = -7}),
      field(9, "children", &T::children, {.check_utf8 = false}));
}

}  // namespace

std::string check_view_as(std::string_view type_name, std::string_view bytes,
                          const tfmem::Limits& limits) {
  std::string fault = "no such type";
  for_each_type(AllMessages::With<Legacy>{}, [&]<class T>(tfmem::Type<T>) {
    if (full_name<T> == type_name) fault = view_fault<T>(bytes, limits);
  });
  return fault;
}

std::string check_view(std::string_view input) {
  if (input.empty()) return {};
  const char selector = input.front();
  const std::string_view type_name = selector == 'L' ? "Legacy" : subject_for(selector).type_name();
  const std::string_view bytes = input.substr(1);
  const std::string fault = check_view_as(type_name, bytes, {});
  return fault.empty() ? check_view_as(type_name, bytes, {.max_depth = 2}) : fault;
}

}  // namespace support
