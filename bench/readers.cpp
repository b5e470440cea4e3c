// Streams generated input through each reader, and prints their speed and the peak memory of the
// process along the way. The input repeats a captured file from memory, so no disk is timed.
//
//   readers [DATA_FOLDER [MEGABYTES]]

#include <sys/resource.h>

#include <chrono>
#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <istream>
#include <streambuf>
#include <string>
#include <utility>

#include "tfmem/files.hpp"

namespace {

/// Whole copies of `content`, until there have been `total` bytes.
class RepeatingBuffer : public std::streambuf {
 public:
  RepeatingBuffer(std::string content, std::uint64_t total)
      : content_(std::move(content)), total_(total) {}

  [[nodiscard]] std::uint64_t served() const { return served_; }

 protected:
  int_type underflow() override {
    if (served_ >= total_ || content_.empty()) return traits_type::eof();
    served_ += content_.size();
    setg(content_.data(), content_.data(), content_.data() + content_.size());
    return traits_type::to_int_type(content_.front());
  }

 private:
  std::string content_;
  std::uint64_t total_;
  std::uint64_t served_ = 0;
};

double peak_resident_megabytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
#ifdef __APPLE__
  constexpr double unit = 1;
#else
  constexpr double unit = 1024;
#endif
  return static_cast<double>(usage.ru_maxrss) * unit / 1e6;
}

bool complain(const tfmem::Error& error) {
  std::fprintf(stderr, "readers: %s\n", error.message().c_str());
  return false;
}

template <class Reader>
bool measure(const char* name, const std::string& path, std::uint64_t total) {
  tfmem::InputFile sample(path);
  RepeatingBuffer buffer(std::string(sample.peek(tfmem::unlimited)), total);
  if (sample.failure()) return complain(*sample.failure());
  std::istream stream(&buffer);

  unsigned long long records = 0;
  const auto start = std::chrono::steady_clock::now();
  for (const auto& record : Reader(stream)) {
    if (!record) return complain(record.error());
    ++records;
  }
  const std::chrono::duration<double> elapsed = std::chrono::steady_clock::now() - start;
  const double megabytes = static_cast<double>(buffer.served()) / 1e6;
  std::printf("| %-19s | %8.0f | %9llu | %6.0f | %12.1f |\n", name, megabytes, records,
              megabytes / elapsed.count(), peak_resident_megabytes());
  return true;
}

}  // namespace

int main(int argc, char** argv) {
  const std::string folder = argc > 1 ? argv[1] : TFMEM_DATA;
  const std::uint64_t total = (argc > 2 ? std::strtoull(argv[2], nullptr, 10) : 1000) * 1'000'000;
  std::puts("| Reader              | Input MB |   Records |   MB/s | Peak RSS, MB |");
  std::puts("|---------------------|---------:|----------:|-------:|-------------:|");
  // The short runs come first, since the peak of a process never falls.
  for (const std::uint64_t size : {total / 100, total}) {
    if (!measure<tfmem::MemoryLogReader>("MemoryLogReader",
                                         folder + "/captures/log_memory_lenet_bfc.log", size) ||
        !measure<tfmem::LogReader>("LogReader, failures", folder + "/profiles/oom_report_keras.log",
                                   size) ||
        !measure<tfmem::EventReader>("EventReader", folder + "/captures/events.out.tfevents.lenet",
                                     size)) {
      return 1;
    }
  }
}
