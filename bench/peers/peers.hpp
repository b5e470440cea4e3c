#pragma once

// The other libraries. Each call times one pool, of any type that the benchmarks have.

#include <cstdint>

#include "pools.hpp"

namespace bench {

/// What a peer is set beside: tfmem's encoding and decoding, or a view, which points into its
/// input.
enum class Rival : std::uint8_t { codec, view };

void add_libprotobuf(const Pool& pool, Rival rival = Rival::codec);
void add_libprotobuf_calls(const Pool& pool);
void add_libprotobuf_formats(const Pool& pool);

#ifdef TFMEM_WITH_UPB
void add_upb(const Pool& pool, Rival rival = Rival::codec);
#else
inline void add_upb(const Pool&, Rival = Rival::codec) {}
#endif

// protozero fills tfmem's structs, so each of these is compiled with its part alone.

void add_protozero_messages(const Pool& pool);
void add_protozero_profile(const Pool& pool);
void add_protozero_graph(const Pool& pool);

}  // namespace bench
