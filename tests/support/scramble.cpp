#include "support/scramble.hpp"

#include <cstddef>
#include <deque>
#include <iterator>
#include <utility>

#include "support/bytes.hpp"

namespace support {
namespace {

using tfmem::WireType;
using Pieces = std::deque<std::string>;

std::uint64_t take_varint(std::string_view& bytes) {
  std::uint64_t value = 0;
  for (unsigned shift = 0, byte = 128; byte >= 128; shift += 7) {
    byte = static_cast<unsigned char>(bytes.at(0));
    bytes.remove_prefix(1);
    value |= std::uint64_t{byte % 128} << shift;
  }
  return value;
}

/// Gives what follows a tag, less any length.
std::string_view take_value(std::string_view& bytes, WireType type) {
  std::size_t size = type == WireType::fixed32 ? 4 : type == WireType::fixed64 ? 8 : 0;
  if (type == WireType::length_delimited) size = static_cast<std::size_t>(take_varint(bytes));
  const char* const start = bytes.data();
  bytes.remove_prefix(size);
  if (type == WireType::varint) take_varint(bytes);
  for (WireType inner = type; type == WireType::start_group && inner != WireType::end_group;) {
    inner = static_cast<WireType>(take_varint(bytes) % 8);
    take_value(bytes, inner);
  }
  return {start, bytes.data()};
}

/// Adds one occurrence of a length-delimited field for each of a few runs of `parts`.
void add_in_runs(Pieces& pieces, std::uint32_t number, const Pieces& parts, Random& random) {
  std::string run;
  for (const std::string& part : parts) {
    if (random.one_in(parts.size()))
      pieces.push_back(payload_field(number, std::exchange(run, {})));
    run += part;
  }
  pieces.push_back(payload_field(number, run));
}

void add_packed(Pieces& pieces, std::uint32_t number, WireType type, std::string_view run,
                Random& random) {
  Pieces values;
  while (!run.empty()) values.emplace_back(take_value(run, type));
  for (; !values.empty() && random.one_in(2); values.pop_front()) {
    pieces.push_back(varint(number << 3 | static_cast<unsigned>(type)) + values.front());
  }
  add_in_runs(pieces, number, values, random);
}

Pieces scrambled_fields(std::string_view bytes, const Layout& layout, Random& random,
                        Submessages submessages) {
  // Order counts within a field, and among all the unknown ones, which queue under number 0.
  std::map<std::uint32_t, Pieces> queues;
  while (!bytes.empty()) {
    const char* const start = bytes.data();
    const auto tag = static_cast<std::uint32_t>(take_varint(bytes));
    const std::string_view value = take_value(bytes, static_cast<WireType>(tag % 8));
    const std::uint32_t number = layout.contains(tag / 8) ? tag / 8 : 0;
    const FieldLayout field = number != 0 ? layout.at(number) : FieldLayout{};
    Pieces& queue = queues[number];
    if (field.packed) {
      add_packed(queue, number, field.value_type, value, random);
    } else if (field.inner == nullptr) {
      queue.emplace_back(start, bytes.data());
    } else if (field.repeated || submessages == Submessages::whole) {
      queue.push_back(payload_field(number, scramble(value, field.inner(), random, submessages)));
    } else {
      add_in_runs(queue, number, scrambled_fields(value, field.inner(), random, submessages),
                  random);
    }
  }
  Pieces fields;
  while (!queues.empty()) {
    const auto next =
        std::next(queues.begin(), static_cast<std::ptrdiff_t>(random.below(queues.size())));
    fields.push_back(std::move(next->second.front()));
    next->second.pop_front();
    if (next->second.empty()) queues.erase(next);
  }
  return fields;
}

}  // namespace

std::string scramble(std::string_view bytes, const Layout& layout, Random& random,
                     Submessages submessages) {
  std::string scrambled;
  for (const std::string& field : scrambled_fields(bytes, layout, random, submessages))
    scrambled += field;
  return scrambled;
}

}  // namespace support
