#pragma once

// libprotobuf, on the dynamic messages of a descriptor set.

#include <google/protobuf/descriptor.h>
#include <google/protobuf/descriptor.pb.h>
#include <google/protobuf/descriptor_database.h>
#include <google/protobuf/dynamic_message.h>
#include <google/protobuf/io/coded_stream.h>
#include <google/protobuf/io/zero_copy_stream_impl_lite.h>
#include <google/protobuf/stubs/common.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/type_resolver.h>
#include <google/protobuf/util/type_resolver_util.h>

#if GOOGLE_PROTOBUF_VERSION >= 4022000
#include <absl/log/globals.h>
#else
#include <google/protobuf/stubs/logging.h>
#endif

#include <memory>
#include <stdexcept>
#include <string>
#include <string_view>
#include <vector>

#include "plugin/proof/subject.hpp"

namespace proof {

namespace protobuf = google::protobuf;
using protobuf::Descriptor;
using protobuf::FieldDescriptor;
using protobuf::Message;

inline constexpr bool is_recent = GOOGLE_PROTOBUF_VERSION >= 5026000;

inline bool has_closed_enum(const FieldDescriptor& field) {
#if GOOGLE_PROTOBUF_VERSION >= 4023000
  return field.legacy_enum_field_treated_as_closed();
#else
  return field.file()->syntax() != protobuf::FileDescriptor::SYNTAX_PROTO3;
#endif
}

class Peer {
 public:
  explicit Peer(const protobuf::FileDescriptorSet& set) {
#if GOOGLE_PROTOBUF_VERSION >= 4022000
    absl::SetMinLogLevel(absl::LogSeverityAtLeast::kFatal);
#else
    static const protobuf::LogSilencer silencer;
#endif
    for (const auto& file : set.file()) database_.Add(file);
  }

  [[nodiscard]] const protobuf::FileDescriptor& file(const std::string& name) const {
    return found(pool_.FindFileByName(name), name);
  }

  [[nodiscard]] const Descriptor& type(std::string_view full_name) const {
    const std::string name(full_name);
    return found(pool_.FindMessageTypeByName(name), name);
  }

  std::unique_ptr<Message> make(const Descriptor& of) {
    return std::unique_ptr<Message>(factory_.GetPrototype(&of)->New());
  }

  /// Null if libprotobuf refuses the input.
  std::unique_ptr<Message> read(const Descriptor& of, Format format, const std::string& input) {
    std::unique_ptr<Message> message = make(of);
    const bool is_read = format == Format::binary ? message->ParseFromString(input)
                         : format == Format::json
                             ? protobuf::util::JsonStringToMessage(input, message.get()).ok()
                             : protobuf::TextFormat::ParseFromString(input, message.get());
    if (!is_read) message.reset();
    return message;
  }

  std::string write(const Message& message, Format format) {
    std::string output;
    const bool is_written = format == Format::binary ? write_binary(message, output)
                            : format == Format::json ? write_json(message, output)
                                                     : write_text(message, output);
    if (!is_written) throw std::runtime_error("libprotobuf cannot write " + message.DebugString());
    return output;
  }

 private:
  template <class Found>
  static const Found& found(const Found* pointer, const std::string& name) {
    if (pointer == nullptr) throw std::runtime_error("libprotobuf cannot load " + name);
    return *pointer;
  }

  static bool write_binary(const Message& message, std::string& output) {
    protobuf::io::StringOutputStream sink(&output);
    protobuf::io::CodedOutputStream stream(&sink);
    stream.SetSerializationDeterministic(true);
    return message.SerializePartialToCodedStream(&stream);
  }

  static bool write_text(const Message& message, std::string& output) {
    protobuf::TextFormat::Printer printer;
    printer.SetExpandAny(true);
    return printer.PrintToString(message, &output);
  }

  /// From the bytes, since only that puts a map's entries in order.
  bool write_json(const Message& message, std::string& output) {
    const std::string prefix = "type.googleapis.com";
    const std::unique_ptr<protobuf::util::TypeResolver> resolver(
        protobuf::util::NewTypeResolverForDescriptorPool(prefix, &pool_));
    const std::string url = prefix + "/" + std::string(message.GetDescriptor()->full_name());
    return protobuf::util::BinaryToJsonString(resolver.get(), url, write(message, Format::binary),
                                              &output)
        .ok();
  }

  protobuf::SimpleDescriptorDatabase database_;
  protobuf::DescriptorPool pool_{&database_};
  protobuf::DynamicMessageFactory factory_;
};

}  // namespace proof
