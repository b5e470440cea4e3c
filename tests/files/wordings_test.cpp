// Each form in which TensorFlow, JAX and XLA say that memory ran out.

#include <gmock/gmock.h>

#include <sstream>
#include <string>
#include <utility>

#include "files/failure_logs.hpp"

namespace {

using namespace failure_logs;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using tfmem::Framework;

/// A line for each failure or warning, with what is known of it, and one for each of its buffers.
Lines facts_in(const std::string& log) {
  Lines facts;
  for (const AllocationFailure& failure : failures_in(log)) {
    std::ostringstream line;
    line << (failure.tolerated ? "warning " : "") << name_of(failure.memory) << ' '
         << name_of(failure.request) << ' ' << shown(failure.requested);
    for (const auto& [name, figure] : {std::pair(" limit ", failure.limit),
                                       {" free ", failure.free},
                                       {" piece ", failure.largest_free_chunk}}) {
      if (figure.precision != Precision::unknown) line << name << shown(figure);
    }
    const auto cause = tfmem::cause_of(failure);
    if (cause && !failure.tolerated) line << ": " << name_of(*cause);
    if (!failure.operation.empty()) line << " in " << failure.operation;
    facts.push_back(line.str());
    for (const tfmem::ProgramBuffer& buffer : failure.buffers) {
      std::string& text = facts.emplace_back(std::to_string(buffer.bytes));
      for (const std::string& word :
           {buffer.shape, buffer.operation, buffer.instruction, buffer.source.value_or("")}) {
        if (!word.empty()) text += " " + word;
      }
      if (buffer.unpadded_bytes) text += " unpadded " + std::to_string(*buffer.unpadded_bytes);
    }
  }
  return facts;
}

std::vector<std::pair<const char*, Lines>> right_facts() {
  return {
      {"async",
       {"device tensor 2147483648 limit 15569256448: full", "2147483648 float[32768,16384]"}},
      {"async_jax", {"device xla_block 4294967296: full"}},
      {"driver_refusal",
       {"warning device pool_growth 3221225472", "warning device pool_growth 2899102720",
        "warning device unknown ~1879048192"}},
      {"host_memory", {"host unknown ~8589934592"}},
      {"host_pool", {"host unknown 1073741824 limit 68719476736 free 0 piece 0: device"}},
      {"jax_cpu", {"host xla_block 140737488355328"}},
      {"jax_full", {"device unknown 104857600 limit 805306368 free 71303168 piece 71303168: full"}},
      {"keras_jit",
       {"host xla_block 413567488 limit 268435456 free 1519104 piece 1518336: too_large"}},
      {"later_exception", {"device unknown 6442450944", "device xla_block 805306368"}},
      {"no_size", {"unknown unknown ? in Mul"}},
      {"occupancy", {"device xla_block 671088640"}},
      {"of_shape", {"unknown tensor 9437184", "9437184 float[3072,768]"}},
      {"peak_buffers",
       {"device all_temporaries 12884901888",
        "8589934592 f32[16384,16384,8] jit(score)/jit(main)/pairs/sub /srv/job/pairs.py:23",
        "4294967296 f32[16384,16384,4] jit(score)/jit(main)/pairs/exp /srv/job/pairs.py:24",
        "536870912 f32[16384,8192]"}},
      {"remat", {"warning device program 27917287424 limit 11811160064"}},
      {"request_for", {"device xla_block 19327352832"}},
      {"tpu_compile_hbm",
       {"hbm program ~20937965568 limit ~16911433728: too_large",
        ("8589934592 f32[16777216,16] jit(update)/jit(main)/router/one_hot fusion.12 "
         "/srv/job/router.py:41 unpadded 1073741824"),
        ("4294967296 f32[32768,32768] jit(update)/jit(main)/head/dot_general convolution.4 "
         "/srv/job/head.py:17 unpadded 4294967296")}},
      {"tpu_one_tensor",
       {"hbm tensor 68719476736 limit 34359738368: too_large",
        "68719476736 f32[131072,131072] fusion.8"}},
      {"tpu_runtime_fragmented",
       {"hbm unknown ~100663296 free ~251920384 piece ~67108864: fragmented"}},
      {"tpu_runtime_full", {"hbm unknown ~805306368 free ~222822400: full"}},
      {"tpu_vmem", {"vmem program ~22544384 limit ~16777216: too_large in blend.3"}},
      {"two_ended_pool",
       {"device unknown 209715200 limit 1073741824 free 444596224 piece 25165824: fragmented"}},
      {"warning_hides_failure",
       {"warning device unknown ~734003200", "device xla_block 5368709120"}},
      {"warning_then_failure", {"device xla_block 9663676416"}},
  };
}

std::string with_escapes(const std::string& text) {
  return replaced(replaced(replaced(text, "\"", "\\\""), "\t", "\\t"), "\n", "\\n");
}

TEST(Wordings, GiveTheRightFactsHoweverTheLogWasSaved) {
  for (const auto& [name, facts] : right_facts()) {
    const std::string log = failure_log(name);
    const Lines lines = lines_of(log);
    Lines escaped;
    Lines numbered;
    for (const std::string& line : lines) {
      escaped.push_back(with_escapes(line));
      numbered.push_back(std::to_string(numbered.size() + 7) + ": " + line);
    }
    for (const std::string& saved :
         {log, log.substr(0, log.size() - 1), joined(lines, "", "\r\n"), joined(lines, "[rank3]: "),
          joined(lines, "(Worker pid=7) "), joined(lines, "worker-1  | "),
          joined(lines, "2026-11-03T10:00:00.1Z stderr F "),
          joined(lines, "ERROR 11-07 [core.py:14] "), joined(lines, "\x1b[1;31m", "\x1b[0m\n"),
          joined(lines, "", " {pod=a}\n"), joined(lines, "", "\nstep 4: loss 0.5\n"),
          joined(numbered), replaced(log, " ", "\xc2\xa0"),
          joined(escaped, "level=error msg=\"", "\"\n"),
          joined(escaped, R"({"log":")", "\\n\",\"stream\":\"stderr\",\"time\":\"1\"}\n"),
          R"({"message":")" + with_escapes(log) + "\"}\n"}) {
      EXPECT_THAT(facts_in(saved), testing::UnorderedElementsAreArray(facts))
          << name << ": " << saved.substr(0, 200);
    }
  }
}

