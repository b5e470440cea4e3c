#pragma once

// tfmem as a contender, for a message of any type.

#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "harness.hpp"
#include "tfmem/binary.hpp"

namespace bench {

/// Calls `visit.operator()<T>()` with the one of `Types` that the pool holds.
template <class... Types, class Visit>
void with_own_type(const Pool& pool, Visit visit) {
  with_type_of<Types...>(
      pool, []<class T>() { return tfmem_schema(tfmem::Type<T>{}).full_name; }, visit);
}

/// tfmem as users get it, or with a lesser kernel forced under another name.
inline Contender tfmem_contender(std::string name = "tfmem",
                                 tfmem::detail::Kernel kernel = tfmem::detail::best_kernel()) {
  return {std::move(name), "", [kernel] { tfmem::detail::active_kernel = kernel; }};
}

template <class T>
auto decode_all(const Pool& pool) {
  return parse_all(pool, [](std::string_view bytes) { return tfmem::decode<T>(bytes).value(); });
}

template <class T>
void add_tfmem_codec(const Pool& pool, const Contender& tfmem = tfmem_contender()) {
  add_encode(pool, tfmem, decode_all<T>(pool), [](const T& message, std::span<char> buffer) {
    return *tfmem::encode_to(message, buffer);
  });
  add(pool, "decode new", tfmem, &pool.messages, [](std::string_view bytes) {
    const auto message = tfmem::decode<T>(bytes);
    keep(*message);
  });
  add(pool, "decode used", tfmem, &pool.messages, [message = T{}](std::string_view bytes) mutable {
    require(tfmem::decode_into(bytes, message).has_value());
    keep(message);
  });
}

template <class Target, class Root>
void add_tfmem_for_each(const Pool& pool) {
  add(pool, "for_each", tfmem_contender(), &pool.messages, [](std::string_view bytes) {
    require(
        tfmem::for_each<Target, Root>(bytes, [](const Target& each) { keep(each); }).has_value());
  });
}

}  // namespace bench
