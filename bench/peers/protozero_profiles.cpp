// protozero for profiles, with a walk over their events that is written by hand.

#include <cstddef>
#include <protozero/pbf_reader.hpp>
#include <string_view>
#include <variant>

#include "peers/peers.hpp"
#include "peers/protozero_fields.hpp"
#include "tfmem/messages/xplane.hpp"

namespace bench {
namespace {

/// Keeps the string's memory if the stat had one before.
template <std::size_t index>
void read_text(pbf_reader& in, tfmem::XStat& out) {
  if (out.value.index() != index) out.value.emplace<index>();
  read_string(in, *std::get_if<index>(&out.value));
}

// clang-format off
void read_stat(pbf_reader in, tfmem::XStat& out) {
  out.metadata_id = 0;
  bool has_value = false;
  while (in.next()) {
    switch (in.tag_and_type()) {
      case varint(1): out.metadata_id = in.get_int64(); continue;
      case fixed64(2): out.value.emplace<1>(in.get_double()); break;
      case varint(3): out.value.emplace<2>(in.get_uint64()); break;
      case varint(4): out.value.emplace<3>(in.get_int64()); break;
      case payload(5): read_text<4>(in, out); break;
      case payload(6): read_text<5>(in, out); break;
      case varint(7): out.value.emplace<6>(in.get_uint64()); break;
      default: in.skip(); continue;
    }
    has_value = true;
  }
  if (!has_value) out.value.emplace<0>();
}

void read_event(pbf_reader in, tfmem::XEvent& out) {
  out.metadata_id = 0;
  out.data.emplace<0>();
  out.duration_ps = 0;
  std::size_t count = 0;
  while (in.next()) {
    switch (in.tag_and_type()) {
      case varint(1): out.metadata_id = in.get_int64(); break;
      case varint(2): out.data.emplace<1>(in.get_int64()); break;
      case varint(3): out.duration_ps = in.get_int64(); break;
      case payload(4): read_stat(in.get_message(), next_element(out.stats, count++)); break;
      case varint(5): out.data.emplace<2>(in.get_int64()); break;
      default: in.skip();
    }
  }
  out.stats.resize(count);
}
// clang-format on

void walk_events(std::string_view bytes) {
  tfmem::XEvent event;
  for (pbf_reader space(bytes.data(), bytes.size()); space.next(1);) {
    for (pbf_reader plane = space.get_message(); plane.next(3);) {
      for (pbf_reader line = plane.get_message(); line.next(4);) {
        read_event(line.get_message(), event);
        keep(event);
      }
    }
  }
}

}  // namespace

void add_protozero_profile(const Pool& pool) {
  add_protozero_fields<tfmem::XSpace>(pool);
  add<Inlining::flattened>(pool, "for_each", {"protozero"}, &pool.messages,
                           [](std::string_view bytes) { walk_events(bytes); });
}

}  // namespace bench
