#include "support/agreement.hpp"

#include "support/bytes.hpp"
#include "support/kernels.hpp"
#include "support/results.hpp"

namespace support {
namespace {

using Decoded = tfmem::Result<SubjectPointer>;

std::string_view refusal_fault(const Subject& used, std::string_view bytes,
                               const tfmem::Error& error) {
  if (!error.offset || *error.offset > bytes.size()) return "the error has no place in the input";
  if (outcome_of(used.decode(bytes)) != error.message()) return "decode gives another outcome";
  const SubjectPointer merged = used.copy();
  // Not its path: a merge counts list elements anew in each piece of a submessage.
  const tfmem::Result<void> merging = merged->merge_from(bytes);
  if (code_of(merging) != error.code || merging.error().offset != error.offset) {
    return "merge_from gives another outcome";
  }
  if (!merged->equals(used)) return "a failed merge_from changes its target";
  if (outcome_of(merged->decode_into(bytes)) != error.message())
    return "decode_into gives another outcome";
  if (!merged->equals(*used.blank())) return "a failed decode_into does not clear its target";
  return {};
}

std::string_view decoding_fault(const Subject& used, std::string_view bytes,
                                const Subject& expected) {
  const Decoded fresh = used.decode(bytes);
  if (!fresh || !(*fresh)->equals(expected)) return "decode gives another message";
  const SubjectPointer reused = used.copy();
  if (!reused->decode_into(bytes) || !reused->equals(expected))
    return "decode_into gives another message";
  if (reused->hash() != expected.hash()) return "equal messages have different hashes";
  reused->clear();
  if (!reused->merge_from(bytes) || !reused->equals(expected))
    return "merge_from gives another message";
  return {};
}

std::string_view encoding_fault(const Subject& message) {
  const tfmem::Result<std::string> bytes = message.encode();
  // A map entry at the depth limit may leave out a message value, which is then written.
  if (code_of(bytes) == tfmem::ErrorCode::depth_limit) return {};
  if (!bytes) return "what was decoded cannot be encoded";
  ExactBuffer buffer(message.encoded_size());
  if (message.encode_to({buffer.data(), buffer.size()}) != bytes->size() ||
      buffer.view() != *bytes) {
    return "encode_to or encoded_size differs from encode";
  }
  const Decoded again = message.decode(buffer.view());
  if (!again || !(*again)->equals(message)) return "the message changes in a round trip";
  return {};
}

}  // namespace

std::string inconsistency(const Subject& used, std::string_view bytes) {
  const ExactBuffer input(bytes);
  const Decoded expected = used.decode(input.view());
  std::string report;
  for_each_kernel([&](std::string_view kernel) {
    std::string_view fault = expected ? decoding_fault(used, input.view(), **expected)
                                      : refusal_fault(used, input.view(), expected.error());
    if (expected && fault.empty()) fault = encoding_fault(**expected);
    if (fault.empty()) return;
    report.assign(used.type_name()).append(", ").append(kernel).append(": ").append(fault);
    report.append(" for ").append(to_hex(bytes.substr(0, 1000)));
  });
  return report;
}

}  // namespace support
