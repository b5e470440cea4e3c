// When the library allocates, what happens if it cannot, and blocks that end at a guard page.

#include <gtest/gtest.h>

#include <cstddef>
#include <cstdint>
#include <functional>
#include <new>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "robustness/heap.hpp"
#include "support/agreement.hpp"
#include "support/borrowed_everything.hpp"
#include "support/bytes.hpp"
#include "support/data.hpp"
#include "support/everything.hpp"
#include "support/random.hpp"
#include "support/samples.hpp"
#include "support/subject.hpp"
#include "tfmem/binary.hpp"
#include "tfmem/json.hpp"
#include "tfmem/messages/run_metadata.hpp"
#include "tfmem/text.hpp"

namespace {

using heap::allocations_in;
using support::Everything, support::payload_field, support::Sample, support::Subject;

TEST(Allocations, NoneToEncodeIntoABufferEvenIfItIsTooSmall) {
  for (const Sample* sample : support::all_samples()) {
    std::string buffer(sample->bytes.size(), '\0');
    ASSERT_EQ(allocations_in([&] {
                sample->message->encode_to(buffer).value();
                static_cast<void>(sample->message->encode_to({buffer.data(), buffer.size() / 2}));
              }),
              0U)
        << sample->message->listing();
  }
}

std::size_t allocations_to_decode_again(Subject& message, std::string_view bytes) {
  message.decode_into(bytes).value();
  return allocations_in([&] { message.decode_into(bytes).value(); });
}

/// A listing has a colon in each map entry, and nowhere else.
bool has_map_entries(const Subject& message) {
  return message.listing().find(':') != std::string::npos;
}

TEST(Allocations, NoneToDecodeTheSameInputAgainMapsAside) {
  for (const Sample* sample : support::all_samples()) {
    if (has_map_entries(*sample->message)) continue;
    ASSERT_EQ(allocations_to_decode_again(*sample->message->blank(), sample->bytes), 0U)
        << sample->message->listing();
  }
}

// Not so for a submessage in pieces, whose first piece drops what only a later one fills again.
TEST(Allocations, NoneToDecodeTheSameInputAgainWhenItIsOutOfOrder) {
  for (const Sample* sample : support::all_samples()) {
    if (has_map_entries(*sample->message)) continue;
    ASSERT_EQ(allocations_to_decode_again(*sample->message->blank(), sample->reordered), 0U)
        << sample->message->type_name() << ' ' << support::to_hex(sample->reordered);
  }
}

TEST(Allocations, NoneToDecodeARealFileAgain) {
  for (const support::Capture& capture : support::captures("binary")) {
    const support::JsonValue& thread_names = capture.facts["thread_names"];
    if (!thread_names.is_null() && thread_names.integer() != 0) continue;
    const auto message = support::blank_subject(capture.facts["message_type"].text);
    EXPECT_EQ(allocations_to_decode_again(*message, support::read_file(capture.path)), 0U)
        << capture.name;
  }
}

// Unknown fields are the exception: their block grows by copying.
TEST(Allocations, NeverPeakAboveWhatTheKnownFieldsOfARealFileHold) {
  for (const support::Capture& capture : support::captures("binary")) {
    const auto blank = support::blank_subject(capture.facts["message_type"].text);
    const auto known = blank->decode(support::read_file(capture.path)).value();
    known->discard_unknown_fields();
    const std::string bytes = known->encode().value();
    const auto bytes_held = [&](std::size_t cap) {
      const support::SubjectPointer message = blank->copy();
      const heap::Watch watch({.cap = cap});
      message->decode_into(bytes).value();
      return watch.live;
    };
    const std::size_t held = bytes_held(SIZE_MAX);
    EXPECT_NO_THROW(bytes_held(held)) << capture.name;
  }
}

TEST(Allocations, GrowAListGeometricallyWhenItsElementsComeApart) {
  const auto message = support::blank_subject("Everything");
  const std::string apart = payload_field(3, "") + payload_field(2, payload_field(2, "\1")) +
                            support::varint_field(200, 1);
  const std::string bytes = support::repeat(apart, 4096);
  EXPECT_LT(allocations_in([&] { message->decode_into(bytes).value(); }), 60U);
}

TEST(Allocations, ForEachWalksALargeTraceInConstantMemory) {
  const std::string bytes = support::repeat(support::read_capture("run_metadata_resnet.binpb"), 3);
  std::size_t visits = 0;
  heap::within(256, [&] {
    tfmem::for_each<tfmem::AllocationDescription, tfmem::RunMetadata>(bytes, [&](const auto&) {
      ++visits;
    }).value();
  });
  EXPECT_GT(visits, 3000U);
}

/// Has a string or list on the heap in every shape of field.
Everything rich_message(char filler) {
  const std::string text(40, filler);
  Everything inner;
  inner.choice.emplace<2>(text);
  inner.unknown_fields.add_bytes(200, text).value();
  return {.scalars = support::Scalars{.one_string = text},
          .lists = support::Lists{.int64_list = std::vector<std::int64_t>(60, -1),
                                  .string_list = {text, text}},
          .children = {inner, Everything{.choice = inner}},
          .maybe_string = text,
          .scalars_by_string = {{text, {.one_bytes = text}}},
          .choice = inner};
}

/// Runs `work` on a copy of `before`, with each of its allocations failing in turn.
void fail_each_allocation(const Everything& before, const std::function<void(Everything&)>& work) {
  const Everything later = rich_message('z');
  const std::string later_bytes = tfmem::encode(later).value();
  for (std::size_t failing = 0;; ++failing) {
    SCOPED_TRACE(failing);
    heap::Watch watch;
    bool thrown = false;
    {
      Everything message = before;
      watch.rules.failing = watch.allocations + failing;
      try {
        work(message);
      } catch (const std::bad_alloc&) {
        thrown = true;
      }
      ASSERT_EQ(thrown, watch.allocations > std::exchange(watch.rules.failing, SIZE_MAX));
      ASSERT_FALSE(message.choice.valueless_by_exception());
      ASSERT_TRUE(tfmem::decode<Everything>(tfmem::encode(message).value()) == message);
      tfmem::decode_into(later_bytes, message).value();
      ASSERT_TRUE(message == later);
    }
    ASSERT_EQ(watch.live, 0U);
    ASSERT_TRUE(thrown || failing > 0) << "the work allocates nothing";
    if (!thrown) return;
  }
}

TEST(AllocationFailure, AtAnyPointLeaksNothingAndLeavesTheMessageUsable) {
  const Everything source = rich_message('a');
  const std::string bytes = tfmem::encode(source).value();
  const std::string damaged = bytes + payload_field(3, payload_field(3, "\xff"));
  Everything known = source;
  tfmem::discard_unknown_fields(known);
  const std::string json = tfmem::to_json(known).value();
  const std::string text = tfmem::to_text(known);
  const std::function<void(Everything&)> works[] = {
      [&](Everything& message) { message = tfmem::decode<Everything>(bytes).value(); },
      [&](Everything& message) { tfmem::decode_into(bytes, message).value(); },
      [&](Everything& message) { static_cast<void>(tfmem::decode_into(damaged, message)); },
      [&](Everything& message) { tfmem::merge_from(bytes, message).value(); },
      [&](Everything& message) { tfmem::from_json_into(json, message).value(); },
      [&](Everything& message) { tfmem::from_text_into(text, message).value(); },
      [&](Everything&) { tfmem::encode(source).value(); },
      [&](Everything&) { tfmem::to_json(source).value(); },
      [&](Everything&) { static_cast<void>(tfmem::to_text(source)); }};
  for (const auto& work : works) {
    SCOPED_TRACE(&work - works);
    fail_each_allocation({}, work);
    fail_each_allocation(rich_message('b').children.front(), work);
  }
}

TEST(AllocationFailure, InAMergeLeaksNothingAndLeavesTheMessageUsable) {
  const Everything source = rich_message('a');
  const auto work = [&](Everything& message) { tfmem::merge(source, message); };
  fail_each_allocation({}, work);
  fail_each_allocation(rich_message('b').children.front(), work);
}

// The input, the output and the decoded list each end at a guard page.

TEST(GuardPages, NoKernelTouchesAByteBeyondARunOfAnyLength) {
  const auto stats = support::blank_subject("MemoryStats");
  support::Random random(1);
  for (const int shift : {57, 36, 0}) {
    for (std::string run; run.size() < 200; run += support::varint(random.number() >> shift)) {
      const heap::Watch watch({.guarded = true});
      ASSERT_EQ(support::inconsistency(*stats, payload_field(5, run)), "");
      ASSERT_EQ(support::inconsistency(*stats, payload_field(5, run + "\x80")), "");
    }
  }
}

TEST(GuardPages, NoKernelTouchesAByteBeyondALastFieldOfAnyLength) {
  const auto scalars = support::blank_subject("Scalars");
  std::vector<std::string> inputs = {support::from_hex("3d 01020304"),
                                     support::from_hex("41 0102030405060708")};
  for (int shift = 0; shift < 64; shift += 7)
    inputs.push_back(support::varint_field(2, UINT64_MAX >> shift));
  for (std::size_t size = 0; size < 70; ++size)
    inputs.push_back(payload_field(14, std::string(size, 'x')));
  for (const std::string& input : inputs) {
    const heap::Watch watch({.guarded = true});
    ASSERT_EQ(support::inconsistency(*scalars, input), "");
    ASSERT_EQ(support::inconsistency(*scalars, input.substr(0, input.size() - 1)), "");
  }
}

TEST(Allocation, SettingAStringThatIsThereReusesItsCapacity) {
  Everything message;
  tfmem::set<"chosen_string">(message, std::string(50, 'x') + std::string(50, 'y'));
  const std::string_view own_end = tfmem::get<"chosen_string">(message).substr(50);
  EXPECT_EQ(allocations_in([&] { tfmem::set<"chosen_string">(message, own_end); }), 0);
  EXPECT_EQ(tfmem::get<"chosen_string">(message), std::string(50, 'y'));
}

TEST(Allocation, AnArenaOnTheCallersBufferNeedsNoneToDecodeOrToEncode) {
  support::Random random(1);
  std::vector<char> room(1 << 20);
  std::string output(1 << 20, '\0');
  for (int round = 0; round != 100; ++round) {
    const auto owning = support::random_message<Everything>(random, {.binary_only = true});
    const std::string bytes = tfmem::encode(owning).value();
    const auto round_trip = [&] {
      tfmem::Arena arena(room);
      const auto message = tfmem::decode<support::BorrowedEverything>(bytes, arena);
      ASSERT_EQ(std::string_view(output).substr(0, *tfmem::encode_to(*message, output)), bytes);
    };
    ASSERT_EQ(allocations_in(round_trip), 0);
  }
}

}  // namespace
