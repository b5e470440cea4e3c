#pragma once

#include <string>
#include <string_view>

#include "support/subject.hpp"

namespace support {

/// Decodes any `bytes` in every way: with each kernel, into a new message and a copy of `used`, and
/// as a merge. Encodes what they give in every way too. Says how the results differ from one
/// another or from the calls' contracts, and is empty if they do not.
std::string inconsistency(const Subject& used, std::string_view bytes);

}  // namespace support
