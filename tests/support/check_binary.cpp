#include "support/agreement.hpp"
#include "support/arena_agreement.hpp"
#include "support/borrowed_everything.hpp"
#include "support/checks.hpp"

namespace support {

std::string check_binary(std::string_view input) {
  if (input.empty()) return "";
  tfmem::Arena arena;
  return inconsistency(subject_for(input.front()), input.substr(1)) +
         arena_fault<Everything, BorrowedEverything>(input.substr(1), arena);
}

}  // namespace support
