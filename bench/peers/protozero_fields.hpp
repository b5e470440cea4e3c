#pragma once

// protozero for whole files: the calls that a user would write by hand for their
// messages, expanded from the field lists. A used object's elements are overwritten in place.

#include <array>
#include <cstddef>
#include <cstdint>
#include <protozero/pbf_reader.hpp>
#include <string>
#include <type_traits>
#include <utility>

#include "peers/protozero_harness.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/schema.hpp"

// Clang's `flatten` goes one call deep. GCC's goes all the way, which a recursive schema cannot
// afford.
#if defined(__clang__) || !defined(TFMEM_RECURSIVE_SCHEMA)
#define TFMEM_FLATTEN_EACH_LEVEL [[gnu::flatten]]
#else
#define TFMEM_FLATTEN_EACH_LEVEL
#endif

namespace bench {
namespace by_fields {

using tfmem::FieldType;
using tfmem::Shape;
using tfmem::detail::FieldList;
using tfmem::detail::FieldsOf;

/// Whether a message is written by a function of its own. Flattening a recursive schema has no end
/// unless some do.
template <class T>
inline constexpr bool is_outlined = false;

template <class Call>
[[gnu::noinline, gnu::flatten]] void call_outlined(Call call) {
  call();
}

template <class T, class Call>
void call_for(Call call) {
  if constexpr (is_outlined<T>) {
    call_outlined(call);
  } else {
    call();
  }
}

template <class T, class... Fields>
void read(protozero::data_view bytes, T& out, FieldList<Fields...>);

/// Calls into protozero with all of its code inlined, which keeps the reader in registers.
template <class Call>
[[gnu::always_inline, gnu::flatten]] inline auto inlined(Call call) {
  return call();
}

template <class Value>
[[gnu::always_inline]] inline void read_value(pbf_reader& in, Value& out) {
  if constexpr (tfmem::Message<Value>) {
    read(inlined([&] { return in.get_view(); }), out, FieldsOf<Value>{});
  } else if constexpr (std::is_same_v<Value, std::string>) {
    inlined([&] { read_string(in, out); });
  } else if constexpr (std::is_same_v<Value, float>) {
    out = inlined([&] { return in.get_float(); });
  } else if constexpr (std::is_same_v<Value, double>) {
    out = inlined([&] { return in.get_double(); });
  } else {
    out = static_cast<Value>(inlined([&] { return in.get_uint64(); }));
  }
}

[[gnu::always_inline]] inline bool next(pbf_reader& in) {
  return inlined([&] { return in.next(); });
}

template <class Value>
auto packed_run(pbf_reader& in) {
  if constexpr (std::is_same_v<Value, float>) {
    return in.get_packed_float();
  } else if constexpr (std::is_same_v<Value, double>) {
    return in.get_packed_double();
  } else {
    return in.get_packed_int64();
  }
}

template <class F>
[[gnu::always_inline]] inline void read_field(pbf_reader& in, typename F::Owner& out,
                                              std::uint32_t& count) {
  auto& held = F::ensure(out);
  if constexpr (F::packed) {
    using Value = typename F::Value;
    const auto run = inlined([&] { return packed_run<Value>(in); });
    if (held.capacity() == 0) held.reserve(run.size());
    for (const auto value : run) held.push_back(static_cast<Value>(value));
  } else if constexpr (F::shape == Shape::map) {
    pbf_reader entry = inlined([&] { return in.get_message(); });
    typename F::Key key{};
    if (next(entry)) read_value(entry, key);
    if (next(entry)) read_value(entry, held[std::move(key)]);
  } else if constexpr (F::shape == Shape::list) {
    read_value(in, next_element(held, count));
  } else {
    read_value(in, held);
  }
  ++count;
}

template <class F>
inline constexpr bool is_reused = F::shape != Shape::map && !F::packed &&
                                  (F::type == FieldType::message || F::shape != Shape::plain);

template <class F>
void drop_unread(typename F::Owner& out, std::size_t count) {
  if constexpr (is_reused<F> && F::repeated) {
    if (count < F::get(out).size()) F::get(out).resize(count);
  } else if constexpr (is_reused<F>) {
    if (count == 0) F::clear(out);
  }
}

template <class T, class... Fields>
TFMEM_FLATTEN_EACH_LEVEL void read(protozero::data_view bytes, T& out, FieldList<Fields...>) {
  pbf_reader in(bytes);
  std::array<std::uint32_t, sizeof...(Fields)> counts{};
  ((is_reused<Fields> ? void() : Fields::clear(out)), ...);
  while (next(in)) {
    const std::uint32_t tag = in.tag_and_type();
    if (!((tag == tfmem::detail::tag_for<Fields> &&
           (read_field<Fields>(in, out, counts[Fields::index]), true)) ||
          ...)) {
      inlined([&] { in.skip(); });
    }
  }
  (drop_unread<Fields>(out, counts[Fields::index]), ...);
}

template <class Writer, class T>
void write(Writer& out, const T& in);

template <class Writer, class Value>
void write_value(Writer& out, std::uint32_t number, const Value& in) {
  if constexpr (tfmem::Message<Value>) {
    call_for<Value>([&] {
      // A nested writer would leave an empty message out.
      if (tfmem::detail::is_blank(in)) return out.add_message(number, "", 0);
      Writer inner(out, number);
      write(inner, in);
    });
  } else if constexpr (std::is_same_v<Value, std::string>) {
    out.add_string(number, in);
  } else if constexpr (std::is_same_v<Value, float>) {
    out.add_float(number, in);
  } else if constexpr (std::is_same_v<Value, double>) {
    out.add_double(number, in);
  } else if constexpr (requires { in.first; }) {
    Writer entry(out, number);
    write_value(entry, 1, in.first);
    write_value(entry, 2, in.second);
  } else {
    out.add_uint64(number, static_cast<std::uint64_t>(in));
  }
}

template <class Writer, class T>
TFMEM_FLATTEN_EACH_LEVEL void write(Writer& out, const T& in) {
  tfmem::for_each_present_field(in, [&out]<class F>(F, const auto& held) {
    if constexpr (F::packed && F::type == FieldType::float32) {
      out.add_packed_float(F::number, held.begin(), held.end());
    } else if constexpr (F::packed && F::type == FieldType::float64) {
      out.add_packed_double(F::number, held.begin(), held.end());
    } else if constexpr (F::packed) {
      out.add_packed_int64(F::number, held.begin(), held.end());
    } else if constexpr (F::repeated) {
      for (const auto& element : held) write_value(out, F::number, element);
    } else {
      write_value(out, F::number, held);
    }
  });
}

}  // namespace by_fields

template <class T, Inlining reading = Inlining::flattened>
void add_protozero_fields(const Pool& pool) {
  const auto read = [](protozero::data_view bytes, T& out) {
    by_fields::read(bytes, out, tfmem::detail::FieldsOf<T>{});
    keep(out);
  };
  add_protozero_codec<T, reading>(pool, read, read,
                                  [](auto out, const T& in) { by_fields::write(out, in); });
}

}  // namespace bench
