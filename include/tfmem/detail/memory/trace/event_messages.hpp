#pragma once

// The fields of TensorBoard's messages that lead from an event to a trace. They are only viewed.
// Names are declared as bytes, so that a bad one in another plugin's summary is no error.

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

struct BoardPlugin {
  std::string plugin_name;
};

constexpr auto tfmem_schema(Type<BoardPlugin>) {
  return message("tensorflow.SummaryMetadata.PluginData",
                 field(1, "plugin_name", &BoardPlugin::plugin_name, {.type = FieldType::bytes}));
}

struct BoardMetadata {
  std::optional<BoardPlugin> plugin_data;
};

constexpr auto tfmem_schema(Type<BoardMetadata>) {
  return message("tensorflow.SummaryMetadata",
                 field(1, "plugin_data", &BoardMetadata::plugin_data));
}

struct BoardTensor {
  std::vector<std::string> string_val;
};

constexpr auto tfmem_schema(Type<BoardTensor>) {
  return message("tensorflow.TensorProto",
                 field(8, "string_val", &BoardTensor::string_val, {.type = FieldType::bytes}));
}

struct BoardValue {
  std::string tag;
  std::optional<BoardTensor> tensor;
  std::optional<BoardMetadata> metadata;
};

constexpr auto tfmem_schema(Type<BoardValue>) {
  using T = BoardValue;
  return message("tensorflow.Summary.Value", field(1, "tag", &T::tag, {.type = FieldType::bytes}),
                 field(8, "tensor", &T::tensor), field(9, "metadata", &T::metadata));
}

struct BoardSummary {
  std::vector<BoardValue> value;
};

constexpr auto tfmem_schema(Type<BoardSummary>) {
  return message("tensorflow.Summary", field(1, "value", &BoardSummary::value));
}

struct BoardTaggedRun {
  std::string tag;
  std::string run_metadata;
};

constexpr auto tfmem_schema(Type<BoardTaggedRun>) {
  using T = BoardTaggedRun;
  return message("tensorflow.TaggedRunMetadata",
                 field(1, "tag", &T::tag, {.type = FieldType::bytes}),
                 field(2, "run_metadata", &T::run_metadata, {.type = FieldType::bytes}));
}

struct BoardEvent {
  double wall_time = 0;
  std::int64_t step = 0;
  std::optional<BoardSummary> summary;
  std::optional<BoardTaggedRun> tagged_run_metadata;
};

constexpr auto tfmem_schema(Type<BoardEvent>) {
  using T = BoardEvent;
  return message("tensorflow.Event", field(1, "wall_time", &T::wall_time),
                 field(2, "step", &T::step), field(5, "summary", &T::summary),
                 field(8, "tagged_run_metadata", &T::tagged_run_metadata));
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
