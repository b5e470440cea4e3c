#pragma once

// Whether two descriptors are of one C++ type. Their addresses do not say, since each shared
// library may have its own copies, and RTTI may be off. So types are compared by their C++ names
// and, because two plugins may each have a type of one name, by their layouts.

#include <cstddef>
#include <string_view>
#include <utility>
#include <vector>

#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/reflection/descriptor.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A text of the compiler's, which has the name of `T` in it.
template <class T>
constexpr const char* signature_of() {
#ifdef __GNUC__
  return __PRETTY_FUNCTION__;
#else
  return __FUNCSIG__;
#endif
}

/// The part of a signature on which GCC and Clang agree. Empty for a type in an unnamed namespace,
/// which no other file can have.
inline std::string_view type_name_in(std::string_view signature) {
  constexpr std::string_view before = "T = ";
  if (const std::size_t at = signature.find(before); at != std::string_view::npos) {
    signature.remove_prefix(at + before.size());
  }
  // Only GCC spells the inline namespace. The full name tells our own types apart.
  if (signature.starts_with("tfmem::")) return "tfmem";
  for (const std::string_view unnamed : {"{anonymous}", "anonymous namespace", "anonymous-"}) {
    if (signature.find(unnamed) != std::string_view::npos) return {};
  }
  return signature;
}

template <class Descriptor>
bool same_names(const Descriptor& left, const Descriptor& right) {
  if (left.full_name != right.full_name) return false;
  const std::string_view name = type_name_in(access_of(left).signature);
  return !name.empty() && name == type_name_in(access_of(right).signature);
}

inline bool same_type(const EnumDescriptor& left, const EnumDescriptor& right) {
  return &left == &right || same_names(left, right);
}

inline bool same_member(const FieldDescriptor& left, const FieldDescriptor& right) {
  return left.number == right.number && left.name == right.name && left.type == right.type &&
         left.key_type == right.key_type && left.shape == right.shape &&
         access_of(left).heap_cost == access_of(right).heap_cost &&
         access_of(left).offset() == access_of(right).offset() &&
         (left.enum_type == nullptr || same_type(*left.enum_type, *right.enum_type));
}

/// Compares each pair of messages that the two can contain, once.
TFMEM_NOINLINE inline bool same_layout(const MessageDescriptor& first,
                                       const MessageDescriptor& second) {
  std::vector<std::pair<const MessageDescriptor*, const MessageDescriptor*>> pairs{
      {&first, &second}};
  for (std::size_t next = 0; next < pairs.size(); ++next) {
    const auto [left, right] = pairs[next];
    if (!same_names(*left, *right) || access_of(*left).size != access_of(*right).size ||
        left->fields.size() != right->fields.size()) {
      return false;
    }
    for (std::size_t i = 0; i < left->fields.size(); ++i) {
      if (!same_member(left->fields[i], right->fields[i])) return false;
      const std::pair inner{left->fields[i].message_type(), right->fields[i].message_type()};
      bool settled = inner.first == inner.second;
      for (std::size_t j = 0; j < pairs.size() && !settled; ++j) settled = pairs[j] == inner;
      if (!settled) pairs.push_back(inner);
    }
  }
  return true;
}

inline bool same_type(const MessageDescriptor& left, const MessageDescriptor& right) {
  return &left == &right || (left.full_name == right.full_name && same_layout(left, right));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
