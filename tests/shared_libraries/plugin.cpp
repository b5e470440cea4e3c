#include "shared_libraries/plugin.hpp"

#include <tfmem/messages/step_stats.hpp>

namespace {

struct Private {
  std::int32_t value = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Private>) {
  return tfmem::message("test.Private", tfmem::field(1, "value", &Private::value));
}

}  // namespace

// Clang leaves the inline namespace out of this type's name.
namespace versioned::inline v2 {

struct Pair {
  std::int32_t second = 0;
  std::int32_t first = 0;
};

constexpr auto tfmem_schema(tfmem::Type<Pair>) {
  return tfmem::message("test.Pair", tfmem::field(1, "first", &Pair::first),
                        tfmem::field(2, "second", &Pair::second));
}

}  // namespace versioned::inline v2

extern "C" [[gnu::visibility("default")]] void make_messages(
    std::vector<tfmem::AnyMessage>& messages) {
  messages.emplace_back(shared::Node{.kind = shared::Kind::branch});
  messages.emplace_back(tfmem::AllocationRecord{.alloc_bytes = 8});
  messages.emplace_back(Private{});
  messages.emplace_back(versioned::Pair{});
}
