#pragma once

// The one loop over an encoded message.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/handler.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reads one value or one packed run of a closed enum. Each value is judged alone.
template <class F, bool packed, class H, class R>
TFMEM_INLINE bool scan_closed_enum(H& handler, R& reader) {
  if constexpr (packed) {
    std::string_view run;
    if (!reader.payload(run)) return false;
    for (R inner{run.data(), reader.at, reader.input}; !inner.done();) {
      if (!scan_closed_enum<F, false>(handler, inner)) return false;
    }
  } else {
    R ahead = reader;
    std::uint64_t bits = 0;
    if (!read_number<F>(ahead, bits)) return false;
    if (const auto value = from_wire<F::type, typename F::Value>(bits); !is_named(value)) {
      reader.at = ahead.at;
      return handler.template unnamed<F>(bits_of(value), reader);
    }
    if (!handler.template read<F, false>(reader)) return false;
    ++handler.counts.template of<F>();
  }
  return true;
}

/// Reads an occurrence of `F` and, if it is repeated, those that follow it directly. An error's
/// index leaves out the `earlier` values, which came from elsewhere.
template <class F, bool packed, class H, class R>
TFMEM_INLINE bool scan_run(H& handler, R& reader,
                           [[maybe_unused]] Counts<typename F::Owner>* earlier = nullptr) {
  for (;;) {
    if constexpr (F::closed_enum && F::shape != Shape::map) {
      if (!scan_closed_enum<F, packed>(handler, reader)) break;
    } else {
      if (TFMEM_RARELY(!handler.template read<F, packed>(reader))) break;
      if constexpr (F::shape != Shape::plain && !packed) ++handler.counts.template of<F>();
    }
    if (!F::repeated || packed || !reader.template accept<tag_for<F, packed>>()) return true;
  }
  if constexpr (F::repeated && !packed) {
    reader.input.blame_element(handler.counts.template of<F>() -
                               (earlier != nullptr ? earlier->template of<F>() : 0));
  }
  reader.input.blame(F::name);
  return false;
}

/// Reads `F`, or an alternative that follows it in their run, if `byte` starts its tag.
template <class F, class H, class R>
TFMEM_INLINE bool scan_alternative(H& handler, R& reader, unsigned byte) {
  using Tag = EncodedTag<tag_for<F>>;
  if (byte == (Tag::word & 0xff) && reader.template accept<tag_for<F>>())
    return scan_run<F, false>(handler, reader);
  if constexpr (continues_oneof<typename F::Owner, F::index + 1>) {
    return scan_alternative<Field<typename F::Owner, F::index + 1>>(handler, reader, byte);
  } else {
    return true;
  }
}

/// Whether a build of a handler has the straight-line pass, which is most of its code. Beside a
/// fast build, the portable one does without it for a message that holds a large or recursive
/// schema.
template <class H, class Build>
constexpr bool is_straight_line() {
  using T = typename H::Message;
  if constexpr (wants_small_code) {
    return H::has_little_code && is_small<T>;
  } else if constexpr (is_fast<Build> || is_padded<Build>) {
    return true;
  } else {
    return tree_size<T> < unbounded_size;
  }
}

/// Reads `F` if it comes next. Any other spelling of a plain number, or a faulty one, is left to
/// `Scan::any_order`.
template <class H, class R, class F>
TFMEM_INLINE bool scan_in_order(H& handler, R& reader, F) {
  if constexpr (!is_straight_line<H, typename R::Build>()) {
    if constexpr (is_plain_number<F>) handler.template number<F>(false, 0);
    return is_plain_number<F> || handler.template absent<F>(reader.input);
  } else if constexpr (is_flag<F>) {
    const bool present = reader.template accept_true<tag_for<F>>();
    handler.template number<F>(present, present);
    return true;
  } else if constexpr (is_plain_number<F>) {
    // Zeroing first makes an absent field one jump, and a present one none.
    std::conditional_t<sizeof(typename F::Value) == 4, std::uint32_t, std::uint64_t> bits = 0;
    handler.template number<F>(false, bits);
    // With padding, the number's own test of the end also covers its tag.
    R ahead = reader;
    if (ahead.template accept<tag_for<F>, is_padded<typename R::Build> && !R::is_checked>() &&
        ahead.template accept_number<wire_type_for(F::type), one_byte_for<F>>(bits)) {
      reader.at = ahead.at;
      handler.template number<F>(true, bits);
    }
    return true;
  } else if constexpr (continues_oneof<typename F::Owner, F::index>) {
    return true;
  } else if constexpr (F::shape == Shape::oneof) {
    return reader.done() || scan_alternative<F>(handler, reader, byte_at(reader.at));
  } else if (reader.template accept<tag_for<F>>()) [[likely]] {
    return scan_run<F, F::packed>(handler, reader);
  } else {
    return handler.template absent<F>(reader.input);
  }
}

