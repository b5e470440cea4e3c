#pragma once

#include <cstddef>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <utility>

#include "support/listing.hpp"
#include "support/messages.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"

namespace support {

template <class T>
class SubjectOf final : public Subject {
 public:
  static SubjectPointer make(T message = {}) {
    return SubjectPointer(new SubjectOf(std::move(message)));
  }

  [[nodiscard]] std::string_view type_name() const override { return full_name<T>; }
  [[nodiscard]] SubjectPointer copy() const override { return make(message_); }
  [[nodiscard]] SubjectPointer blank() const override { return make(tfmem::default_instance<T>()); }
  [[nodiscard]] std::string listing() const override { return listing_of(message_); }

  [[nodiscard]] bool equals(const Subject& other) const override {
    return message_ == message_of(other);
  }
  [[nodiscard]] std::size_t hash() const override { return std::hash<T>{}(message_); }
  void clear() override { tfmem::clear(message_); }
  void merge(const Subject& from) override { tfmem::merge(message_of(from), message_); }
  void discard_unknown_fields() override { tfmem::discard_unknown_fields(message_); }

  [[nodiscard]] std::size_t encoded_size() const override { return tfmem::encoded_size(message_); }
  tfmem::Result<std::string> encode() const override { return tfmem::encode(message_); }
  tfmem::Result<std::size_t> encode_to(std::span<char> buffer) const override {
    return tfmem::encode_to(message_, buffer);
  }
  tfmem::Result<SubjectPointer> decode(std::string_view bytes) const override {
    auto decoded = tfmem::decode<T>(bytes);
    if (!decoded) return decoded.error();
    return make(std::move(*decoded));
  }
  tfmem::Result<void> decode_into(std::string_view bytes) override {
    return tfmem::decode_into(bytes, message_);
  }
  tfmem::Result<void> merge_from(std::string_view bytes) override {
    return tfmem::merge_from(bytes, message_);
  }

 private:
  explicit SubjectOf(T message) : message_(std::move(message)) {}

  static const T& message_of(const Subject& subject) {
    return static_cast<const SubjectOf&>(subject).message_;
  }

  T message_;
};

}  // namespace support
