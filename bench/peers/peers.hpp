#pragma once

// The other libraries. Each call times one pool, of any type that the benchmarks have.

#include <cstdint>

#include "pools.hpp"

namespace bench {

/// What a peer is set beside: tfmem's encoding and decoding, a view, or a message in an arena. The
/// last two point into their input.
enum class Rival : std::uint8_t { codec, view, arena };

// The calls that are set beside an arena.
inline constexpr const char* used_arena = "into a used arena";
inline constexpr const char* new_arena = "into a new arena";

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