TEST(Wordings, AreToldApartWhenTwoRanksWriteAtOnce) {
  for (const auto& [name, facts] : right_facts()) {
    std::string log;
    for (const std::string& line : lines_of(failure_log(name))) {
      log += joined({line}, "[rank0]: ") + joined({line}, "[rank1]: ");
    }
    Lines twice = facts;
    twice.insert(twice.end(), facts.begin(), facts.end());
    EXPECT_THAT(facts_in(log), testing::UnorderedElementsAreArray(twice)) << name;
  }
}

TEST(Wordings, OfATpuGiveACauseOnlyWhereTheTextSettlesIt) {
  const std::pair<const char*, const char*> cases[] = {
      {"Error loading program 'jit_f': Attempting to reserve 1.25G at the bottom of memory. That "
       "was not possible. There are 2.00G free, 0B reserved, and 1.00G reservable.",
       "hbm program ~1342177280 free ~2147483648 piece ~1073741824: fragmented in jit_f"},
      {"Attempting to reserve 3.00G at the bottom of memory.\nThat was not possible. There are "
       "2.00G free, 0B reserved, and 2.00G reservable.",
       "hbm program ~3221225472 free ~2147483648 piece ~2147483648: full"},
      {"Attempting to allocate 8.00M.\nThat was not possible. There are 512.0K free.",
       "hbm unknown ~8388608 free ~524288: full"},
      {"Attempting to allocate 8.00M. That was not possible. There are 8.00M free.",
       "hbm unknown ~8388608 free ~8388608"},
      {"Attempting to allocate 8.00M. That was not possible. There are 9.00M free. The largest "
       "contiguous region of free memory is 1.00M due to fragmentation.",
       "hbm unknown ~8388608 free ~9437184 piece ~1048576: fragmented"},
      {"Ran out of memory in memory space smem. Used 1.00M of 1.00M smem. Exceeded smem capacity "
       "by 4.6K.",
       "smem program ~1048576 limit ~1048576: too_large"},
      {"Ran out of memory in memory space vmem. It should not be possible", "vmem program ?"},
      {"CompileTimeScopedVmemOom: Scoped allocation with size 36.25M and limit 32.00M exceeded "
       "scoped vmem limit by 4.25M.",
       "vmem program ~38010880 limit ~33554432: too_large"},
      {"Ran out of memory in memory space host. Used 2.00G of 1.00G host.",
       "host program ~2147483648 limit ~1073741824: too_large"},
      {"Ran out of memory on HBM, the total memory required for HLO temporaries (20.00G) exceeds "
       "available HBM (16.00G).",
       "hbm all_temporaries ~21474836480 limit ~17179869184: too_large"},
      {"Aborting compilation early because it's unlikely to have enough memory. Requires 1.00T, "
       "has 16.00G available.",
       "hbm program ~1099511627776 limit ~17179869184: too_large"},
  };
  for (const auto& [words, facts] : cases) {
    EXPECT_THAT(facts_in(std::string("RESOURCE_EXHAUSTED: ") + words), ElementsAre(facts));
  }
  EXPECT_THAT(facts_in(replaced(failure_log("tpu_one_tensor"), "=hbm", "=vmem")).at(0),
              testing::StartsWith("vmem tensor"));
}

TEST(Wordings, OfATpuRepeatAnErrorOnlyInTheSameState) {
  const std::string log = failure_log("tpu_runtime_full");
  EXPECT_EQ(failures_in(log + log).size(), 1U);
  EXPECT_EQ(failures_in(log + replaced(log, "212.50M", "100.00M")).size(), 2U);
}

