// Faulty field lists. check.py says how this file is read.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include <tfmem/binary.hpp>
#include <tfmem/json.hpp>
#include <tfmem/reflection.hpp>

namespace user {

using tfmem::alternative, tfmem::field, tfmem::FieldType;

#if NARROW_ENUM  // an enum needs the base type std::int32_t
enum class Colour : std::uint8_t { red };
#else
enum class Colour : std::int32_t { red };
#endif

#if ENUM_WITHOUT_NAMES  // and a tfmem_schema with its names
#else
constexpr auto tfmem_schema(tfmem::Type<Colour>) {
  return tfmem::enumeration<Colour>("user.Colour", {{"RED", Colour::red}});
}
#endif

struct Empty {};
struct Undeclared {
  std::int32_t third = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Empty>) { return tfmem::message("user.Empty"); }

struct Sample {
  std::int32_t first = 0;
  std::int32_t second = 0;
  std::int32_t third = 0;
  std::int32_t unlisted = 0;
  std::optional<std::int32_t> limit{};
  Colour colour{};
#if NARROW_INTEGER  // the member's C++ type does not fit
  std::int16_t member{};
#elif LIST_OF_LISTS              // the member's C++ type does not fit
  std::vector<std::vector<int> > member{};
#elif MEMBER_WITHOUT_FIELD_LIST  // the member's type has no field list
  std::optional<Undeclared> member{};
#elif BARE_SUBMESSAGE            // a submessage must be held in a std::optional
  Empty member{};
#elif FLOAT_KEY                  // a map key must be an integer, bool or string
  std::map<float, int> member{};
#else
  std::optional<Empty> member{};
#endif
#if ONEOF_WITHOUT_MONOSTATE  // a oneof is a std::variant of std::monostate
  std::variant<bool, int, std::string> choice{};
#elif ONEOF_WITH_SPARE_TYPE    // a oneof is a std::variant of std::monostate
  std::variant<std::monostate, int, std::string, bool> choice{};
#elif ONEOF_WITH_MISSING_TYPE  // a oneof is a std::variant of std::monostate
  std::variant<std::monostate, int> choice{};
#else
  std::variant<std::monostate, int, std::string> choice{};
#endif
};

constexpr auto last_line() {
#if ZERO_NUMBER  // a field number must be from 1 to 536870911
  return field(0, "third", &Sample::third);
#elif HUGE_NUMBER                    // a field number must be from 1 to 536870911
  return field(536'870'912, "third", &Sample::third);
#elif DUPLICATE_NUMBER               // two fields have the same number
  return field(1, "third", &Sample::third);
#elif NUMBER_OF_AN_ALTERNATIVE       // two fields have the same number
  return field(5, "third", &Sample::third);
#elif NUMBER_THAT_PROTOBUF_RESERVES  // a field has a reserved number
  return field(19'000, "third", &Sample::third);
#elif RESERVED_NUMBER                // a field has a reserved number
  return field(20, "third", &Sample::third);
#elif DUPLICATE_NAME                 // two fields have the same name
  return field(9, "first", &Sample::third);
#elif RESERVED_NAME                  // or a field has a reserved name
  return field(9, "retired", &Sample::third);
#elif DUPLICATE_JSON_NAME            // two fields have the same JSON name
  return field(9, "secondValue", &Sample::third);
#elif QUOTE_IN_NAME                  // a name may hold no quote
  return field(9, "third", &Sample::third, {.json_name = "a\"b"});
#elif STRAY_FORMER_NAME              // a former name has the number of no field
  return tfmem::former_name(9, "old");
#elif WRONG_TYPE                     // the member's C++ type does not fit
  return field(9, "third", &Sample::third, {.type = FieldType::sint64});
#elif MEMBER_TWICE                   // two fields have the same member
  return field(9, "third", &Sample::first);
#elif FOREIGN_MEMBER                 // a field's member belongs to another struct
  return field(9, "third", &Undeclared::third);
#elif CLOSED_INTEGER                 // closed_enum is for an enum
  return field(9, "third", &Sample::third, {.closed_enum = true});
#elif REQUIRED_PLAIN_FIELD           // required is for a field in a std::optional or a tfmem::Box
  return field(9, "third", &Sample::third, {.required = true});
#elif DEFAULT_OF_PLAIN_FIELD         // default_value is for a number or a string in an optional
  return field(9, "third", &Sample::third, {.default_value = 1});
#elif DEFAULT_OF_ANOTHER_KIND        // and must be of its kind
  return field(9, "limit", &Sample::limit, {.default_value = 7.0});
#elif KEY_TYPE_WITHOUT_MAP           // that fits its key_type
  return field(9, "third", &Sample::third, {.key_type = FieldType::sint32});
#else
  return field(536'870'911, "third", &Sample::third, {.type = FieldType::sint32});
#endif
}

constexpr auto tfmem_schema(tfmem::Type<Sample>) {
  return tfmem::message(
      "user.Sample", field(1, "first", &Sample::first), field(2, "second_value", &Sample::second),
      field(3, "colour", &Sample::colour), field(4, "member", &Sample::member),
      tfmem::oneof("choice", &Sample::choice, alternative(5, "number"), alternative(6, "word")),
      tfmem::reserved(10, 20), tfmem::reserved("retired"), tfmem::former_name(1, "one"),
      last_line());
}

#if TYPE_WITHOUT_FIELD_LIST  // this type has no field list
using Encoded = Undeclared;
#else
using Encoded = Sample;
#endif

bool can_write() { return tfmem::encode(Encoded{}) && tfmem::to_json(Sample{}); }

#if NUMBER_OF_UNLISTED_MEMBER  // this member is not in the field list
std::uint32_t number() { return tfmem::field_number<&Sample::unlisted>; }
#elif NUMBER_OF_ONEOF  // or is a whole oneof
std::uint32_t number() { return tfmem::field_number<&Sample::choice>; }
#else
std::uint32_t number() { return tfmem::field_number<&Sample::first>; }
#endif

#if READ_AS_NO_FIELD_TYPE  // no field has this type
using Read = Undeclared;
#else
using Read = std::string;
#endif

bool can_read(tfmem::MessageView view) { return view.get<Read>("word").has_value(); }

#if MEMBER_OF_VIRTUAL_BASE  // a field's member belongs to another struct
struct Derived : virtual Undeclared {};
#else
struct Derived : Undeclared {};
#endif

constexpr auto tfmem_schema(tfmem::Type<Derived>) {
  return tfmem::message("user.Derived", field(1, "third", &Derived::third));
}

bool can_reflect(const Derived& message) { return tfmem::reflect(message).has("third").value(); }

// No field list leads here with a compiler that tfmem supports, so this calls the check itself.
#if POINTER_THAT_IS_NO_OFFSET  // reflection needs a pointer to a member to be that member's offset
constexpr void (Sample::*pointer)() = nullptr;
#else
constexpr auto pointer = &Sample::first;
#endif

const void* offset() { return tfmem::detail::as_offset(&pointer); }

}  // namespace user
