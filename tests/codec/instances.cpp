#include "messages.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

template struct tfmem::Codec<codec::Shelf>;
template struct tfmem::Codec<codec::Label>;
