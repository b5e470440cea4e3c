// Holds the field lists against TensorFlow's own schemas.

#include "support/schema_table.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <array>
#include <cstddef>
#include <string>
#include <type_traits>

#include "support/messages.hpp"

namespace tfmem {
namespace {

using support::full_name;
using support::row;

std::string spelling_of(FieldType type) {
  constexpr std::array by_number{"",         "double",   "float",   "int64",  "uint64",
                                 "int32",    "fixed64",  "fixed32", "bool",   "string",
                                 "group",    "message",  "bytes",   "uint32", "enum",
                                 "sfixed32", "sfixed64", "sint32",  "sint64"};
  return by_number.at(static_cast<std::size_t>(type));
}

template <class F>
std::string type_of() {
  std::string type = F::shape == Shape::map ? spelling_of(F::key_type) + "," : "";
  if constexpr (Message<typename F::Value> || Enumeration<typename F::Value>) {
    return type.append(full_name<typename F::Value>);
  } else {
    return type + spelling_of(F::type);
  }
}

template <class F>
std::string label_of() {
  if (F::shape == Shape::map) return "map";
  if (F::shape == Shape::list) return F::packed ? "packed" : "repeated";
  return F::shape == Shape::plain || F::type == FieldType::message ? "singular" : "optional";
}

template <class T>
void add_rows(support::Rows& rows) {
  for_each_field<T>([&]<class F>(F) {
    rows.insert(row(full_name<T>, F::name, F::number, type_of<F>(),
                    label_of<F>() + (F::deprecated ? " deprecated" : "")));
  });
  for (const auto& entry : tfmem_schema(Type<T>{}).entries) {
    if (entry.role == detail::Role::unmodelled)
      rows.insert(row(full_name<T>, entry.name, entry.number));
  }
}

TEST(SchemaTable, FieldListsAreTensorFlows) {
  support::Rows declared;
  for_each_type(support::BuiltInMessages{}, [&]<class T>(Type<T>) {
    if (!std::is_same_v<T, TensorMemoryStats>) add_rows<T>(declared);
  });
  for (const EnumValue& value : tfmem_schema(Type<DataType>{}).values) {
    declared.insert(row(full_name<DataType>, value.name, value.number));
  }
  EXPECT_THAT(declared, testing::ContainerEq(support::tensorflow_schema()));
}

}  // namespace
}  // namespace tfmem