TEST(Wordings, OfWarningsAreNoFailures) {
  const std::pair<const char*, const char*> cases[] = {
      {"Can't reduce memory use below -1.00GiB (-1073741824 bytes) by rematerialization; only "
       "reduced to 2.00GiB (2147483650 bytes)",
       "warning device program 2147483650"},
      {"Can't reduce memory use below -1.00GiB (18446744072635809792 bytes) by rematerialization; "
       "only reduced to 2.00GiB",
       "warning device program ~2147483648"},
      {"The byte size of input/output arguments (900) exceeds the base limit (800).",
       "warning device arguments 900 limit 800"},
      {"[0] Failed to allocate device memory of 1.00GiB (1073741825 bytes): RESOURCE_EXHAUSTED: : "
       "CUDA_ERROR_OUT_OF_MEMORY: out of memory",
       "warning device pool_growth 1073741825"},
      {"failed to alloc 4096 bytes on host: CUDA_ERROR_OUT_OF_MEMORY",
       "warning host pool_growth 4096"},
  };
  for (const auto& [words, facts] : cases) EXPECT_THAT(facts_in(words), ElementsAre(facts));
}

TEST(Wordings, GiveTheCompilersLimitToARequestThatNoDeviceOfThatSizeCouldMeet) {
  const auto after_limit = [](const char* limit) {
    return facts_in(std::string("The byte size of input/output arguments (9000000000) exceeds the "
                                "base limit (") +
                    limit + ").\n" + failure_log("occupancy"))
        .back();
  };
  EXPECT_EQ(after_limit("500000000"), "device xla_block 671088640 limit 500000000: too_large");
  EXPECT_EQ(after_limit("600000000"), "device xla_block 671088640");
}

TEST(Wordings, KeepTheNameOfTheOperationOrProgramAfterThem) {
  EXPECT_EQ(facts_in("OOM when allocating tensor with shape[2] and type float on /device:GPU:0 by "
                     "allocator GPU_0_bfc [Op:Conv2D]")
                .at(0),
            "device tensor 8 in Conv2D");
  const std::string error =
      "Out of memory while trying to allocate 640.00MiB with allocator GPU_0_bfc on device 0. "
      "[executable_name='jit_step']\n";
  EXPECT_THAT(facts_in(error), ElementsAre("device xla_block ~671088640 in jit_step"));
  EXPECT_THAT(facts_in(failure_log("occupancy") + error),
              ElementsAre("device xla_block 671088640 in jit_step"));
}

TEST(Wordings, GiveThePictureOfThePool) {
  const std::string log = failure_log("occupancy");
  EXPECT_EQ(failures_in(log).at(0).empty_hundredths, 0);
  EXPECT_EQ(failures_in(failure_log("peak_buffers")).at(0).empty_hundredths, 91);
  EXPECT_THAT(facts_in(replaced(log, std::string(100, '*'), "<allocator contains no memory>")),
              ElementsAre("device xla_block 671088640: device"));
}

TEST(Wordings, OfCudasAllocatorLeaveOpenWhoHoldsTheRest) {
  const std::string log = replaced(failure_log("async_jax"), "17179869184", "34359738368");
  EXPECT_THAT(tfmem::cause_of(failures_in(log).at(0)).error().cause,
              HasSubstr("does not list its pool"));
}

TEST(Wordings, NameTheHolderOfAChunkAndTheFramework) {
  const AllocationFailure failure = failures_in(failure_log("jax_full")).at(0);
  EXPECT_EQ(failure.dump.chunk.at(0).op_name, "jit_step");
  for (const char* name : {"jax_full", "jax_cpu", "async_jax", "host_pool", "occupancy"}) {
    EXPECT_EQ(failures_in(failure_log(name)).at(0).framework, Framework::jax) << name;
  }
  for (const char* name : {"keras_jit", "async", "no_size", "of_shape"}) {
    EXPECT_EQ(failures_in(failure_log(name)).at(0).framework, Framework::tensorflow) << name;
  }
}

TEST(Wordings, OfDetailsMeanNothingWithoutTheirError) {
  const std::string details = "Used 3.00G of 2.00G hbm\nThere are 1.00G free\nSize: 9.00GiB\n";
  EXPECT_THAT(facts_in("Peak buffers:\n" + details), IsEmpty());
  for (const char* name : {"request_for", "peak_buffers"}) {
    EXPECT_EQ(facts_in(failure_log(name) + details), facts_in(failure_log(name))) << name;
  }
}

TEST(Wordings, KeepABoundedNumberOfBuffers) {
  const std::string log =
      failure_log("request_for") + "Peak buffers:\n" + joined(Lines(10'001, "Size: 8B"));
  EXPECT_EQ(failures_in(log).at(0).buffers.size(), 10'000U);
}

}  // namespace
