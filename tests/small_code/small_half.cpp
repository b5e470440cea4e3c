#include "small_code/small_half.hpp"

#include "tfmem/binary.hpp"

namespace small_half {

Decode decoder() { return &tfmem::decode<tfmem::XLine, const std::string&>; }

std::string encode(const tfmem::View<tfmem::XLine>& line) {
  return tfmem::encode(line.to_message()).value();
}

}  // namespace small_half
