#include <algorithm>
#include <iterator>

#include "support/agreement.hpp"
#include "support/checks.hpp"

namespace support {

const Subject& subject_for(char selector) {
  constexpr std::string_view names[] = {"tfmem.test.Everything",      "tfmem.test.Probe",
                                        "tensorflow.RunMetadata",     "tensorflow.MemoryDump",
                                        "tensorflow.profiler.XSpace", "tfmem.test.Lists"};
  const auto number = static_cast<unsigned char>(selector);
  const auto set =
      std::find_if(sample_sets().begin(), sample_sets().end(), [&](const SampleSet& each) {
        return each.blank->type_name() == names[number % std::size(names)];
      });
  return *set->random[number / std::size(names) % set->random.size()].message;
}

std::string check_binary(std::string_view input) {
  return input.empty() ? "" : inconsistency(subject_for(input.front()), input.substr(1));
}

}  // namespace support
