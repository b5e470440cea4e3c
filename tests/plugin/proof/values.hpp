#pragma once

// Seeded random messages, made through libprotobuf's reflection alone.

#include <bit>
#include <cmath>
#include <cstdint>
#include <iterator>
#include <limits>
#include <memory>
#include <random>
#include <set>
#include <stdexcept>
#include <string>

#include "plugin/proof/peer.hpp"

namespace proof {

class Values {
 public:
  Values(Peer& peer, std::uint64_t seed) : peer_(&peer), engine_(seed) {}

  /// A message that all three formats can express. It has the field `wanted`, unless that is null.
  std::unique_ptr<Message> make(const Descriptor& type, const FieldDescriptor* wanted) {
    std::unique_ptr<Message> message = peer_->make(type);
    room_ = 60;
    fill(*message, 4, wanted);
    return message;
  }

 private:
  std::uint64_t below(std::uint64_t end) { return engine_() % end; }

  template <class Element, std::size_t count>
  Element one_of(const Element (&choices)[count]) {
    return choices[below(count)];
  }

  /// Of every length, and often at the edge of a type's range.
  std::uint64_t integer() {
    const std::uint64_t power = std::uint64_t{1} << one_of({0, 7, 31, 32, 53, 63});
    const std::uint64_t word = engine_();
    const std::uint64_t magnitude = one_of({word >> below(64), word & 0xff, power, power - 1});
    return below(3) == 0 ? 0 - magnitude : magnitude;
  }

  template <class Real, class Bits>
  Real real() {
    using Range = std::numeric_limits<Real>;
    const Real any = std::bit_cast<Real>(static_cast<Bits>(engine_()));
    // Older releases read JSON's -0 as 0.
    const Real edge = one_of({Real{0}, is_recent ? -Real{0} : Real{0}, Range::infinity(),
                              -Range::infinity(), Range::quiet_NaN(), Range::min()});
    const Real plain = static_cast<Real>(below(2000)) / 8;
    return one_of({std::isnan(any) ? edge : any, edge, plain});
  }

  std::string text(bool is_utf8) {
    std::string result;
    for (auto size = below(8) == 0 ? below(150) : below(6); size != 0; --size) {
      if (is_utf8 && below(4) == 0) {
        result += one_of({"\xc3\xa9", "\xe2\x80\xa8", "\xe6\x97\xa5", "\xf0\x9f\x98\x80"});
      } else {
        result += static_cast<char>(below(is_utf8 ? 128 : 256));
      }
    }
    return result;
  }

  int enum_number(const FieldDescriptor& field) {
    const protobuf::EnumDescriptor& type = *field.enum_type();
    const bool may_be_unnamed =
        !has_closed_enum(field) && type.full_name() != "google.protobuf.NullValue";
    if (may_be_unnamed && below(5) == 0) return static_cast<int>(integer());
    return type.value(static_cast<int>(below(static_cast<unsigned>(type.value_count()))))->number();
  }

  void fill(Message& message, int levels, const FieldDescriptor* wanted = nullptr) {
    if (fill_well_known(message, levels)) return;
    const Descriptor& type = *message.GetDescriptor();
    // Only required fields lead below level 0.
    if (levels < -100) throw std::runtime_error(std::string(type.full_name()) + " requires itself");
    const std::uint64_t rarity = 1 + below(4);
    for (int i = 0; i < type.field_count(); ++i) {
      const FieldDescriptor& field = *type.field(i);
      const bool fits = field.message_type() == nullptr || (levels > 0 && room_ > 0);
      if (&field != wanted && (field.is_required() || (fits && below(rarity) == 0)))
        fill_field(message, field, levels);
    }
    if (wanted != nullptr) fill_field(message, *wanted, levels);
  }

  void fill_field(Message& message, const FieldDescriptor& field, int levels) {
    const std::uint64_t most = field.is_packable() && below(8) == 0 ? 100 : 3;
    const std::uint64_t count = field.is_repeated() ? 1 + below(most) : 1;
    std::set<std::string> keys;
    for (std::uint64_t i = 0; i < count; ++i) {
      if (!field.is_map()) {
        put(message, field, levels);
        continue;
      }
      Message& entry = *message.GetReflection()->AddMessage(&message, &field);
      put(entry, *field.message_type()->map_key(), levels);
      if (keys.insert(entry.SerializeAsString()).second) {
        put(entry, *field.message_type()->map_value(), levels);
      } else {
        message.GetReflection()->RemoveLast(&message, &field);
      }
    }
  }

