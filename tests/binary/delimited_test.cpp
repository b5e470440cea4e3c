// Length-delimited messages in memory and on streams, and whole messages on streams.

#include <gtest/gtest.h>
#include <unistd.h>
#ifdef _WIN32
#include <fcntl.h>

#include <ext/stdio_filebuf.h>
#endif

#include <cstddef>
#include <cstdint>
#include <fstream>
#include <future>
#include <optional>
#include <span>
#include <sstream>
#include <string>
#include <string_view>
#include <vector>

#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/results.hpp"
#include "support/streams.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/messages/memory_stats.hpp"

namespace {

using support::code_of, support::from_hex, support::outcome_of, support::Trickle;
using tfmem::ErrorCode, tfmem::MemoryStats, tfmem::read_delimited;

MemoryStats with_ids(std::size_t count) {
  return {.temp_memory_size = 1,
          .persistent_tensor_alloc_ids = std::vector<std::int64_t>(count, 7)};
}

std::string framed(const MemoryStats& stats) {
  const std::string body = tfmem::encode(stats).value();
  return support::varint(body.size()) + body;
}

/// Reads every message and writes it again.
template <class Source>
tfmem::Result<std::string> rewritten(Source& source) {
  std::string bytes;
  for (const auto& record : tfmem::delimited<MemoryStats>(source)) {
    if (!record) return record.error();
    tfmem::write_delimited(*record, bytes).value();
  }
  return bytes;
}

TEST(WholeStream, MayBeATemporary) {
  const auto stats = tfmem::decode<tfmem::MemoryStats>(std::istringstream("\x08\x01"));
  EXPECT_EQ(stats.value().temp_memory_size, 1);
  EXPECT_TRUE(tfmem::encode_to(*stats, std::ostringstream()));
}

TEST(Delimited, GivesWhatEveryVectorExpectsFromMemoryAndFromAStream) {
  const std::vector<support::Vector> vectors = support::vectors("delimited");
  ASSERT_EQ(vectors.size(), 14U);
  for (const support::Vector& vector : vectors) {
    const support::ExactBuffer memory(vector.input);
    std::istringstream stream(vector.input);
    for (const auto& result : {rewritten(memory), rewritten(stream)}) {
      EXPECT_EQ(result.has_value(), vector.expect["ok"].is_true()) << vector.name;
      EXPECT_EQ(support::to_hex(result.value_or("")), vector.expect["binary_hex"].text)
          << vector.name;
    }
  }
}

TEST(Delimited, MessagesOfAnySizeComeBackAndNoByteBeyondThemIsTaken) {
  for (const std::size_t count : {0U, 123U, 124U, 507U, 508U, 16378U, 16379U, 16380U, 40000U}) {
    const MemoryStats stats = with_ids(count);
    std::ostringstream output;
    tfmem::write_delimited(stats, output).value();
    ASSERT_EQ(output.str(), framed(stats));

    const std::string bytes = framed(stats) + "rest";
    Trickle device(bytes);
    std::istream input(&device);
    EXPECT_TRUE(read_delimited<MemoryStats>(input).value() == stats);
    EXPECT_EQ(device.served(), bytes.size() - 4);
    std::string_view view = bytes;
    EXPECT_TRUE(read_delimited<MemoryStats>(view).value() == stats);
    EXPECT_EQ(view, "rest");
  }
}

std::optional<ErrorCode> code_of_reading(std::string_view hex, bool broken) {
  Trickle device(from_hex(hex), broken);
  std::istream stream(&device);
  return code_of(read_delimited<MemoryStats>(stream));
}

TEST(Delimited, AnEndACutABadPrefixAndAFailureAreFourResults) {
  std::istringstream ended;
  EXPECT_FALSE(read_delimited<MemoryStats>(ended).value().has_value());
  EXPECT_FALSE(read_delimited<MemoryStats>(ended).value().has_value());
  for (const char* const cut : {"80", "02", "0208", "ff7f08"}) {
    EXPECT_EQ(code_of_reading(cut, false), ErrorCode::truncated) << cut;
    EXPECT_EQ(code_of_reading(cut, true), ErrorCode::io) << cut;
  }
  for (const char* const prefix : {"8080808008", "808080808001", "80808080808080808080"}) {
    EXPECT_EQ(code_of_reading(prefix, false), ErrorCode::bad_prefix) << prefix;
  }
  EXPECT_EQ(code_of_reading("", true), ErrorCode::io);
  std::ifstream missing(support::capture_path("no such file"));
  EXPECT_EQ(code_of(read_delimited<MemoryStats>(missing)), ErrorCode::io);
}

TEST(Delimited, AViewStaysAtAMessageThatCannotBeRead) {
  const std::vector<std::uint8_t> bytes = {0, 2, 8};
  std::span<const std::uint8_t> view = bytes;
  EXPECT_TRUE(read_delimited<MemoryStats>(view).value() == MemoryStats{});
  EXPECT_EQ(code_of(read_delimited<MemoryStats>(view)), ErrorCode::truncated);
  EXPECT_EQ(view.size(), 2U);
}

TEST(Delimited, ReadingIntoAMessageReplacesAndMergingAdds) {
  std::istringstream stream(framed(with_ids(1)) + framed(with_ids(2)));
  MemoryStats stats{.persistent_memory_size = 9};
  EXPECT_TRUE(tfmem::read_delimited_into(stream, stats).value());
  EXPECT_TRUE(tfmem::merge_delimited_from(stream, stats).value());
  EXPECT_FALSE(tfmem::read_delimited_into(stream, stats).value());
  EXPECT_FALSE(tfmem::merge_delimited_from(stream, stats).value());
  EXPECT_TRUE(stats == with_ids(3));

  std::string_view cut = "\2\10";
  EXPECT_EQ(code_of(tfmem::merge_delimited_from(cut, stats)), ErrorCode::truncated);
  EXPECT_TRUE(stats == with_ids(3));
  EXPECT_EQ(code_of(tfmem::read_delimited_into(cut, stats)), ErrorCode::truncated);
  EXPECT_TRUE(stats == MemoryStats{});
}

TEST(DelimitedReader, EndsWithTheErrorWhoseOffsetCountsFromTheStart) {
  std::istringstream stream(from_hex("020801 00 0108 020801"));
  std::vector<std::string> outcomes;
  for (const auto& record : tfmem::delimited<MemoryStats>(stream))
    outcomes.push_back(outcome_of(record));
  EXPECT_EQ(outcomes, (std::vector<std::string>{
                          "ok", "ok",
                          "temp_memory_size: a field runs past the end of its message at byte 6"}));
}

TEST(DelimitedReader, ReusesOneMessageAndGoesOnWhereALoopBrokeOff) {
  const std::string bytes = framed(with_ids(50)) + framed(with_ids(2));
  auto reader = tfmem::delimited<MemoryStats>(bytes);
  const std::int64_t* const storage = (*reader.begin())->persistent_tensor_alloc_ids.data();
  const MemoryStats& second = (*reader.begin()).value();
  EXPECT_TRUE(second == with_ids(2));
  EXPECT_EQ(second.persistent_tensor_alloc_ids.data(), storage);
  EXPECT_TRUE(reader.begin() == reader.end());
}

/// Gives what the pipe has. libc++'s `std::filebuf` would wait until its whole buffer is full.
class PipeBuffer : public std::streambuf {
 public:
  explicit PipeBuffer(int descriptor) : descriptor_(descriptor) {}

