#pragma once

// The messages of a profile, as in a `*.xplane.pb` file: a space holds planes, a plane holds lines,
// a line holds events, and an event holds stats. Events and stats carry an id in place of a name;
// their plane's two maps give the names.

#include <cstdint>
#include <map>
#include <string>
#include <variant>
#include <vector>

#include "tfmem/schema.hpp"

namespace tfmem::inline TFMEM_RELEASE {

/// One named value on an event, on a kind of event or on a plane.
struct XStat {
  /// A key of `XPlane::stat_metadata`.
  std::int64_t metadata_id = 0;
  /// `double_value`, `uint64_value`, `int64_value`, `str_value`, `bytes_value` or `ref_value`.
  /// Types repeat, so go by the name, as in `get<"str_value">(stat)`. A `ref_value` is a key of
  /// `XPlane::stat_metadata` too, and stands for that entry's name.
  std::variant<std::monostate, double, std::uint64_t, std::int64_t, std::string, std::string,
               std::uint64_t>
      value{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XStat>) {
  using T = XStat;
  return message("tensorflow.profiler.XStat",
                 field(1, "metadata_id", &T::metadata_id),
                 oneof("value",
                       &T::value,
                       alternative(2, "double_value"),
                       alternative(3, "uint64_value"),
                       alternative(4, "int64_value"),
                       alternative(5, "str_value"),
                       alternative(6, "bytes_value", {.type = FieldType::bytes}),
                       alternative(7, "ref_value")));
}

/// Something that happened on a line, or the sum of several such things.
struct XEvent {
  /// A key of `XPlane::event_metadata`.
  std::int64_t metadata_id = 0;
  /// `offset_ps`, the start in picoseconds after `XLine::timestamp_ns`; or, for a sum,
  /// `num_occurrences`.
  std::variant<std::monostate, std::int64_t, std::int64_t> data{};
  /// In picoseconds; 0 for an instant.
  std::int64_t duration_ps = 0;
  /// What is particular to this occurrence.
  std::vector<XStat> stats{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XEvent>) {
  using T = XEvent;
  return message(
      "tensorflow.profiler.XEvent",
      field(1, "metadata_id", &T::metadata_id),
      oneof("data", &T::data, alternative(2, "offset_ps"), alternative(5, "num_occurrences")),
      field(3, "duration_ps", &T::duration_ps),
      field(4, "stats", &T::stats));
}

/// The events of one thread or stream.
struct XLine {
  /// Such as the thread's id. A plane may have several lines with one id.
  std::int64_t id = 0;
  /// A viewer draws the lines that share this as one row.
  std::int64_t display_id = 0;
  /// Such as the thread's name.
  std::string name{};
  /// What a viewer shows in place of `name`, if not empty.
  std::string display_name{};
  /// What the events' offsets count from, in nanoseconds.
  std::int64_t timestamp_ns = 0;
  /// How long the line was recorded, in picoseconds.
  std::int64_t duration_ps = 0;
  /// In no promised order. One may lie within another.
  std::vector<XEvent> events{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XLine>) {
  using T = XLine;
  return message("tensorflow.profiler.XLine",
                 field(1, "id", &T::id),
                 field(10, "display_id", &T::display_id),
                 field(2, "name", &T::name),
                 field(11, "display_name", &T::display_name),
                 field(3, "timestamp_ns", &T::timestamp_ns),
                 field(9, "duration_ps", &T::duration_ps),
                 field(4, "events", &T::events),
                 reserved(5, 8));
}

/// What all events of one kind have in common.
struct XEventMetadata {
  /// Its key in `XPlane::event_metadata`.
  std::int64_t id = 0;
  /// Such as `MemoryAllocation`, or an operation's name.
  std::string name{};
  /// What a viewer shows in place of `name`, if not empty.
  std::string display_name{};
  /// Bytes whose meaning the writer chooses.
  std::string metadata{};
  /// Stats that hold for every such event.
  std::vector<XStat> stats{};
  /// The kinds of event that this one is made of, by their keys.
  std::vector<std::int64_t> child_id{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XEventMetadata>) {
  using T = XEventMetadata;
  return message("tensorflow.profiler.XEventMetadata",
                 field(1, "id", &T::id),
                 field(2, "name", &T::name),
                 field(4, "display_name", &T::display_name),
                 field(3, "metadata", &T::metadata, {.type = FieldType::bytes}),
                 field(5, "stats", &T::stats),
                 field(6, "child_id", &T::child_id));
}

/// The name of one kind of stat, or a string that stats refer to.
struct XStatMetadata {
  /// Its key in `XPlane::stat_metadata`.
  std::int64_t id = 0;
  /// Such as `bytes_allocated`.
  std::string name{};
  /// A longer text, for people.
  std::string description{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XStatMetadata>) {
  using T = XStatMetadata;
  return message("tensorflow.profiler.XStatMetadata",
                 field(1, "id", &T::id),
                 field(2, "name", &T::name),
                 field(3, "description", &T::description));
}

/// What one source recorded: the host's threads, or one device.
struct XPlane {
  /// Such as the device's number.
  std::int64_t id = 0;
  /// Such as `/host:CPU` or `/device:GPU:0`.
  std::string name{};
  /// One for each thread or stream.
  std::vector<XLine> lines{};
  /// By `XEvent::metadata_id`. The keys hold for this plane only.
  std::map<std::int64_t, XEventMetadata> event_metadata{};
  /// By `XStat::metadata_id`. The keys hold for this plane only.
  std::map<std::int64_t, XStatMetadata> stat_metadata{};
  /// Facts about the source as a whole.
  std::vector<XStat> stats{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XPlane>) {
  using T = XPlane;
  return message("tensorflow.profiler.XPlane",
                 field(1, "id", &T::id),
                 field(2, "name", &T::name),
                 field(3, "lines", &T::lines),
                 field(4, "event_metadata", &T::event_metadata),
                 field(5, "stat_metadata", &T::stat_metadata),
                 field(6, "stats", &T::stats));
}

/// A whole profile.
struct XSpace {
  /// One for each source.
  std::vector<XPlane> planes{};
  /// What failed while the profile was taken.
  std::vector<std::string> errors{};
  /// What may have made it less than complete.
  std::vector<std::string> warnings{};
  /// The machines that it was taken on.
  std::vector<std::string> hostnames{};
  UnknownFields unknown_fields{};
};

constexpr auto tfmem_schema(Type<XSpace>) {
  using T = XSpace;
  return message("tensorflow.profiler.XSpace",
                 field(1, "planes", &T::planes),
                 field(2, "errors", &T::errors),
                 field(3, "warnings", &T::warnings),
                 field(4, "hostnames", &T::hostnames));
}

}  // namespace tfmem::inline TFMEM_RELEASE
