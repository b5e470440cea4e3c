#pragma once

// The `Probe` of the test vectors, declared as a user would. proto/tfmem/test/probe.proto is its
// twin.

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "tfmem/messages/memory_stats.hpp"
#include "tfmem/schema.hpp"

namespace support {

using tfmem::operator==;

enum class Kind : std::int32_t { k0, k1, k2 };

constexpr auto tfmem_schema(tfmem::Type<Kind>) {
  return tfmem::enumeration<Kind>("tfmem.test.Kind",
                                  {{"K0", Kind::k0}, {"K1", Kind::k1}, {"K2", Kind::k2}});
}

struct Probe {
  std::map<std::string, std::int64_t> si{};
  std::map<std::int32_t, tfmem::MemoryStats> im{};
  std::optional<tfmem::MemoryStats> sub{};
  Kind kind = Kind::k0;
  std::vector<Kind> kinds{};
  tfmem::Box<Probe> child{};
  std::int32_t i32 = 0;
  std::string raw{};
  double dbl = 0;
  std::variant<std::monostate, std::int64_t, tfmem::MemoryStats> o{};
  std::map<std::uint32_t, std::string> us{};
  tfmem::UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(tfmem::Type<Probe>) {
  using tfmem::alternative, tfmem::field;
  using T = Probe;
  return tfmem::message(
      "tfmem.test.Probe", field(1, "si", &T::si), field(2, "im", &T::im), field(3, "sub", &T::sub),
      field(4, "kind", &T::kind), field(5, "kinds", &T::kinds), field(6, "child", &T::child),
      field(7, "i32", &T::i32), field(8, "raw", &T::raw, {.type = tfmem::FieldType::bytes}),
      field(9, "dbl", &T::dbl),
      tfmem::oneof("o", &T::o, alternative(10, "oi"), alternative(11, "om")),
      field(12, "us", &T::us));
}

}  // namespace support
