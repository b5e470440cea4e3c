// libprotobuf's equivalent of each call in parts/calls.cpp and own_formats.hpp.

#include <google/protobuf/io/zero_copy_stream_impl.h>
#include <google/protobuf/text_format.h>
#include <google/protobuf/util/delimited_message_util.h>
#include <google/protobuf/util/json_util.h>
#include <google/protobuf/util/message_differencer.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <sstream>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "harness.hpp"
#include "peers/generated.hpp"
#include "peers/peers.hpp"

namespace bench {
namespace {

namespace protobuf = google::protobuf;

// NOLINTNEXTLINE(bugprone-throwing-static-initialization): only allocation can throw.
const Contender peer{"libprotobuf"};

template <class Message, class Objects>
void add_value_calls(const Pool& pool, const Objects& objects) {
  add(pool, "encode to a string", peer, objects,
      [](const Message& message) { keep(message.SerializeAsString()); });
  add(pool, "encode to an exact fit", peer, objects,
      [buffer = output_buffer(pool)](const Message& message) {
        auto* const first = reinterpret_cast<std::uint8_t*>(buffer.data());
        require(message.ByteSizeLong() <= buffer.size());
        keep(message.SerializeWithCachedSizesToArray(first) - first);
      });
  add(pool, "append", peer, objects, [bytes = std::string()](const Message& message) mutable {
    bytes.clear();
    require(message.AppendToString(&bytes));
  });
  add(pool, "encoded_size", peer, objects,
      [](const Message& message) { keep(message.ByteSizeLong()); });
  add(pool, "copy", peer, objects, [](const Message& message) { keep(Message(message)); });
  add(pool, "merge", peer, objects, [](const Message& message) {
    Message into;
    into.MergeFrom(message);
    keep(into);
  });
  add(pool, "==", peer, objects,
      [objects, twins = parse_generated<Message>(pool)](const Message& message) {
        const Message& twin = (*twins)[static_cast<std::size_t>(&message - objects->data())];
        require(protobuf::util::MessageDifferencer::Equals(message, twin));
      });
  add_pass(pool, "merge_from", peer, [&pool] {
    Message growing;
    for (std::size_t round = 0; round < merge_rounds(pool); ++round) {
      for (const std::string_view bytes : pool.messages) {
        protobuf::io::CodedInputStream input(reinterpret_cast<const std::uint8_t*>(bytes.data()),
                                             static_cast<int>(bytes.size()));
        require(growing.MergeFromCodedStream(&input));
      }
    }
  });
}

template <class Message, class Objects>
void add_streams(const Pool& pool, const Objects& objects) {
  const auto stream = std::make_shared<std::stringstream>();
  const auto write_all = [objects, stream] {
    stream->clear();
    stream->seekp(0);
    protobuf::io::OstreamOutputStream output(stream.get());
    protobuf::io::CodedOutputStream coded(&output);
    for (const Message& message : *objects) {
      require(protobuf::util::SerializeDelimitedToCodedStream(message, &coded));
    }
  };
  write_all();
  add_pass(pool, "write delimited", peer, write_all);
  add_pass(pool, "read delimited", peer, [&pool, stream, message = Message()]() mutable {
    stream->clear();
    stream->seekg(0);
    protobuf::io::IstreamInputStream input(stream.get());
    protobuf::io::CodedInputStream coded(&input);
    for (std::size_t i = 0; i < pool.messages.size(); ++i) {
      message.Clear();
      require(protobuf::util::ParseDelimitedFromCodedStream(&message, &coded, nullptr));
    }
  });
}

template <class Message, class Objects, class Print, class Parse>
void add_format(const Pool& pool, const std::string& format, const Objects& objects, Print print,
                Parse parse) {
  const auto texts = std::make_shared<std::vector<std::string>>(objects->size());
  for (std::size_t i = 0; i < texts->size(); ++i) require(print((*objects)[i], &(*texts)[i]));
  add(pool, format + " write", peer, objects,
      [print, text = std::string()](const Message& message) mutable {
        text.clear();
        require(print(message, &text));
      });
  add(pool, format + " read", peer, texts,
      [parse, message = Message()](const std::string& text) mutable {
        message.Clear();
        require(parse(text, &message));
      });
}

void add_reflection(const Pool& pool) {
  const auto objects = parse_generated<tensorflow::AllocationDescription>(pool);
  add(pool, "get by name", peer, objects, [](const protobuf::Message& message) {
    const auto* const field = message.GetDescriptor()->FindFieldByName("allocation_id");
    keep(message.GetReflection()->GetInt64(message, field));
  });
  add(pool, "set by number", peer, objects,
      [target = tensorflow::AllocationDescription()](const auto& source) mutable {
        const auto* const field = target.GetDescriptor()->FindFieldByNumber(4);
        target.GetReflection()->SetInt64(&target, field, source.allocation_id());
      });
}

}  // namespace

void add_libprotobuf_calls(const Pool& pool) {
  with_generated_type(pool, [&]<class Message>() {
    const auto objects = parse_generated<Message>(pool);
    add_value_calls<Message>(pool, objects);
    add_streams<Message>(pool, objects);
    note_memory(pool, "libprotobuf", [](std::string_view bytes) {
      Message message;
      parse(bytes, message);
      return message;
    });
    if (std::is_same_v<Message, tensorflow::AllocationDescription>) add_reflection(pool);
  });
}

void add_libprotobuf_formats(const Pool& pool) {
  with_generated_type(pool, [&]<class Message>() {
    const auto objects = parse_generated<Message>(pool);
    add_format<Message>(
        pool, "JSON", objects,
        [](const Message& message, std::string* text) {
          return protobuf::util::MessageToJsonString(message, text).ok();
        },
        [](const std::string& text, Message* message) {
          return protobuf::util::JsonStringToMessage(text, message).ok();
        });
    add_format<Message>(
        pool, "text", objects,
        [](const Message& message, std::string* text) {
          return protobuf::TextFormat::PrintToString(message, text);
        },
        [](const std::string& text, Message* message) {
          return protobuf::TextFormat::ParseFromString(text, message);
        });
  });
}

}  // namespace bench
