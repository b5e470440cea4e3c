#pragma once

// What must hold for any input to each parser. Each check says what does not, and is empty if all
// is well. The fuzzers are made of these, and so are the tests on damaged files.

#include <string>
#include <string_view>

#include "support/subject.hpp"
#include "tfmem/core/limits.hpp"

namespace support {

using Check = std::string (*)(std::string_view input);

/// The first byte is for `subject_for`, and the rest is the message. Every kernel, a used message
/// and `merge_from` must give the same result. The fuzzer also compares with libprotobuf.
std::string check_binary(std::string_view input);
/// The same input, where `L` picks a message with proto2's options. A view must equal `decode`.
std::string check_view(std::string_view input);
std::string check_view_as(std::string_view type_name, std::string_view bytes,
                          const tfmem::Limits& limits = {});
/// Memory and a stream give the same messages and the same error.
std::string check_delimited(std::string_view input);
/// The visits are what `decode` holds.
std::string check_for_each(std::string_view input);

/// An error has a line, and what is read can be written and read back.
std::string check_json(std::string_view input);
std::string check_text(std::string_view input);
/// An `Any` of well-known types: in JSON if it starts with a brace, and else in text.
std::string check_well_known(std::string_view input);

/// An error has a line of the file, and each record survives a round trip.
std::string check_log(std::string_view input);
/// Out-of-memory reports, and their analysis.
std::string check_failures(std::string_view input);
/// Input that is no event file is also read as one record's data, since no fuzzer finds a checksum.
std::string check_events(std::string_view input);
/// The loaders accept only what `identify` takes for their kind.
std::string check_load(std::string_view input);

/// The figures of a profile agree with each other.
std::string check_profile(std::string_view input);
/// The same for an `HloProto`.
std::string check_program(std::string_view input);
/// The same for a `StepStats` or, if the input is none, for a log.
std::string check_analysis(std::string_view input);

}  // namespace support
