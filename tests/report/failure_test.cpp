#include "runner.hpp"

namespace report_test {
namespace {

/// A whole report, of a pool with a chunk in use between two free ones.
std::string failure(int requested, int used, int each_free, int limit) {
  const auto line = [](std::string_view words, int bytes, std::string_view end = "\n") {
    return std::string(words).append(std::to_string(bytes)).append(end);
  };
  return line("Allocator (GPU_0_bfc) ran out of memory trying to allocate ", requested, "B") +
         line(" (rounded to ", requested, ")requested by op conv\n") +
         line("Next region of size ", used + 2 * each_free) +
         line("Free  at 100000 of size ", each_free, " next 1\n") +
         line("InUse at 200000 of size ", used, " next 2\n") +
         line("Free  at 300000 of size ", each_free, " next 18446744073709551615\n") +
         "     Summary of in-use Chunks by size: \n" +
         line("Total bytes in pool: ", used + 2 * each_free, "") + line(" memory_limit_: ", limit) +
         line("Limit: ", limit) + line("InUse: ", used) + line("MaxInUse: ", used) +
         "NumAllocs: 3\n" + line("MaxAllocSize: ", used);
}

std::string keras_log() { return support::read_file(data_path("profiles/oom_report_keras.log")); }

TEST(FailureReport, LeadsWithTheVerdictAndShowsARepeatOnce) {
  const std::string page = unwrapped(report_on(keras_log()));
  EXPECT_THAT(page,
              StartsWith("-: out-of-memory report bfc_cpu_allocator_for_gpu ran out of memory "
                         "because its pool is fragmented: a request for 16777216 bytes (16.0 "
                         "MiB) found 24028672 bytes (22.9 MiB) free, but no piece larger than "
                         "10354688 bytes (9.9 MiB). Try: "));
  EXPECT_THAT(page, AllOf(HasSubstr("failed 2 times"), HasSubstr("adam/Square_2"),
                          HasSubstr("adam/Sub_10"), Not(HasSubstr("lost to rounding"))));
  EXPECT_EQ(page.find("ran out"), page.rfind("ran out"));
}

TEST(FailureReport, HasASentenceForEachCause) {
  EXPECT_THAT(unwrapped(report_on(failure(2048, 256, 256, 1024))),
              HasSubstr("too large: 2048 bytes (<0.1 MiB) alone exceeds the limit of 1024 bytes"));
  EXPECT_THAT(unwrapped(report_on(failure(768, 512, 256, 1024))),
              HasSubstr("it is full: a request for 768 bytes (<0.1 MiB) on top of 512 bytes"));
  EXPECT_THAT(unwrapped(report_on(failure(768, 512, 256, 4096))),
              AllOf(HasSubstr("something else holds"), HasSubstr("nvidia-smi")));
  EXPECT_THAT(unwrapped(report_on(failure(768, 512, 256, 1536))),
              HasSubstr("fragmented: the limit of 1536 bytes (<0.1 MiB) leaves enough"));
}

TEST(FailureReport, GivesWhatAPartialPasteHas) {
  const std::string first_line =
      "Allocator (GPU_0_bfc) ran out of memory trying to allocate 1.50GiB";
  EXPECT_THAT(unwrapped(report_on(first_line)),
              HasSubstr("on a request for about 1610612736 bytes (1536.0 MiB), and the cause is "
                        "unknown: "));

  std::string log = keras_log();
  log.resize(log.find("Square_2}}"));
  const std::size_t cut = log.find('\n', log.find("Free  at"));
  log.erase(cut, log.find('\n', cut + 5000) - cut);
  const JsonValue found = json_of({"-"}, log)["failures"].items.at(0);
  EXPECT_EQ(found["used_bytes"].text, "110189056");
  EXPECT_TRUE(found["largest_free_chunk"].is_null());
  EXPECT_THAT(report_on(log), Not(HasSubstr("Use by bin")));
}

TEST(FailureReport, GivesBothFailuresAndRecordsAndFailsAGate) {
  const std::string log = exact_log() + keras_log();
  EXPECT_THAT(report_on(log), AllOf(HasSubstr("ran out of memory"), HasSubstr("peak 3000 ")));
  EXPECT_EQ(run({"-", "--max-peak=1GiB"}, log).status, 3);
  EXPECT_EQ(run({"-", "--max-peak=1GiB", "--allocator=GPU_0_bfc"}, log).status, 0);
}

TEST(FailureReport, CountsTheFailuresThatItDoesNotShow) {
  std::string log;
  for (int i = 1; i <= 12; ++i) log += failure(2048 * i, 256, 256, 1024);
  EXPECT_THAT(report_on(log), HasSubstr("Not shown: 2 later failures"));
  EXPECT_EQ(json_of({"-"}, log)["failures"].items.size(), 12U);
}

TEST(FailureReport, QuotesAnErrorAndNeverDeniesItsFailure) {
  EXPECT_THAT(prose_of("failures/no_size.log"),
              HasSubstr("The error says: failed to allocate memory [Op:Mul]"));
  EXPECT_THAT(
      prose_of("failures/warning_hides_failure.log"),
      AllOf(HasSubstr("5368709120 bytes"), HasSubstr("1 warning"), Not(HasSubstr("no failure"))));
  EXPECT_THAT(prose_of("failures/driver_refusal.log"), HasSubstr("no failure"));
}

std::string failure_prose(const std::string& name) {
  return unwrapped(report_on(support::read_file(data_path("failures/" + name + ".log"))));
}

TEST(FailureReport, NamesTheMemoryThatRanOut) {
  EXPECT_THAT(
      failure_prose("tpu_compile_hbm"),
      HasSubstr("(HBM) because a compiled program is too large: it needs about 20937965568"));
  EXPECT_THAT(failure_prose("tpu_vmem"),
              AllOf(HasSubstr("(VMEM)"), HasSubstr("vmem_limit_bytes"), Not(HasSubstr("HBM"))));
  EXPECT_THAT(failure_prose("tpu_runtime_full"), HasSubstr("found only about 222822400 bytes"));
  for (const char* name : {"host_memory", "host_pool", "jax_cpu"}) {
    EXPECT_THAT(failure_prose(name),
                AllOf(HasSubstr("host"), Not(HasSubstr("device")), Not(HasSubstr("FRACTION"))));
  }
}

TEST(FailureReport, NamesTheLargestBuffersAndTheirPadding) {
  EXPECT_THAT(failure_prose("tpu_compile_hbm"),
              AllOf(HasSubstr("router/one_hot, at /srv/job/router.py:41."),
                    HasSubstr("Most of f32[16777216,16] is padding: about 7516192768 bytes"),
                    HasSubstr("4096.0 0.0% f32[32768,32768] head.py:17 ")));
  EXPECT_THAT(failure_prose("peak_buffers"),
              AllOf(HasSubstr("pairs/sub, at /srv/job/pairs.py:23."), HasSubstr("temporaries"),
                    Not(HasSubstr("padding"))));
  const std::string page = report_on(keras_log());
  EXPECT_LT(page.find("The tensor is float["), page.find("Use by bin"));

  const JsonValue found =
      json_of({data_path("failures/tpu_compile_hbm.log")})["failures"].items.at(0);
  EXPECT_EQ(found["memory"].text, "hbm");
  const JsonValue& buffer = found["buffers"].items.at(0);
  EXPECT_EQ(buffer["bytes"].text, "8589934592");
  EXPECT_EQ(buffer["unpadded_bytes"].text, "1073741824");
  EXPECT_EQ(buffer["source"].text, "/srv/job/router.py:41");
}

TEST(FailureReport, FitsItsAdviceToTheFrameworkAndTheAllocator) {
  EXPECT_THAT(failure_prose("jax_full"),
              AllOf(HasSubstr("XLA_CLIENT_MEM_FRACTION"), HasSubstr("jit_step")));
  EXPECT_THAT(failure_prose("two_ended_pool"),
              AllOf(HasSubstr("no piece larger than 25165824"), HasSubstr("the other end"),
                    HasSubstr("=cuda_async"), Not(HasSubstr("TF_GPU_ALLOCATOR"))));
  EXPECT_THAT(unwrapped(report_on(failure(768, 512, 256, 1536))),
              AllOf(HasSubstr("TF_GPU_ALLOCATOR"), Not(HasSubstr("JAX"))));
  EXPECT_THAT(failure_prose("async_jax"), Not(HasSubstr("=cuda_async")));
  EXPECT_THAT(failure_prose("tpu_runtime_fragmented"), Not(HasSubstr("cuda")));
  EXPECT_THAT(failure_prose("keras_jit"),
              AllOf(HasSubstr("temporaries as one block"), Not(HasSubstr("that tensor"))));
  EXPECT_THAT(failure_prose("tpu_one_tensor"), HasSubstr("make that tensor smaller"));
  EXPECT_THAT(failure_prose("host_memory"), HasSubstr("XLA_PJRT_GPU_HOST_MEMORY_LIMIT_GB"));
  EXPECT_THAT(failure_prose("occupancy"),
              AllOf(HasSubstr("0 of the pool's 100 parts"), HasSubstr("TF_CPP_MIN_LOG_LEVEL=0")));
  EXPECT_THAT(report_on("InternalError: Dst tensor is not initialized."), HasSubstr("in batches"));
}

TEST(FailureReport, AdvisesLessDataOnTheHostWhereItsPoolBesideAGpuRanOut) {
  for (const char* name : {"host_memory", "host_pool"}) {
    EXPECT_THAT(failure_prose(name),
                AllOf(HasSubstr("less data"), Not(HasSubstr("mixed precision"))));
  }
  EXPECT_THAT(failure_prose("jax_cpu"), HasSubstr("mixed precision"));
}

TEST(FailureReport, ReadsANotebookWhoseOnlyErrorGivesNoSize) {
  const auto notebook = [](const std::string& error) {
    return R"({"cells": [{"cell_type": "code", "outputs": [{"traceback": [")" + error +
           R"("]}]}], "nbformat": 4})";
  };
  EXPECT_THAT(
      unwrapped(report_on(notebook("ResourceExhaustedError: failed to allocate memory [Op:Mul]"))),
      HasSubstr("The error says: failed to allocate memory [Op:Mul]"));
  EXPECT_EQ(run({"-"}, notebook("ResourceExhaustedError: disk quota exceeded")).status, 1);
}

