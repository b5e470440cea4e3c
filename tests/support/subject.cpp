#include "support/subject.hpp"

#include <algorithm>
#include <cstdlib>
#include <iterator>
#include <utility>

#include "support/messages.hpp"
#include "support/samples.hpp"
#include "support/scramble.hpp"
#include "support/subject_of.hpp"

namespace support {
namespace {

constexpr int random_samples = 24;

Sample make_sample(SubjectPointer message, const Layout& layout, Random& random) {
  std::string bytes = message->encode().value();
  std::string scrambled = scramble(bytes, layout, random);
  std::string reordered = scramble(bytes, layout, random, Submessages::whole);
  return {std::move(message), std::move(bytes), std::move(scrambled), std::move(reordered)};
}

template <class T>
SampleSet make_set(Random& random) {
  constexpr SampleOptions options{.binary_only = true};
  const auto sample = [&random](const T& message) {
    return make_sample(SubjectOf<T>::make(message), layout_of<T>(), random);
  };
  SampleSet set{SubjectOf<T>::make(), {}, {}};
  for (const T& message : boundary_messages<T>(options)) set.boundary.push_back(sample(message));
  for (int i = 0; i < random_samples; ++i) {
    set.random.push_back(sample(random_message<T>(random, options)));
  }
  return set;
}

}  // namespace

const std::vector<SampleSet>& sample_sets() {
  static const std::vector<SampleSet> all = [] {
    std::vector<SampleSet> sets;
    Random random(1);
    for_each_type(AllMessages{},
                  [&]<class T>(tfmem::Type<T>) { sets.push_back(make_set<T>(random)); });
    return sets;
  }();
  return all;
}

std::vector<const Sample*> all_samples() {
  std::vector<const Sample*> samples;
  for (const SampleSet& set : sample_sets()) {
    for (const Sample& sample : set.boundary) samples.push_back(&sample);
    for (const Sample& sample : set.random) samples.push_back(&sample);
  }
  return samples;
}

SubjectPointer blank_subject(std::string_view type_name) {
  SubjectPointer found;
  for_each_type(AllMessages{}, [&]<class T>(tfmem::Type<T>) {
    const std::string_view name = full_name<T>;
    if (type_name == name || type_name == name.substr(name.rfind('.') + 1))
      found = SubjectOf<T>::make();
  });
  if (!found) std::abort();
  return found;
}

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

}  // namespace support
