#pragma once

// The fields of TensorBoard's messages that lead to a trace.

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "tfmem/schema.hpp"

namespace event_writer {

using tfmem::field, tfmem::FieldType, tfmem::message, tfmem::Type;

struct PluginData {
  std::string_view plugin_name{};
};

constexpr auto tfmem_schema(Type<PluginData>) {
  return message("tensorflow.SummaryMetadata.PluginData",
                 field(1, "plugin_name", &PluginData::plugin_name));
}

struct SummaryMetadata {
  std::optional<PluginData> plugin_data{};
};

constexpr auto tfmem_schema(Type<SummaryMetadata>) {
  return message("tensorflow.SummaryMetadata",
                 field(1, "plugin_data", &SummaryMetadata::plugin_data));
}

struct StringTensor {
  std::vector<std::string_view> string_val{};
};

constexpr auto tfmem_schema(Type<StringTensor>) {
  return message("tensorflow.TensorProto",
                 field(8, "string_val", &StringTensor::string_val, {.type = FieldType::bytes}));
}

struct SummaryValue {
  std::string_view tag{};
  std::optional<StringTensor> tensor{};
  std::optional<SummaryMetadata> metadata{};
};

constexpr auto tfmem_schema(Type<SummaryValue>) {
  using T = SummaryValue;
  return message("tensorflow.Summary.Value", field(1, "tag", &T::tag),
                 field(8, "tensor", &T::tensor), field(9, "metadata", &T::metadata));
}

struct Summary {
  std::vector<SummaryValue> value{};
};

constexpr auto tfmem_schema(Type<Summary>) {
  return message("tensorflow.Summary", field(1, "value", &Summary::value));
}

struct TaggedRunMetadata {
  std::string_view tag{};
  std::string_view run_metadata{};
};

constexpr auto tfmem_schema(Type<TaggedRunMetadata>) {
  using T = TaggedRunMetadata;
  return message("tensorflow.TaggedRunMetadata", field(1, "tag", &T::tag),
                 field(2, "run_metadata", &T::run_metadata, {.type = FieldType::bytes}));
}

struct Event {
  double wall_time = 0;
  std::int64_t step = 0;
  std::optional<Summary> summary{};
  std::optional<TaggedRunMetadata> tagged_run_metadata{};
};

constexpr auto tfmem_schema(Type<Event>) {
  using T = Event;
  return message("tensorflow.Event", field(1, "wall_time", &T::wall_time),
                 field(2, "step", &T::step), field(5, "summary", &T::summary),
                 field(8, "tagged_run_metadata", &T::tagged_run_metadata));
}

}  // namespace event_writer