  /// Sets a field, or adds to it.
  void put(Message& message, const FieldDescriptor& field, int levels) {
    using protobuf::Reflection;
    const Reflection& reflection = *message.GetReflection();
    const auto store = [&]<class Value>(Setter<Value> set, Setter<Value> add, auto value) {
      (reflection.*(field.is_repeated() ? add : set))(&message, &field, static_cast<Value>(value));
    };
    switch (field.cpp_type()) {
      case FieldDescriptor::CPPTYPE_INT32:
        return store(&Reflection::SetInt32, &Reflection::AddInt32, integer());
      case FieldDescriptor::CPPTYPE_INT64:
        return store(&Reflection::SetInt64, &Reflection::AddInt64, integer());
      case FieldDescriptor::CPPTYPE_UINT32:
        return store(&Reflection::SetUInt32, &Reflection::AddUInt32, integer());
      case FieldDescriptor::CPPTYPE_UINT64:
        return store(&Reflection::SetUInt64, &Reflection::AddUInt64, integer());
      case FieldDescriptor::CPPTYPE_FLOAT:
        return store(&Reflection::SetFloat, &Reflection::AddFloat, real<float, std::uint32_t>());
      case FieldDescriptor::CPPTYPE_DOUBLE:
        return store(&Reflection::SetDouble, &Reflection::AddDouble, real<double, std::uint64_t>());
      case FieldDescriptor::CPPTYPE_BOOL:
        return store(&Reflection::SetBool, &Reflection::AddBool, below(2));
      case FieldDescriptor::CPPTYPE_ENUM:
        return store(&Reflection::SetEnumValue, &Reflection::AddEnumValue, enum_number(field));
      case FieldDescriptor::CPPTYPE_STRING:
        return put_string(message, field, text(field.type() == FieldDescriptor::TYPE_STRING));
      case FieldDescriptor::CPPTYPE_MESSAGE:
        --room_;
        return fill(field.is_repeated() ? *reflection.AddMessage(&message, &field)
                                        : *reflection.MutableMessage(&message, &field),
                    levels - 1);
    }
  }

  static void put_string(Message& message, const FieldDescriptor& field, const std::string& value) {
    if (field.is_repeated()) {
      message.GetReflection()->AddString(&message, &field, value);
    } else {
      message.GetReflection()->SetString(&message, &field, value);
    }
  }

  /// Fills a type whose JSON form admits only some values. False for any other type.
  bool fill_well_known(Message& message, int levels) {
    const Descriptor& type = *message.GetDescriptor();
    const protobuf::Reflection& reflection = *message.GetReflection();
    const std::string name(type.full_name());
    if (name == "google.protobuf.Duration" || name == "google.protobuf.Timestamp") {
      const int sign = below(2) == 0 ? 1 : -1;
      const auto seconds = static_cast<std::int64_t>(integer() % 62'135'596'800);
      const int unit = one_of({1, 1'000, 1'000'000, 1'000'000'000});
      const int nanos = static_cast<int>(below(1'000'000'000)) / unit * unit;
      reflection.SetInt64(&message, type.field(0), sign * seconds);
      reflection.SetInt32(&message, type.field(1),
                          name.ends_with("Duration") ? sign * nanos : nanos);
    } else if (name == "google.protobuf.FieldMask") {
      for (auto count = below(3); count != 0; --count) {
        put_string(message, *type.field(0), one_of({"a", "step_stats.dev_stats", "x1"}));
      }
    } else if (name == "google.protobuf.Value") {
      const FieldDescriptor& kind = *type.field(static_cast<int>(below(levels > 0 ? 6 : 4)));
      if (kind.type() == FieldDescriptor::TYPE_DOUBLE) {
        reflection.SetDouble(&message, &kind, static_cast<double>(below(2000)) / 8);
      } else {
        put(message, kind, levels);
      }
    } else if (name == "google.protobuf.Any") {
      if (levels <= 0 || below(4) == 0) return true;
      const std::string held(payload_names()[below(payload_names().size())]);
      const std::unique_ptr<Message> payload = peer_->make(peer_->type(held));
      fill(*payload, levels - 1);
      // Older releases print no "value" for an empty payload of a well-known type.
      if (!is_recent && payload->ByteSizeLong() == 0) return true;
      put_string(message, *type.field(0), "type.googleapis.com/" + held);
      put_string(message, *type.field(1), peer_->write(*payload, Format::binary));
    } else {
      return false;
    }
    return true;
  }

  template <class Value>
  using Setter = void (protobuf::Reflection::*)(Message*, const FieldDescriptor*, Value) const;

  Peer* peer_;
  std::mt19937_64 engine_;
  /// How many more submessages the value may have.
  int room_ = 0;
};

}  // namespace proof
