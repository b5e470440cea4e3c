// The errors that a program gets when it runs out of memory.

#include <gmock/gmock.h>

#include <string>

#include "files/failure_logs.hpp"

namespace {

using namespace failure_logs;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The size of each request, with `warning` before one that was tolerated.
Lines requests_in(const std::string& log) {
  Lines requests;
  for (const AllocationFailure& failure : failures_in(log)) {
    requests.push_back((failure.tolerated ? "warning " : "") + shown(failure.requested));
  }
  return requests;
}

TEST(ProgramError, IsAFailureWhateverItsWordingIfItSpeaksOfMemory) {
  EXPECT_THAT(requests_in(failure_log("no_size")), ElementsAre("?"));
  for (const char* log :
       {"RESOURCE_EXHAUSTED: the program needs more HBM", "W a.cc:1] Resource exhausted: OOM\n",
        "Ran out of memory (RESOURCE_EXHAUSTED)\n",
        "Device memory is used up: RESOURCE_EXHAUSTED\n",
        "ResourceExhaustedError: not enough RAM\n",
        "RESOURCE_EXHAUSTED: Compilation failed.\nThe program needs 20G of memory.\n",
        "RESOURCE_EXHAUSTED: Error loading program:\nexec.cc:120: out of memory in HBM\n",
        ("ResourceExhaustedError: Graph execution error:\n\nDetected at node a\nNo device memory "
         "for scratch space\n"),
        "RESOURCE_EXHAUSTED: E0100:\nThis needs too much memory.\n",
        "ResourceExhaustedError: failed to all\nocate memory\n",
        ("ResourceExhaustedError: Graph execution error:\n\n  File \"a.py\"\nI a.cc:1] step 2\n"
         "failed to allocate memory\n"),
        R"({"log":"ResourceExhaustedError: failed to allocate memory\n"})",
        "InternalError: Failed copying input tensor: Dst tensor is not initialized.\n"}) {
    EXPECT_THAT(requests_in(log), ElementsAre("?")) << log;
  }
  const AllocationFailure failure = failures_in(failure_log("no_size")).at(0);
  EXPECT_EQ(failure.operation, "Mul");
  EXPECT_EQ(failure.message, "failed to allocate memory [Op:Mul]");
  EXPECT_THAT(tfmem::cause_of(failure).error().cause, HasSubstr("only the program's error"));
}

TEST(ProgramError, IsNoFailureIfAnotherResourceRanOut) {
  for (const char* log :
       {"RESOURCE_EXHAUSTED: Quota exceeded for room 5\nPeak memory: 3 GiB\n",
        ("ResourceExhaustedError: a.ckpt; No space left on device\n"
         "I cuda_driver.cc:7] failed to allocate 3.00G from device\n"),
        "ResourceExhaustedError: /srv/memory_test/a is not writable\n",
        "RESOURCE_EXHAUSTED: Quota exceeded\nstep 2\nA smaller batch avoids OOM\n",
        "    except tf.errors.ResourceExhaustedError:  # out of memory\n",
        "    if 'RESOURCE_EXHAUSTED' in str(error):\n      print('out of memory')\n",
        "    if \"Dst tensor is not initialized\" in str(error):\n",
        "RESOURCE_EXHAUSTED: Shared memory size limit exceeded: requested 9, available: 8\n",
        "W bfc_allocator.cc:1] RESOURCE_EXHAUSTED: message larger than max\n"}) {
    EXPECT_THAT(requests_in(log), IsEmpty()) << log;
  }
}

TEST(ProgramError, GivesTheSizeOfAKnownWording) {
  EXPECT_THAT(requests_in(failure_log("of_shape")), ElementsAre("9437184"));
  EXPECT_THAT(requests_in(failure_log("request_for")), ElementsAre("19327352832"));
  EXPECT_THAT(requests_in(failure_log("host_memory")), ElementsAre("~8589934592"));
  EXPECT_THAT(requests_in("RESOURCE_EXHAUSTED: Out of memory allocating 512 bytes."),
              ElementsAre("512"));
}

TEST(ProgramError, IsNotDroppedForAnEarlierFailure) {
  EXPECT_THAT(requests_in(failure_log("later_exception")), ElementsAre("6442450944", "805306368"));
  EXPECT_THAT(requests_in(joined(keras(3, 213)) + failure_log("no_size")),
              ElementsAre("16777216", "?"));
  EXPECT_THAT(requests_in(joined(keras(3, 3)) + failure_log("tpu_runtime_full")),
              ElementsAre("16777216", "~805306368"));
  EXPECT_THAT(requests_in(failure_log("tpu_vmem") + failure_log("tpu_runtime_full")),
              ElementsAre("~22544384", "~805306368"));
  EXPECT_THAT(requests_in(failure_log("warning_hides_failure")),
              ElementsAre("warning ~734003200", "5368709120"));
  EXPECT_THAT(requests_in(joined(keras(), "[rank0]: ") + joined(keras(210, 210), "[rank1]: ")),
              ElementsAre("16777216", "16777216"));
  EXPECT_THAT(requests_in(joined(keras(3, 3)) + "Allocator (a) ran out of memory trying to "
                                                "allocate 512B with freed_by_count=0.\n"),
              testing::UnorderedElementsAre("16777216", "512"));
}

TEST(ProgramError, CountsOnceWithTheReportThatItRepeats) {
  EXPECT_THAT(requests_in("Allocator (a) ran out of memory trying to allocate 512B (rounded to "
                          "512)requested by op Mul\n" +
                          failure_log("no_size")),
              ElementsAre("512"));
  EXPECT_THAT(summaries_of(failure_log("async")),
              ElementsAre("2147483648 15032389632 ? ? 15569256448 0 full"));
}

TEST(ProgramError, TurnsAWarningOfTheSameRequestIntoAFailure) {
  const std::string log = failure_log("warning_then_failure");
  EXPECT_THAT(requests_in(log), ElementsAre("9663676416"));
  EXPECT_EQ(failures_in(log).at(0).dump.allocator_name, "GPU_0_bfc");
  EXPECT_THAT(requests_in(failure_log("driver_refusal")),
              ElementsAre("warning 3221225472", "warning 2899102720", "warning ~1879048192"));
}

TEST(ProgramError, IsNewAfterAReportThatCannotHaveCausedIt) {
  EXPECT_THAT(requests_in("Allocator (a) ran out of memory trying to allocate 512B\n" +
                          failure_log("no_size")),
              ElementsAre("512", "?"));
  EXPECT_THAT(requests_in("Out of memory while trying to allocate 8589934592 bytes.\n" +
                          failure_log("host_memory")),
              ElementsAre("8589934592", "~8589934592"));
  EXPECT_THAT(requests_in("Out of memory allocating 512 bytes.\n"
                          "Out of memory while trying to allocate 512 bytes.\n"),
              ElementsAre("512", "512"));
}

// This takes minutes if each error looks through the rest of the line.
TEST(ProgramError, IsReadInLinearTimeAmongManyOnOneLine) {
  const std::string line = joined(Lines(20'000, "RESOURCE_EXHAUSTED a Size: 4B"), "", " ");
  EXPECT_THAT(requests_in(line + "\n" + failure_log("request_for")), ElementsAre("19327352832"));
}

TEST(ProgramError, GoesOnInLinesThatHaveLostItsTag) {
  EXPECT_THAT(requests_in(failure_log("request_for") +
                          "(f pid=7) ResourceExhaustedError: Graph execution error:\n\n"
                          "failed to allocate memory\n"),
              ElementsAre("19327352832", "?"));
}

TEST(ProgramError, IsFollowedForEachProcessAlone) {
  const auto from_two_ranks = [](const Lines& lines) {
    std::string log;
    for (const std::string& line : lines)
      log += joined({line}, "[rank0]: ") + joined({line}, "[rank1]: ");
    return log;
  };
  EXPECT_THAT(requests_in(from_two_ranks({"ResourceExhaustedError: Graph execution error:", "",
                                          "failed to allocate memory"})),
              ElementsAre("?", "?"));
  EXPECT_THAT(requests_in(from_two_ranks({"Allocator (a) ran out of memory trying to allocate 512B "
                                          "with freed_by_count=0. The caller indicates",
                                          "Out of memory while trying to allocate 512 bytes."})),
              ElementsAre("512", "512"));
}

}  // namespace
