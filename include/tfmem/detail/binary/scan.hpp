#pragma once

// The one scan of an encoded message: a straight-line pass over the fields that come in number
// order, and then a loop over any that are left.

#include <cstddef>
#include <cstdint>
#include <string_view>
#include <type_traits>

#include "tfmem/detail/binary/builds.hpp"
#include "tfmem/detail/binary/handler.hpp"
#include "tfmem/detail/binary/layout.hpp"
#include "tfmem/detail/binary/scan_field.hpp"
#include "tfmem/detail/binary/scan_table.hpp"
#include "tfmem/detail/core/attributes.hpp"
#include "tfmem/detail/simd/kernel.hpp"
#include "tfmem/detail/wire/reader.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// Reads the field `F`, whose tag has been read. The fast build has the code for it in place. The
/// others call the function of its kind, unless that would save nothing.
template <class F, class H, class R>
TFMEM_INLINE bool scan_field(H& handler, R& reader) {
  using Values = typename H::template For<F>;
  using Build = typename R::Build;
  void* const place = Values::wants_whole ? handler.whole() : handler.template member<F>();
  std::size_t uncounted = 0;
  std::size_t& count = F::shape == Shape::plain ? uncounted : handler.counts[count_index<F>];
  if constexpr (Values::is_tiny || (is_fast<Build> && F::shape != Shape::map)) {
    if (scan_run<Values, F::packed>(place, reader, count, TagOf<F>{})) return true;
  } else {
    const RunEnd run = scan_shared_run<Values, FallbackFor<Build>>(
        reader.at, reader.end, reader.input, place, count, tag_for<F>);
    count = run.count;
    if (!TFMEM_RARELY(!reader.resume(run.at))) return true;
  }
  if constexpr (F::repeated && !F::packed) reader.input.blame_element(count);
  reader.input.blame(F::name);
  return false;
}

/// Reads `F`, or an alternative that follows it in their run, if `byte` starts its tag.
template <class F, class H, class R>
TFMEM_INLINE bool scan_alternative(H& handler, R& reader, unsigned byte) {
  using Tag = TagOf<F>;
  if (byte == (Tag::word & 0xff) && reader.template accept<tag_for<F>>())
    return scan_field<F>(handler, reader);
  if constexpr (continues_choice<typename F::Owner, F::index + 1>) {
    return scan_alternative<Field<typename F::Owner, F::index + 1>>(handler, reader, byte);
  } else {
    return true;
  }
}

/// Whether a handler has the straight-line pass, which is most of its code.
template <class H>
constexpr bool is_straight_line() {
  if constexpr (wants_small_code) {
    return H::has_little_code && is_small<typename H::Message>;
  } else {
    return true;
  }
}

/// Reads `F` if it comes next. Any other spelling of a plain number, or a faulty one, is left to
/// `scan_any_order`.
template <class H, class R, class F>
TFMEM_INLINE bool scan_in_order(H& handler, R& reader, F) {
  using Build = typename R::Build;
  if constexpr (!is_straight_line<H>()) {
    if constexpr (is_plain_number<F>) {
      handler.template number<F>(false, 0);
    } else if constexpr (F::shape == Shape::plain) {
      return handler.template absent<F, Build>(reader.input);
    }
    return true;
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
    if (ahead.template accept<tag_for<F>, is_padded<Build> && !R::is_checked>() &&
        ahead.template accept_number<wire_type_for(F::type), one_byte_for<F>>(bits)) {
      reader.at = ahead.at;
      handler.template number<F>(true, bits);
    }
    return true;
  } else if constexpr (F::shape == Shape::oneof) {
    if constexpr (continues_choice<typename F::Owner, F::index> ||
                  F::alternative > longest_choice || is_wide_alternative<F>) {
      return true;
    } else {
      return reader.done() || scan_alternative<F>(handler, reader, byte_at(reader.at));
    }
  } else if (reader.template accept<tag_for<F>>()) [[likely]] {
    return scan_field<F>(handler, reader);
  } else if constexpr (F::shape == Shape::plain) {
    return handler.template absent<F, Build>(reader.input);
  } else {
    return true;
  }
}

/// Tries each field once, in number order, as straight-line code. Writers put them in that order,
/// so this mostly reads them all.
template <class H, class R, class... Fields>
TFMEM_INLINE bool scan_in_order([[maybe_unused]] H& handler, [[maybe_unused]] R& reader,
                                FieldList<Fields...>) {
  return (scan_in_order(handler, reader, Fields{}) && ...);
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
      if (!scan_any_order<FallbackFor<Build>>(spilled, reader.at, end, *input)) return false;
      handler.counts = spilled.counts;
    }
    return handler.template end<Build>(*input);
  }
};

/// Reads a submessage's length, and then runs `Work` on it. Gives its end, or null.
template <class Work, class... Arguments>
TFMEM_ONE_COPY const char* descend_apart(const char* at, const char* end, Input* input,
                                         Arguments... arguments) {
  Reader<SoleBuild> reader{at, end, *input};
  std::string_view body;
  const bool is_read = reader.enter(body) && reader.leave(Work::template run<SoleBuild>(
                                                 body.data(), reader.at, input, arguments...));
  return is_read ? reader.at : nullptr;
}

/// Reads a submessage of type `Inner` with `Work::run(at, end, &input, arguments...)`. The fast
/// build counts on padding, so the few submessages at the very end of the input go to the portable
/// one.
template <class Work, class Inner, bool is_inlined = is_small<Inner>, class Build,
          class... Arguments>
TFMEM_INLINE bool descend(Reader<Build>& reader, Arguments... arguments) {
  Input* const input = &reader.input;
  if constexpr (is_sole<Build> && !stays_fast<Inner>()) {
    return reader.resume(descend_apart<Work>(reader.at, reader.end, input, arguments...));
  } else {
    std::string_view body;
    if (!reader.enter(body)) return false;
    if constexpr (!is_padded<Build>) {
      if (TFMEM_RARELY(!can_run_fast<Build>() || input->end() - reader.at < read_padding)) {
        return reader.leave(
            run_outlined<Work>(PortableBuild{}, body.data(), reader.at, input, arguments...));
      }
    }
    if constexpr (is_fast<Build> && is_inlined) {
      return reader.leave(
          Work::template run<Padded<FastBuild>>(body.data(), reader.at, input, arguments...));
    } else {
      return reader.leave(
          run_outlined<Work>(Padded<FastBuild>{}, body.data(), reader.at, input, arguments...));
    }
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