 protected:
  int_type underflow() override {
    const auto size = read(descriptor_, buffer_, sizeof buffer_);
    if (size <= 0) return traits_type::eof();
    setg(buffer_, buffer_, buffer_ + size);
    return traits_type::to_int_type(buffer_[0]);
  }

 private:
  int descriptor_;
  char buffer_[4096]{};
};

TEST(Delimited, AMessageArrivesThroughAPipeThatIsStillOpen) {
  int ends[2];
#ifdef _WIN32
  // A pipe has no path here, so the stream is given a buffer for its descriptor.
  ASSERT_EQ(_pipe(ends, 4096, _O_BINARY), 0);
  __gnu_cxx::stdio_filebuf<char> file(ends[1], std::ios::out | std::ios::binary);
#else
  ASSERT_EQ(pipe(ends), 0);
  std::filebuf file;
  file.open("/dev/fd/" + std::to_string(ends[1]), std::ios::out | std::ios::binary);
  close(ends[1]);
#endif
  std::ostream output(&file);
  PipeBuffer buffer(ends[0]);
  std::istream input(&buffer);
  // The second one is more than a pipe holds. Neither may wait for bytes that follow it.
  for (const MemoryStats& stats : {with_ids(3), with_ids(200000)}) {
    auto written =
        std::async(std::launch::async, [&] { return tfmem::write_delimited(stats, output); });
    EXPECT_TRUE(read_delimited<MemoryStats>(input).value() == stats);
    EXPECT_EQ(outcome_of(written.get()), "ok");
  }
  file.close();
  EXPECT_FALSE(read_delimited<MemoryStats>(input).value().has_value());
  close(ends[0]);
}

TEST(Streams, AWholeMessageComesBackAndLeavesTheStreamAtItsEnd) {
  for (const std::size_t count : {0U, 16379U, 40000U}) {
    std::stringstream stream;
    stream.exceptions(std::ios::failbit | std::ios::badbit);
    tfmem::encode_to(with_ids(count), stream).value();
    EXPECT_TRUE(tfmem::decode<MemoryStats>(stream) == with_ids(count));
    EXPECT_EQ(stream.rdstate(), std::ios::eofbit);
  }
}

TEST(Streams, AFailedReadClearsOrKeepsTheTargetAsTheCallPromises) {
  MemoryStats stats = with_ids(1);
  std::istringstream good(from_hex("2807"));
  tfmem::merge_from(good, stats).value();
  Trickle device(from_hex("0805"), true);
  std::istream broken(&device);
  EXPECT_EQ(code_of(tfmem::merge_from(broken, stats)), ErrorCode::io);
  EXPECT_TRUE(stats == with_ids(2));
  EXPECT_EQ(code_of(tfmem::decode_into(broken, stats)), ErrorCode::io);
  EXPECT_TRUE(stats == MemoryStats{});
}

TEST(Streams, ReadingStopsAtTheSizeLimit) {
  const auto read_with = [](std::size_t max_bytes) {
    std::istringstream whole(from_hex("0801 0802"));
    std::istringstream delimited(from_hex("04 0801 0802"));
    return std::vector{code_of(tfmem::decode<MemoryStats>(whole, {.max_bytes = max_bytes})),
                       code_of(read_delimited<MemoryStats>(delimited, {.max_bytes = max_bytes}))};
  };
  using Codes = std::vector<std::optional<ErrorCode>>;
  EXPECT_EQ(read_with(4), Codes(2));
  EXPECT_EQ(read_with(3), Codes(2, ErrorCode::size_limit));
}

TEST(Streams, AFailedWriteIsReported) {
  const auto write = [](std::size_t count, bool flush) {
    support::FullDisk disk;
    std::ostream stream(&disk);
    return code_of(tfmem::write_delimited(with_ids(count), stream, {.flush = flush}));
  };
  EXPECT_EQ(write(1, true), ErrorCode::io);
  EXPECT_EQ(write(1, false), std::nullopt);
  EXPECT_EQ(write(1000, false), ErrorCode::io);
}

TEST(Streams, NothingIsWrittenOfAMessageThatCannotBeEncoded) {
  std::ostringstream stream;
  EXPECT_EQ(code_of(tfmem::encode_to(with_ids(1000), stream, {.limits = {.max_bytes = 900}})),
            ErrorCode::size_limit);
  EXPECT_EQ(stream.str(), "");
}

}  // namespace
