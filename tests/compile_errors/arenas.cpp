// Calls that a message which owns nothing cannot have. check.py says how this file is read.

#include <cstdint>
#include <span>
#include <string>
#include <string_view>

#include <tfmem/binary.hpp>
#include <tfmem/json.hpp>

namespace user {

template <class Element, class Name = std::string_view>
struct Tree {
  Name name{};
  std::span<Element> elements{};
  tfmem::BorrowedBox<Tree> inner{};
};

template <class Element, class Name>
constexpr auto tfmem_schema(tfmem::Type<Tree<Element, Name>>) {
  using T = Tree<Element, Name>;
  return tfmem::message("user.Tree", tfmem::field(1, "name", &T::name),
                        tfmem::field(2, "elements", &T::elements),
                        tfmem::field(3, "inner", &T::inner));
}

using Numbers = Tree<std::int32_t>;

void use(std::string_view bytes, tfmem::Arena& arena, Numbers& numbers) {
#if DECODE_WITHOUT_ARENA  // this message does not own its lists, maps, boxes or unknown fields;
                          // read it with decode<T>(bytes, arena)
  (void)tfmem::decode<Numbers>(bytes);
#elif DECODE_PARTLY_OWNING           // read it with decode<T>(bytes, arena)
  (void)tfmem::decode<Tree<std::int32_t, std::string>>(bytes);
#elif MERGE_FROM_WITHOUT_ARENA       // read it with decode<T>(bytes, arena)
  (void)tfmem::merge_from(bytes, numbers);
#elif READ_JSON_WITHOUT_ARENA        // read it with decode<T>(bytes, arena)
  (void)tfmem::from_json<Numbers>(bytes);
#elif VIEW_TO_MESSAGE_WITHOUT_ARENA  // read it with decode<T>(bytes, arena)
  (void)tfmem::view<Numbers>(bytes)->to_message();
#elif TEMPORARY_INTO_ARENA           // borrows from its input and would dangle
  (void)tfmem::decode<Numbers>(std::string(), arena);
#elif TEMPORARY_ARENA                // no matching function
  (void)tfmem::decode<Numbers>(bytes, tfmem::Arena());
#elif ARENA_ON_TEMPORARY             // no matching
  const tfmem::Arena short_lived(std::string(9, ' '));
#elif COPY_INTO_TEMPORARY_ARENA      // qualifier
  numbers.name = tfmem::Arena().copy(bytes);
#elif DISCARD_THROUGH_CONST_SPAN     // this would change a message that is const
  Tree<const Numbers> trees;
  tfmem::discard_unknown_fields(trees);
#elif OWNER_IN_ARENA  // an arena runs no destructor, so what it holds must own nothing
  (void)tfmem::decode<Tree<std::string>>(bytes, arena);
#elif MERGE_BORROWED  // this message's lists cannot grow; decode the two messages' bytes as one
  tfmem::merge(numbers, numbers);
#elif ENSURE_WITHOUT_ARENA      // this field's value has to be made in an arena; pass one to set or
                                // ensure
  tfmem::ensure<"inner">(numbers);
#elif SET_TEMPORARY_WITH_ARENA  // deleted function
  tfmem::set<"name">(numbers, std::string(), arena);
#else
  tfmem::set<"name">(numbers, "a literal", arena);
  tfmem::set<"name">(numbers, arena.copy(std::string()), arena);
  numbers = tfmem::decode<Numbers>(bytes, arena).value();
  tfmem::ensure<"inner">(numbers, arena);
#endif
}

}  // namespace user