TEST(FailureReport, AdvisesNoSmallerTensorForAnOperationThatRunsACompiledProgram) {
  const auto advice_for = [](std::string_view operation) {
    std::string log = failure(2048, 256, 256, 1024);
    return report_on(log.replace(log.find("conv"), 4, operation));
  };
  EXPECT_THAT(advice_for("conv"), HasSubstr("that tensor"));
  for (const char* operation : {"jit_step", "cluster_1_1/xla_run", "StatefulPartitionedCall"}) {
    EXPECT_THAT(advice_for(operation), Not(HasSubstr("that tensor"))) << operation;
  }
}

TEST(FailureReport, AdvisesNoHigherLimitWhenAllOfVmemIsTooSmall) {
  EXPECT_THAT(report_on("Ran out of memory in memory space vmem. Used 130.00M of 128.00M vmem."),
              AllOf(HasSubstr("smaller blocks"), Not(HasSubstr("vmem_limit"))));
}

TEST(FailureReport, NamesTheHostWhateverItsAllocatorIsCalled) {
  EXPECT_THAT(report_on("OOM when allocating tensor with shape[2] and type float on /device:CPU:0 "
                        "by allocator mklcpu"),
              HasSubstr("The host ran out"));
}

TEST(FailureReport, GivesTheDevicesSizeWhereItStandsForTheLimit) {
  EXPECT_THAT(failure_prose("async_jax"),
              AllOf(HasSubstr("the whole device 17179869184 bytes"),
                    HasSubstr("exceeds the device's total of 17179869184 bytes")));
  const JsonValue found = json_of({data_path("failures/async_jax.log")})["failures"].items.at(0);
  EXPECT_EQ(found["device_bytes"].text, "17179869184");
}

TEST(FailureReport, SaysThatARefusedRequestMayJustBeTooLarge) {
  EXPECT_THAT(failure_prose("driver_refusal"), HasSubstr("unless it has less than that"));
  EXPECT_THAT(unwrapped(report_on("Allocator (GPU_0_bfc) ran out of memory trying to allocate "
                                  "1.25TiB\n<allocator contains no memory>\n")),
              HasSubstr("exceeds the limit by itself would look the same"));
}

TEST(FailureReport, GivesAWarningAsNoFailure) {
  EXPECT_THAT(failure_prose("remat"),
              AllOf(HasSubstr("needs 27917287424 bytes"), HasSubstr("is 11811160064 bytes"),
                    HasSubstr("no failure")));
  EXPECT_THAT(failure_prose("driver_refusal"), HasSubstr("the device refused 2 requests"));
  const JsonValue found = json_of({data_path("failures/remat.log")});
  EXPECT_TRUE(found["failures"].items.empty());
  EXPECT_EQ(found["memory_warnings"].items.at(0)["limit_bytes"].text, "11811160064");
}

}  // namespace
}  // namespace report_test
