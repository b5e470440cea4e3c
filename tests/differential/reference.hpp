#pragma once

// libprotobuf's generated classes as the reference. The fuzzers use this too.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/message.h>
#include <google/protobuf/stubs/common.h>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

#include <algorithm>
#include <cstddef>
#include <cstdlib>
#include <memory>
#include <string>
#include <string_view>

#include "differential/reference_listing.hpp"
#include "support/bytes.hpp"
#include "support/results.hpp"
#include "support/subject.hpp"
#include "tensorflow/core/framework/log_memory.pb.h"
#include "tensorflow/core/protobuf/config.pb.h"
#include "tfmem/test/everything.pb.h"
#include "tfmem/test/probe.pb.h"
#include "tsl/profiler/protobuf/xplane.pb.h"
#include "xla/tsl/protobuf/bfc_memory_map.pb.h"

namespace reference {

/// libprotobuf logs every string that it refuses.
inline void silence_log() {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
  absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
  static const protobuf::LogSilencer silencer;
#endif
}

/// An empty generated message of the type with this full name. The program must link the whole of
/// tfmem_generated, since nothing refers to some of its files.
inline std::unique_ptr<protobuf::Message> make(std::string_view full_name) {
  silence_log();
  const auto* const type =
      protobuf::DescriptorPool::generated_pool()->FindMessageTypeByName(std::string(full_name));
  if (type == nullptr) std::abort();
  return std::unique_ptr<protobuf::Message>(
      protobuf::MessageFactory::generated_factory()->GetPrototype(type)->New());
}

/// Null if libprotobuf refuses the bytes.
inline std::unique_ptr<protobuf::Message> parse(std::string_view full_name,
                                                const std::string& bytes) {
  auto message = make(full_name);
  if (!message->ParseFromString(bytes)) message.reset();
  return message;
}

inline std::string deterministic_bytes(const protobuf::Message& message) {
  std::string bytes;
  {
    protobuf::io::StringOutputStream sink(&bytes);
    protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    if (!message.SerializeToCodedStream(&stream)) std::abort();
  }
  return bytes;
}

/// How two messages differ in their field values, sizes or bytes; empty if they do not.
inline std::string difference(const support::Subject& ours, const protobuf::Message& theirs) {
  const auto report = [](std::string_view what, const std::string& our, const std::string& their) {
    return std::string(what) + " differ\ntfmem:       " + our + "\nlibprotobuf: " + their;
  };
  if (ours.listing() != listing_of(theirs))
    return report("values", ours.listing(), listing_of(theirs));
  if (ours.encoded_size() != theirs.ByteSizeLong()) return "sizes differ";
  const tfmem::Result<std::string> our_bytes = ours.encode();
  const std::string their_bytes = deterministic_bytes(theirs);
  // libprotobuf also writes what it would not read back.
  if (our_bytes ? *our_bytes == their_bytes : !parse(ours.type_name(), their_bytes)) return {};
  return report("bytes", support::to_hex(our_bytes.value_or("")), support::to_hex(their_bytes));
}

/// A five-byte tag with bits past the 32nd, which libprotobuf drops and tfmem refuses.
inline bool is_overflowing_tag(const tfmem::Error& error, std::string_view bytes) {
  if (error.code != tfmem::ErrorCode::bad_tag) return false;
  const std::string_view tag = bytes.substr(static_cast<std::size_t>(error.offset.value()), 5);
  const auto goes_on = [](char byte) { return (byte & 0x80) != 0; };
  return tag.size() == 5 && std::all_of(tag.begin(), tag.end() - 1, goes_on) && !goes_on(tag[4]) &&
         tag[4] >= 0x10;
}

/// How the two libraries differ on any `bytes`, read as the type of `subject`; empty if they do
/// not.
inline std::string disagreement(const support::Subject& subject, const std::string& bytes) {
  const auto ours = subject.decode(support::ExactBuffer(bytes).view());
  const auto theirs = parse(subject.type_name(), bytes);
  std::string report;
  if (ours && theirs) {
    report = difference(**ours, *theirs);
  } else if (ours || (theirs && !is_overflowing_tag(ours.error(), bytes))) {
    report = "verdicts differ; tfmem's is: " + support::outcome_of(ours);
  }
  if (report.empty()) return {};
  return std::string(subject.type_name()) + " from " + support::to_hex(bytes) + ": " + report;
}

/// `disagreement` for an input of `support::check_binary`.
inline std::string check_binary(std::string_view input) {
  if (input.empty()) return {};
  return disagreement(support::subject_for(input.front()), std::string(input.substr(1)));
}

}  // namespace reference
