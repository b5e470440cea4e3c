// Calls that would leave a borrowed member dangling. check.py says how this file is read.

#include <cstddef>
#include <istream>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include <tfmem/any.hpp>
#include <tfmem/binary.hpp>
#include <tfmem/json.hpp>
#include <tfmem/text.hpp>

namespace user {

template <class Text>
struct Named {
  Text name{};
};

template <class Text>
constexpr auto tfmem_schema(tfmem::Type<Named<Text>>) {
  return tfmem::message("user.Named", tfmem::field(1, "name", &Named<Text>::name));
}

using Borrowing = Named<std::string_view>;
using Owning = Named<std::string>;

template <class T>
T target{};

/// Input that outlives the message may be borrowed.
void lasting_input(const std::string& bytes, std::string_view view, Borrowing& message) {
  (void)tfmem::decode<Borrowing>(bytes);
  (void)tfmem::decode_into(std::string_view(bytes), message);
  (void)tfmem::read_delimited<Borrowing>(view);
}

void passing_input(std::istream& stream) {
#if DECODE_TEMPORARY  // borrows from its input and would dangle
  (void)tfmem::decode<Borrowing>(std::string());
#else
  (void)tfmem::decode<Owning>(std::string());
#endif
#if DECODE_INTO_TEMPORARY  // borrows from its input and would dangle
  (void)tfmem::decode_into(std::string(), target<Borrowing>);
#else
  (void)tfmem::decode_into(std::string(), target<Owning>);
#endif
#if MERGE_TEMPORARY  // borrows from its input and would dangle
  (void)tfmem::merge_from(std::string(), target<Borrowing>);
#else
  (void)tfmem::merge_from(std::string(), target<Owning>);
#endif
#if FOR_EACH_TEMPORARY  // borrows from its input and would dangle
  (void)tfmem::for_each<Borrowing, Borrowing>(std::string(), [](const auto&) {});
#else
  (void)tfmem::for_each<Owning, Owning>(std::string(), [](const auto&) {});
#endif
#if DECODE_STREAM  // borrows from its input and would dangle
  (void)tfmem::decode<Borrowing>(stream);
#else
  (void)tfmem::decode<Owning>(stream);
#endif
#if DECODE_INTO_STREAM  // borrows from its input and would dangle
  (void)tfmem::decode_into(stream, target<Borrowing>);
#else
  (void)tfmem::decode_into(stream, target<Owning>);
#endif
#if MERGE_STREAM  // borrows from its input and would dangle
  (void)tfmem::merge_from(stream, target<Borrowing>);
#else
  (void)tfmem::merge_from(stream, target<Owning>);
#endif
#if READ_DELIMITED_STREAM  // borrows from its input and would dangle
  (void)tfmem::read_delimited<Borrowing>(stream);
#else
  (void)tfmem::read_delimited<Owning>(stream);
#endif
#if MERGE_DELIMITED_STREAM  // borrows from its input and would dangle
  (void)tfmem::merge_delimited_from(stream, target<Borrowing>);
#else
  (void)tfmem::merge_delimited_from(stream, target<Owning>);
#endif
#if LOOP_OVER_STREAM  // borrows from its input and would dangle
  (void)tfmem::delimited<Borrowing>(stream).begin();
#else
  (void)tfmem::delimited<Owning>(stream).begin();
#endif
#if FROM_JSON  // borrows from its input and would dangle
  (void)tfmem::from_json<Borrowing>("{}");
#else
  (void)tfmem::from_json<Owning>("{}");
#endif
#if FROM_TEXT  // borrows from its input and would dangle
  (void)tfmem::from_text<Borrowing>("");
#else
  (void)tfmem::from_text<Owning>("");
#endif
#if ANY_MESSAGE  // borrows from its input and would dangle
  (void)tfmem::AnyMessage(Borrowing{});
#else
  (void)tfmem::AnyMessage(Owning{});
#endif
#if VIEW_INSIDE_SUBMESSAGE  // borrows from its input and would dangle
  (void)tfmem::decode<Named<std::optional<Borrowing>>>(stream);
#else
  (void)tfmem::decode<Named<std::optional<Owning>>>(stream);
#endif
#if BYTE_SPAN  // borrows from its input and would dangle
  (void)tfmem::decode<Named<std::span<const std::byte>>>(stream);
#else
  (void)tfmem::decode<Named<std::vector<std::byte>>>(stream);
#endif
#if LOOP_OVER_TEMPORARY  // these bytes are a temporary
  (void)tfmem::delimited<Owning>(std::string());
#else
  (void)tfmem::delimited<Owning>(std::string_view());
#endif
}

}  // namespace user
