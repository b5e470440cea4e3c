// Real files that are cut at every byte, or have any one bit flipped, give a value or an error.

#include <gtest/gtest.h>

#include <cstddef>
#include <string>
#include <string_view>

#include "support/bytes.hpp"
#include "support/checks.hpp"
#include "support/data.hpp"

namespace {

using support::Check, support::ExactBuffer, support::read_capture;

constexpr std::string_view small_dump = "memdump_tiny_bfc_cpu_allocator_for_gpu.1798883482672293";

void cut_at_every_byte(const std::string& file, Check check) {
  for (std::size_t size = 0; size <= file.size(); ++size) {
    ASSERT_EQ(check(ExactBuffer(file.substr(0, size)).view()), "") << "cut at " << size;
  }
}

void flip_every_bit(const std::string& file, Check check) {
  ASSERT_FALSE(file.empty());
  for (std::size_t bit = 0; bit < 8 * file.size(); ++bit) {
    ExactBuffer damaged(file);
    damaged.data()[bit / 8] = static_cast<char>(file[bit / 8] ^ 1 << bit % 8);
    ASSERT_EQ(check(damaged.view()), "") << "bit " << bit;
  }
}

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
