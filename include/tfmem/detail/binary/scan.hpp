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

/// Reads one value of `F`, or one packed run.
template <class F, bool packed, class H, class R>
TFMEM_INLINE bool scan_value(H& handler, R& reader) {
  if constexpr (F::closed_enum && packed) {
    // Each value is judged alone, as if the run were not packed.
    std::string_view run;
    if (!reader.payload(run)) return false;
    for (R inner{run.data(), reader.at, reader.input}; !inner.done();) {
      if (!scan_value<F, false>(handler, inner)) return false;
    }
    return true;
  } else {
    if constexpr (F::closed_enum && F::shape != Shape::map) {
      R ahead = reader;
      std::uint64_t bits = 0;
      if (!read_number<F::type>(ahead, bits)) return false;
      if (const auto value = from_wire<F::type, typename F::Value>(bits); !is_named(value)) {
        reader.at = ahead.at;
        return handler.template unnamed<F>(bits_of(value), reader);
      }
    }
    if (!handler.template read<F, packed>(reader)) return false;
    if constexpr (F::shape != Shape::plain && !packed) ++handler.counts.template of<F>();
    return true;
  }
}

/// Reads an occurrence of `F` and, if it is repeated, those that follow it directly. An error's
/// index leaves out the `earlier` values, which came from elsewhere.
template <class F, bool packed, class H, class R>
TFMEM_INLINE bool scan_run(H& handler, R& reader,
                           [[maybe_unused]] Counts<typename F::Owner>* earlier = nullptr) {
  do {
    if (!scan_value<F, packed>(handler, reader)) [[unlikely]] {
      if constexpr (F::repeated && !packed) {
        reader.input.blame_element(handler.counts.template of<F>() -
                                   (earlier != nullptr ? earlier->template of<F>() : 0));
      }
      reader.input.blame(F::name);
      return false;
    }
  } while (F::repeated && !packed && reader.template accept<tag_for<F, packed>>());
  return true;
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

template <class F, class H, class R>
TFMEM_INLINE bool scan_if_next(H& handler, R& reader) {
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
    if (ahead.template accept<tag_for<F>, is_padded<typename R::Build> && !R::is_checked>() &&
        ahead.template accept_number<wire_type_for(F::type), is_mostly_small(F::type)>(bits)) {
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
template <class H, class R>
TFMEM_INLINE bool scan_in_order(H& handler, R& reader) {
  return all_fields<typename H::Message>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
    if constexpr (F::index == 0) static_assert(Handler<H, F>);
    if constexpr (!wants_small_code || (H::is_brief && is_small<typename H::Message>)) {
      return scan_if_next<F>(handler, reader);
    } else if constexpr (is_plain_number<F>) {
      handler.template number<F>(false, 0);
      return true;
    } else {
      return handler.template absent<F>(reader.input);
    }
  });
}

/// Reads fields in any order, up to `end`.
template <class H>
TFMEM_NOINLINE bool scan_any_order(H& handler, const char* at, const char* end, Input& input,
                                   Counts<typename H::Message>* earlier = nullptr) {
  Reader<> reader{at, end, input};
  bool ok = true;
  while (ok && !reader.done()) {
    const char* const start = reader.at;
    std::uint32_t tag = 0;
    if (!reader.tag(tag)) return false;
    const bool is_unknown = all_fields<typename H::Message>([&]<class F>(F) TFMEM_INLINE_LAMBDA {
      if constexpr (is_packable<F>) {
        if (tag == tag_for<F, true>) {
          ok = scan_run<F, true>(handler, reader);
          return false;
        }
      }
      if (tag != tag_for<F, false>) return true;
      ok = scan_run<F, false>(handler, reader, earlier);
      return false;
    });
    if (is_unknown) ok = handler.unknown(tag, start, reader);
  }
  return ok;
}

/// The job that reads a whole message with the handler `H{arguments...}`.
template <class H>
struct Scan {
  using Outcome = bool;

  template <class Build, class... Arguments>
  TFMEM_INLINE static bool run(const char* at, const char* end, Input* input,
                               Arguments... arguments) {
    TFMEM_ASSERT(!is_padded<Build> || input->end() - end >= read_padding);
    H handler{arguments...};
    Reader<Build> reader{at, end, *input};
    if (!handler.begin(*input) || !scan_in_order(handler, reader)) return false;
    if (!reader.done()) [[unlikely]] {
      // The copy lets the handler stay in registers on the usual path.
      H spilled = handler;
      if (!scan_any_order(spilled, reader.at, end, *input)) return false;
      handler.counts = spilled.counts;
    }
    return handler.end(*input);
  }
};

/// Reads a submessage with `Work::run(at, end, &input, arguments...)`. The fast build counts on
/// padding, so the few submessages at the very end of the input go to the portable one.
template <class Work, bool is_inlined, class Build, class... Arguments>
TFMEM_INLINE bool descend(Reader<Build>& reader, Arguments... arguments) {
  std::string_view body;
  if (!reader.enter(body)) return false;
  Input* const input = &reader.input;
  if constexpr (!wants_small_code) {
    if (is_padded<Build> ||
        !TFMEM_RARELY(!can_run_fast<Build>() || input->end() - reader.at < read_padding)) {
      return reader.leave(run_nested<Work, Padded<FastBuild>, is_inlined, Build>(
          body.data(), reader.at, input, arguments...));
    }
  }
  if constexpr (is_padded<Build>) {
    TFMEM_UNREACHABLE();
  } else {
    return reader.leave(
        run_outlined<Work>(PortableBuild{}, body.data(), reader.at, input, arguments...));
  }
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
