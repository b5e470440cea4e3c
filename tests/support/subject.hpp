#pragma once

// A message of any type behind one interface. The codec is slow to compile, so it is instantiated
// once for each message, and the tests that go over all of them are ordinary functions.

#include <cstddef>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "tfmem/core/result.hpp"

namespace support {

class Subject;
using SubjectPointer = std::unique_ptr<Subject>;

/// Each call is the library's function of the same name. A second subject must have the same type.
class Subject {
 public:
  virtual ~Subject() = default;

  [[nodiscard]] virtual std::string_view type_name() const = 0;
  [[nodiscard]] virtual SubjectPointer copy() const = 0;
  /// A copy of `default_instance`.
  [[nodiscard]] virtual SubjectPointer blank() const = 0;
  /// What `listing_of` gives.
  [[nodiscard]] virtual std::string listing() const = 0;

  [[nodiscard]] virtual bool equals(const Subject& other) const = 0;
  [[nodiscard]] virtual std::size_t hash() const = 0;
  virtual void clear() = 0;
  virtual void merge(const Subject& from) = 0;
  virtual void discard_unknown_fields() = 0;

  [[nodiscard]] virtual std::size_t encoded_size() const = 0;
  virtual tfmem::Result<std::string> encode() const = 0;
  virtual tfmem::Result<std::size_t> encode_to(std::span<char> buffer) const = 0;
  /// A new message of this one's type.
  virtual tfmem::Result<SubjectPointer> decode(std::string_view bytes) const = 0;
  virtual tfmem::Result<void> decode_into(std::string_view bytes) = 0;
  virtual tfmem::Result<void> merge_from(std::string_view bytes) = 0;
};

struct Sample {
  SubjectPointer message;
  std::string bytes;
  /// Other bytes for the same message, from `scramble`.
  std::string scrambled;
  /// The same with each submessage in one piece.
  std::string reordered;
};

/// Boundary and seeded random messages of one type.
struct SampleSet {
  SubjectPointer blank;
  std::vector<Sample> boundary;
  std::vector<Sample> random;
};

/// One for each of `AllMessages`.
const std::vector<SampleSet>& sample_sets();

/// Every sample of every set. Those of one type are next to each other.
std::vector<const Sample*> all_samples();

/// An empty message of the type that has this name, with or without its package.
SubjectPointer blank_subject(std::string_view type_name);

/// A used `Everything`, `Probe`, `RunMetadata`, `MemoryDump`, `XSpace` or `Lists`, for `'0'` to
/// `'5'` and so on.
const Subject& subject_for(char selector);

}  // namespace support
