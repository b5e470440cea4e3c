#pragma once

// The one loop over an encoded message. A handler says what becomes of each field:
//
//   begin(input), end(input)     before the first field, and after the last
//   read<F, packed>(reader)      reads one occurrence of F, after its tag
//   absent<F>(input)             F was not where number order puts it, though it may come later
//   number<F>(present, bits)     stands for the last two there, for a plain number; a call with
//                                (false, 0) may come before the one that says it is present
//   unknown(tag, start, reader)  reads a field that the list lacks, or has with another wire type

#include <array>
#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"
#include "tfmem/detail/wire/raw_field.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

template <class F>
inline constexpr bool is_tallied = F::shape != Shape::plain;

template <class... Fields>
constexpr std::size_t count_tallied([[maybe_unused]] std::size_t before, FieldList<Fields...>) {
  return ((Fields::index < before && is_tallied<Fields> ? 1U : 0U) + ... + 0U);
}

/// How many values each field of `T` has had so far. Plain fields need no count.
template <class T>
struct Tally {
  std::array<std::size_t, count_tallied(field_count<T>, FieldsOf<T>{})> counts{};

  template <class F>
  TFMEM_INLINE std::size_t& of() {
    return std::get<count_tallied(F::index, FieldsOf<T>{})>(counts);
  }
};

/// What a handler for a `T` does unless it says otherwise: it passes a field and keeps nothing.
template <class T>
struct Passing {
  /// Kept by the loop, for all but packed runs.
  Tally<T> tally{};

  static bool begin(Input&) { return true; }
  static bool end(Input&) { return true; }

  template <class F>
  static bool absent(Input&) {
    return true;
  }

  template <class F>
  static void number(bool, std::uint64_t) {}

  static bool unknown(std::uint32_t tag, const char* start, Reader<>& reader) {
    return reader.resume(
        read_raw_field(tag, start, reader.at, reader.end, reader.input, IgnoreTokens{}));
  }
};

/// Reads a submessage with `Job::run(at, end, &input, arguments...)`. The fast build counts on
/// padding, so the few submessages at the very end of the input go to the portable one.
template <class Job, bool is_inlined, class Build, class... Arguments>
TFMEM_INLINE bool descend(Reader<Build>& reader, Arguments... arguments) {
  std::string_view body;
  if (!reader.enter(body)) return false;
  Input* const input = &reader.input;
  if constexpr (!is_padded<Build>) {
    if (TFMEM_RARELY(!can_run_fast<Build>() || !input->is_padded(reader.at))) {
      return reader.leave(
          run_outlined<Job>(PortableBuild{}, body.data(), reader.at, input, arguments...));
    }
  }
  return reader.leave(run_nested<Job, Padded<FastBuild>, is_inlined, Build>(body.data(), reader.at,
                                                                            input, arguments...));
}

/// Reads an occurrence of `F` and, if it is repeated, those that follow it directly.
template <class F, bool packed, class Handler, class R>
TFMEM_INLINE bool scan_run(Handler& handler, R& reader) {
  do {
    if (!handler.template read<F, packed>(reader)) [[unlikely]] {
      if constexpr (F::repeated && !packed)
        reader.input.blame_element(handler.tally.template of<F>());
      reader.input.blame(F::name);
      return false;
    }
    if constexpr (is_tallied<F> && !packed) ++handler.tally.template of<F>();
  } while (F::repeated && !packed && reader.template accept<tag_for<F, packed>>());
  return true;
}

template <class F, class Handler, class R>
TFMEM_INLINE bool scan_if_next(Handler& handler, R& reader) {
  // Any other spelling of a plain number, or a faulty one, is left to `scan_any_order`.
  if constexpr (is_flag<F>) {
    const bool present = reader.template accept_true<tag_for<F>>();
    handler.template number<F>(present, present);
    return true;
  } else if constexpr (is_plain_number<F>) {
    // Zeroing first makes an absent field one jump, and a present one none.
    std::conditional_t<sizeof(typename F::Value) == 4, std::uint32_t, std::uint64_t> bits = 0;
    handler.template number<F>(false, bits);
    // With padding, the number's own test of the end also covers its tag.
    R ahead = reader;
    if (ahead.template accept<tag_for<F>, is_padded<typename R::Build>>() &&
        ahead.template accept_number<wire_type_for(F::type), is_mostly_small(F::type)>(bits)) {
      reader.at = ahead.at;
      handler.template number<F>(true, bits);
    }
    return true;
  } else if (reader.template accept<tag_for<F>>()) [[likely]] {
    return scan_run<F, F::packed>(handler, reader);
  } else {
    return handler.template absent<F>(reader.input);
  }
}

/// Returns whether `tag` is one of `F`'s; `ok` then says whether the field could be read.
template <class F, class Handler>
TFMEM_INLINE bool scan_if_tag(std::uint32_t tag, Handler& handler, Reader<>& reader, bool& ok) {
  if (tag == tag_for<F, false>) {
    ok = scan_run<F, false>(handler, reader);
    return true;
  }
  if constexpr (is_packable<F>) {
    if (tag == tag_for<F, true>) {
      ok = scan_run<F, true>(handler, reader);
      return true;
    }
  }
  return false;
}

/// Reads fields in any order, up to `end`.
template <class Handler, class... Fields>
TFMEM_NOINLINE bool scan_any_order(Handler& handler, const char* at, const char* end, Input& input,
                                   FieldList<Fields...>) {
  Reader<> reader{at, end, input};
  bool ok = true;
  while (ok && !reader.done()) {
    const char* const start = reader.at;
    std::uint32_t tag = 0;
    if (!reader.tag(tag)) return false;
    if (!(scan_if_tag<Fields>(tag, handler, reader, ok) || ...)) {
      ok = handler.unknown(tag, start, reader);
    }
  }
  return ok;
}

/// The job that reads a whole message with `Handler{*arguments...}`. Writers put fields in
/// number order, so each is first tried once, in that order, as straight-line code;
/// `scan_any_order` takes whatever is left.
template <class Handler, class Fields>
struct Scan;

template <class Handler, class... Fields>
struct Scan<Handler, FieldList<Fields...>> {
  using Outcome = bool;

  template <class Build, class... Arguments>
  TFMEM_INLINE static bool run(const char* at, const char* end, Input* input,
                               Arguments*... arguments) {
    Handler handler{*arguments...};
    Reader<Build> reader{at, end, *input};
    if (!handler.begin(*input) || !(scan_if_next<Fields>(handler, reader) && ...)) return false;
    if (!reader.done()) [[unlikely]] {
      // The copy lets the handler stay in registers on the usual path.
      Handler spilled = handler;
      if (!scan_any_order(spilled, reader.at, end, *input, FieldList<Fields...>{})) return false;
      handler.tally = spilled.tally;
    }
    return handler.end(*input);
  }
};

}  // namespace tfmem::inline TFMEM_RELEASE::detail