/// Tries each field once, in number order, as straight-line code. Writers put them in that order,
/// so this mostly reads them all.
template <class H, class R, class... Fields>
TFMEM_INLINE bool scan_in_order([[maybe_unused]] H& handler, [[maybe_unused]] R& reader,
                                FieldList<Fields...>) {
  return (scan_in_order(handler, reader, Fields{}) && ...);
}

/// One field that `Scan::any_order` has met.
template <class H>
struct MetField {
  std::uint32_t tag;
  Counts<typename H::Message>* earlier;
  bool ok = true;
};

/// Returns whether the tag is one of `F`'s; `met.ok` then says whether the field could be read.
template <class H, class F>
TFMEM_INLINE bool scan_if_met(H& handler, Reader<>& reader, MetField<H>& met, F) {
  if constexpr (is_packable<F>) {
    if (met.tag == tag_for<F, true>) {
      met.ok = scan_run<F, true>(handler, reader);
      return true;
    }
  }
  if (met.tag != tag_for<F, false>) return false;
  met.ok = scan_run<F, false>(handler, reader, met.earlier);
  return true;
}

template <class H, class... Fields>
TFMEM_INLINE bool scan_if_met(H& handler, Reader<>& reader, MetField<H>& met,
                              FieldList<Fields...>) {
  return (scan_if_met(handler, reader, met, Fields{}) || ...);
}

/// The job that reads a whole message with the handler `H{arguments...}`.
template <class H, class Fold = FoldOf<typename H::Message>>
struct Scan;

template <class H, class... Fields>
struct Scan<H, FieldList<Fields...>> {
  using Outcome = bool;

  template <class Build, class... Arguments>
  TFMEM_INLINE static bool run(const char* at, const char* end, Input* input,
                               Arguments... arguments) {
    TFMEM_ASSERT(!is_padded<Build> || input->end() - end >= read_padding);
    H handler{arguments...};
    Reader<Build> reader{at, end, *input};
    if (!handler.begin(*input) || !(scan_in_order(handler, reader, Fields{}) && ...)) return false;
    if (!reader.done()) [[unlikely]] {
      // The copy lets the handler stay in registers on the usual path.
      H spilled = handler;
      if (!any_order(spilled, reader.at, end, *input)) return false;
      handler.counts = spilled.counts;
    }
    return handler.end(*input);
  }

  /// Reads fields in any order, up to `end`.
  TFMEM_NOINLINE static bool any_order(H& handler, const char* at, const char* end, Input& input,
                                       Counts<typename H::Message>* earlier = nullptr) {
    if constexpr (sizeof...(Fields) != 0) static_assert(Handler<H, Field<typename H::Message, 0>>);
    Reader<> reader{at, end, input};
    MetField<H> met{0, earlier};
    while (met.ok && !reader.done()) {
      const char* const start = reader.at;
      if (!reader.tag(met.tag)) return false;
      if (!(scan_if_met(handler, reader, met, Fields{}) || ...))
        met.ok = handler.unknown(met.tag, start, reader);
    }
    return met.ok;
  }
};

/// Reads a submessage with `Work::run(at, end, &input, arguments...)`. The fast build counts on
/// padding, so the few submessages at the very end of the input go to the portable one. Only the
/// fast build inlines a small job, which keeps compile time down.
template <class Work, bool is_inlined, class Build, class... Arguments>
TFMEM_INLINE bool descend(Reader<Build>& reader, Arguments... arguments) {
  std::string_view body;
  if (!reader.enter(body)) return false;
  Input* const input = &reader.input;
  if constexpr (!is_padded<Build>) {
    if (wants_small_code ||
        TFMEM_RARELY(!can_run_fast<Build>() || input->end() - reader.at < read_padding)) {
      return reader.leave(
          run_outlined<Work>(PortableBuild{}, body.data(), reader.at, input, arguments...));
    }
  }
  if constexpr (is_inlined && is_fast<Build>) {
    return reader.leave(
        Work::template run<Padded<FastBuild>>(body.data(), reader.at, input, arguments...));
  } else if constexpr (!wants_small_code) {
    return reader.leave(
        run_outlined<Work>(Padded<FastBuild>{}, body.data(), reader.at, input, arguments...));
  } else {
    TFMEM_UNREACHABLE();
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
