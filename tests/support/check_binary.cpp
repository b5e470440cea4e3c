#include "support/agreement.hpp"
#include "support/checks.hpp"

namespace support {

std::string check_binary(std::string_view input) {
  return input.empty() ? "" : inconsistency(subject_for(input.front()), input.substr(1));
}

}  // namespace support
