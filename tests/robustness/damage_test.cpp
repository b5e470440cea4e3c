// Real files that are cut at every byte, or have any one bit flipped, give a value or an error.
// differential/damage_test.cpp holds the verdicts against libprotobuf's.

#include <gtest/gtest.h>

#include <string>

#include "support/checks.hpp"
#include "support/damage.hpp"
#include "support/data.hpp"

namespace {

using support::cut_at_every_byte, support::flip_every_bit;
using support::read_capture, support::small_dump;

TEST(Damage, BinaryTraceSurvivesACutAtEveryByte) {
  cut_at_every_byte(read_capture("run_metadata_small.binpb"), support::check_for_each);
  cut_at_every_byte(support::corpus("binary").at("trace"), support::check_binary);
}

TEST(Damage, BinaryDumpSurvivesACutAtEveryByte) {
  cut_at_every_byte("3" + read_capture(small_dump), support::check_binary);
  cut_at_every_byte(read_capture("memdump_mlp_bfc_cpu_allocator_for_gpu.1798883256625931"),
                    support::check_load);
}

TEST(Damage, DelimitedStreamSurvivesACutAtEveryByte) {
  cut_at_every_byte(support::corpus("delimited").at("nodes"), support::check_delimited);
}

TEST(Damage, JsonSurvivesACutAtEveryByte) {
  cut_at_every_byte(read_capture("memdump_tiny.json"), support::check_json);
  cut_at_every_byte(read_capture("memdump_tiny.json"), support::check_load);
}

TEST(Damage, TextSurvivesACutAtEveryByte) {
  cut_at_every_byte(read_capture("memdump_tiny.pbtxt"), support::check_text);
  cut_at_every_byte(read_capture("memdump_tiny.pbtxt"), support::check_load);
}

TEST(Damage, LogSurvivesACutAtEveryByte) {
  cut_at_every_byte(support::corpus("log").at("each_record"), support::check_log);
}

TEST(Damage, EventFileSurvivesACutAtEveryByte) {
  cut_at_every_byte(read_capture("events.out.tfevents.mlp.v2"), support::check_events);
}

// Where no whole file is small, the fuzzers' seeds hold a few of a real one's nodes or lines.

TEST(Damage, BinaryTraceSurvivesAnyFlippedBit) {
  flip_every_bit(support::corpus("for_each").at("trace"), support::check_for_each);
}

TEST(Damage, BinaryDumpSurvivesAnyFlippedBit) {
  flip_every_bit("3" + read_capture(small_dump), support::check_binary);
  flip_every_bit(read_capture(small_dump), support::check_load);
}

TEST(Damage, DelimitedStreamSurvivesAnyFlippedBit) {
  flip_every_bit(support::corpus("delimited").at("nodes"), support::check_delimited);
}
TEST(Damage, JsonSurvivesAnyFlippedBit) {
  flip_every_bit(read_capture("memdump_tiny.json"), support::check_load);
}
TEST(Damage, TextSurvivesAnyFlippedBit) {
  flip_every_bit(read_capture("memdump_tiny.pbtxt"), support::check_load);
}
TEST(Damage, LogSurvivesAnyFlippedBit) {
  flip_every_bit(support::corpus("log").at("old_release"), support::check_log);
}
TEST(Damage, EventFileSurvivesAnyFlippedBit) {
  flip_every_bit(support::corpus("events").at("file"), support::check_events);
}

}  // namespace
