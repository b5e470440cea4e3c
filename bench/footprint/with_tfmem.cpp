// The least program that encodes and decodes a message.

#include "tfmem/binary.hpp"
#include "tfmem/messages/allocation_description.hpp"

int main(int argc, char** argv) {
  const auto bytes = tfmem::encode(
      tfmem::AllocationDescription{.requested_bytes = argc, .allocator_name = argv[0]});
  if (!bytes) return 1;
  const auto back = tfmem::decode<tfmem::AllocationDescription>(*bytes);
  return back && back->requested_bytes == argc ? 0 : 1;
}
