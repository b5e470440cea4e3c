#include <tfmem/binary.hpp>
#include <tfmem/detail/memory/trace/crc32c.hpp>
#include <tfmem/text.hpp>

#include "runner.hpp"
#include "support/bytes.hpp"

namespace report_test {
namespace {

using support::payload_field;

std::string little_endian(std::uint64_t number, int size) {
  std::string bytes;
  for (int i = 0; i < size; ++i) bytes += static_cast<char>(number >> (8 * i));
  return bytes;
}

std::string with_checksum(const std::string& bytes) {
  const std::uint32_t crc = tfmem::detail::crc32c(bytes);
  return bytes + little_endian((crc >> 15 | crc << 17) + 0xa282ead8U, 4);
}

/// One record of an event file, with a trace that is given in text format.
std::string event(std::uint64_t step, const std::string& trace) {
  const std::string stats =
      tfmem::encode(tfmem::from_text<tfmem::StepStats>(trace).value()).value();
  const std::string bytes =
      support::varint_field(2, step) +
      payload_field(8, payload_field(1, "tag") + payload_field(2, payload_field(1, stats)));
  return with_checksum(little_endian(bytes.size(), 8)) + with_checksum(bytes);
}

std::string without_records() {
  return "dev_stats { device: '/job:a/replica:0/task:0/device:CPU:0' node_stats { node_name: 'old' "
         "memory { allocator_name: 'cpu' total_bytes: 777 allocator_bytes_in_use: 888 } } }";
}

TEST(EventReport, DetailsEachAllocatorAtItsOwnHighestStep) {
  const std::string events = event(1, device(30) + device(5, "gpu")) +
                             event(2, device(10) + device(70, "gpu", "a", "late"));
  EXPECT_THAT(unwrapped(report_on(events)),
              AllOf(HasSubstr("step 2, tag, cpu: peak 10 bytes"),
                    HasSubstr("cpu: peak 30 bytes (<0.1 MiB) at 0.000 ms of step 1, tag"),
                    HasSubstr("gpu: peak 70 bytes (<0.1 MiB) at 0.000 ms of step 2, tag"),
                    HasSubstr("100.0% late")));
}

TEST(EventReport, TakesAnEventThatIsMalformedInsideForOneDamagedRecord) {
  const std::string bytes = payload_field(5, payload_field(1, "\x0a\x7f"));
  const std::string malformed =
      with_checksum(little_endian(bytes.size(), 8)) + with_checksum(bytes);
  EXPECT_THAT(unwrapped(run({"-"}, event(1, device(30)) + malformed).out),
              AllOf(HasSubstr("1 event read, with 1 trace; the figures leave out 1 damaged record"),
                    HasSubstr("cpu: peak at least 30 bytes")));
}

TEST(EventReport, ShowsTheFiguresOfTracesThatHaveNoPeak) {
  EXPECT_THAT(unwrapped(report_on(event(1, without_records()))),
              AllOf(HasSubstr("cpu: peak unknown"), HasSubstr("included: 888 bytes"),
                    HasSubstr(" 777 <0.1 0 0 0 old")));
}

TEST(EventReport, HasOnlyALowerBoundWhereOneStepIsUnknown) {
  const std::string events = event(1, device(30)) + event(2, without_records());
  const JsonValue allocator = json_of({"-"}, events)["allocators"].items.at(0);
  EXPECT_EQ(allocator["peak_bytes"].text, "30");
  EXPECT_EQ(allocator["exact"].text, "false");
  EXPECT_THAT(allocator["reason"].text, StartsWith("in step 2, "));
  EXPECT_EQ(run({"-", "--max-peak=1GiB"}, events).status, 3);
}

}  // namespace
}  // namespace report_test
