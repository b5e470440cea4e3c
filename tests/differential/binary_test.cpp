// The binary format against libprotobuf's generated code, for every message.

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <gtest/gtest.h>

#include <cstddef>
#include <sstream>
#include <string>
#include <vector>

#include "differential/reference.hpp"
#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/random.hpp"
#include "support/samples.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/memory_stats.hpp"

namespace {

using reference::difference, reference::disagreement, reference::parse;
using support::Sample, support::SampleSet;

TEST(Libprotobuf, ReadsEverySampleToTheSameValuesAndWritesTheSameBytes) {
  for (const Sample* sample : support::all_samples()) {
    const auto theirs = parse(sample->message->type_name(), sample->bytes);
    ASSERT_TRUE(theirs) << sample->message->listing();
    ASSERT_EQ(difference(*sample->message, *theirs), "");
  }
}

TEST(Libprotobuf, ItsOrdinaryOutputDecodesToTheSameMessage) {
  for (const Sample* sample : support::all_samples()) {
    const support::Subject& ours = *sample->message;
    const std::string bytes = parse(ours.type_name(), sample->bytes)->SerializeAsString();
    ASSERT_TRUE(ours.decode(bytes).value()->equals(ours)) << ours.listing();
  }
}

TEST(Libprotobuf, AgreesOnFieldsOutOfOrderAndInPieces) {
  for (const Sample* sample : support::all_samples()) {
    ASSERT_EQ(disagreement(*sample->message, sample->scrambled), "");
  }
}

/// Calls `visit(into, from)` for each random sample, with another one and with a boundary sample.
template <class Visit>
void for_each_pair(Visit visit) {
  support::Random random(2);
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& into : set.random) {
      visit(into, set.random[random.below(set.random.size())]);
      visit(into, set.boundary[random.below(set.boundary.size())]);
    }
  }
}

TEST(Libprotobuf, AgreesOnMergingMessages) {
  for_each_pair([](const Sample& into, const Sample& from) {
    const auto ours = into.message->copy();
    const auto theirs = parse(ours->type_name(), into.bytes);
    ours->merge(*from.message);
    theirs->MergeFrom(*parse(ours->type_name(), from.bytes));
    ASSERT_EQ(difference(*ours, *theirs), "");
  });
}

TEST(Libprotobuf, AgreesOnMergingBytes) {
  for_each_pair([](const Sample& into, const Sample& from) {
    const auto ours = into.message->copy();
    const auto theirs = parse(ours->type_name(), into.bytes);
    ours->merge_from(from.scrambled).value();
    ASSERT_TRUE(theirs->MergeFromString(from.scrambled));
    ASSERT_EQ(difference(*ours, *theirs), "");
    ASSERT_EQ(disagreement(*ours, into.bytes + from.bytes), "");
  });
}

TEST(Libprotobuf, AgreesOnDiscardingUnknownFields) {
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& sample : set.random) {
      const auto ours = sample.message->copy();
      const auto theirs = parse(ours->type_name(), sample.bytes);
      ours->discard_unknown_fields();
      theirs->DiscardUnknownFields();
      ASSERT_EQ(difference(*ours, *theirs), "");
    }
  }
}

TEST(Libprotobuf, AgreesOnCutInput) {
  support::Random random(3);
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& sample : set.random) {
      const std::string& bytes = random.one_in(2) ? sample.bytes : sample.scrambled;
      for (std::size_t size = 0; size < bytes.size();
           size += 1 + random.below(1 + bytes.size() / 12)) {
        ASSERT_EQ(disagreement(*set.blank, bytes.substr(0, size)), "");
      }
    }
  }
}

TEST(Libprotobuf, AgreesOnMutatedInput) {
  support::Random random(4);
  for (const SampleSet& set : support::sample_sets()) {
    for (const Sample& sample : set.random) {
      for (int round = 0; round < 12; ++round) {
        ASSERT_EQ(disagreement(*set.blank, random.mutated(sample.bytes)), "");
        ASSERT_EQ(disagreement(*set.blank, random.mutated(sample.scrambled)), "");
      }
    }
  }
}

TEST(Libprotobuf, AgreesOnOneMessagesBytesReadAsAnother) {
  for (const SampleSet& written : support::sample_sets()) {
    for (const SampleSet& read : support::sample_sets()) {
      ASSERT_EQ(disagreement(*read.blank, written.random.front().bytes), "");
    }
  }
}

TEST(Libprotobuf, AgreesOnEachKindOfNestingAroundTheDepthLimit) {
  using support::group_field, support::nested_fields, support::payload_field;
  const auto probe = support::blank_subject("Probe");
  for (const std::string& innermost :
       {std::string(), group_field(20, ""), group_field(20, group_field(21, "")),
        payload_field(3, ""), payload_field(1, ""), payload_field(2, ""),
        payload_field(2, payload_field(2, "")), payload_field(1, group_field(3, "")),
        payload_field(5, "\1")}) {
    for (std::size_t depth = 97; depth <= 101; ++depth) {
      EXPECT_EQ(disagreement(*probe, nested_fields(6, depth, innermost)), "") << depth;
    }
  }
}

TEST(Libprotobuf, AgreesOnEveryCapture) {
  const auto captures = support::captures("binary");
  ASSERT_FALSE(captures.empty());
  for (const support::Capture& capture : captures) {
    const auto blank = support::blank_subject(capture.facts["message_type"].text);
    EXPECT_TRUE(disagreement(*blank, support::read_file(capture.path)).empty()) << capture.name;
  }
}

TEST(Libprotobuf, AgreesOnEveryProfile) {
  const auto profiles = support::profiles();
  ASSERT_FALSE(profiles.empty());
  for (const support::Capture& profile : profiles) {
    const std::string bytes = support::read_file(profile.path);
    EXPECT_TRUE(disagreement(*support::blank_subject("XSpace"), bytes).empty()) << profile.name;
  }
}

TEST(Libprotobuf, AgreesOnTheFuzzersCorpus) {
  const auto corpus = support::corpus("binary");
  ASSERT_FALSE(corpus.empty());
  for (const auto& [name, input] : corpus) EXPECT_EQ(reference::check_binary(input), "") << name;
}

TEST(Libprotobuf, ReadsAndWritesTheSameDelimitedStream) {
  namespace protobuf = reference::protobuf;
  support::Random random(5);
  std::vector<tfmem::MemoryStats> messages(1);
  while (messages.size() < 50)
    messages.push_back(support::random_message<tfmem::MemoryStats>(random, {.binary_only = true}));
  messages.back().persistent_tensor_alloc_ids.assign(2000, -1);
  std::stringstream ours;
  for (const auto& message : messages) tfmem::write_delimited(message, ours).value();

  std::stringstream theirs;
  protobuf::io::IstreamInputStream input(&ours);
  bool clean_end = false;
  for (tensorflow::MemoryStats message;
       protobuf::util::ParseDelimitedFromZeroCopyStream(&message, &input, &clean_end);
       message.Clear()) {
    ASSERT_TRUE(protobuf::util::SerializeDelimitedToOstream(message, &theirs));
  }
  EXPECT_TRUE(clean_end);
  EXPECT_EQ(theirs.str(), ours.str());

  std::vector<tfmem::MemoryStats> read_back;
  for (const auto& record : tfmem::delimited<tfmem::MemoryStats>(theirs))
    read_back.push_back(record.value());
  EXPECT_TRUE(read_back == messages);
}

}  // namespace
