// Calls that cannot work. check.py says how this file is read.

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <tfmem/binary.hpp>
#include <tfmem/json.hpp>
#include <tfmem/messages/memory_stats.hpp>
#include <tfmem/messages/step_stats.hpp>
#include <tfmem/text.hpp>
#include <tfmem/view.hpp>

namespace user {

struct Leaf {};

constexpr auto tfmem_schema(tfmem::Type<Leaf>) { return tfmem::message("user.Leaf"); }

void decode([[maybe_unused]] const char* pointer) {
#if POINTER_INPUT  // no matching function
  (void)tfmem::decode<Leaf>(pointer);
#elif LITERAL_INPUT  // no matching function
  (void)tfmem::decode<Leaf>("\x08\x00");
#else
  (void)tfmem::decode<Leaf>(std::string_view(pointer, 2));
#endif
}

struct Root {
#if NO_ROUTE  // for_each's Root has no Target anywhere inside it
  std::vector<int> list{};
#else
  std::vector<Leaf> list{};
#endif
};

constexpr auto tfmem_schema(tfmem::Type<Root>) {
  return tfmem::message("user.Root", tfmem::field(1, "list", &Root::list));
}

bool has_list(const std::string& bytes) {
#if VIEW_OF_TEMPORARY  // a view of them would dangle
  return tfmem::has<"list">(*tfmem::view<Root>(std::string(bytes)));
#elif PART_OF_TEMPORARY  // deleted function
  return tfmem::get<"list">(*tfmem::decode<Root>(bytes)).empty();
#elif MISSPELT_NAME      // the message has no field of this name
  return tfmem::has<"lists">(*tfmem::view<Root>(bytes));
#else
  return tfmem::has<"list">(*tfmem::view<Root>(bytes));
#endif
}

void use([[maybe_unused]] Root* pointer, [[maybe_unused]] const std::optional<Root>& optional,
         const tfmem::Result<tfmem::View<Root>>& view) {
#if POINTER_AS_MESSAGE  // pass what it holds with *
  (void)tfmem::encode(pointer);
#elif OPTIONAL_AS_MESSAGE  // pass what it holds with *
  (void)tfmem::to_json(optional);
#elif OPTIONAL_TO_SIZE     // pass what it holds with *
  (void)tfmem::encoded_size(optional);
#elif NAME_IN_RESULT       // pass what it holds with *
  (void)get<"list">(view);
#elif MEMBER_IN_RESULT     // pass what it holds with *
  (void)get<&Root::list>(view);
#elif ENSURE_IN_POINTER    // pass what it holds with *
  tfmem::NodeExecStats node;
  tfmem::ensure<"memory_stats">(&node);
#elif WHICH_IN_POINTER     // pass what it holds with *
  (void)tfmem::which<"list">(pointer);
#elif FIELD_AS_ONEOF       // the message has no oneof of this name
  (void)tfmem::which<"list">(*pointer);
#elif ENSURE_OF_LIST       // ensure is for a single submessage
  tfmem::ensure<"list">(*pointer);
#else
  (void)get<&Root::list>(*view);
#endif
}

// A program's own overload is preferred to the one that gives the error.
std::string to_text(const tfmem::MemoryStats* stats);
std::string describe(tfmem::MemoryStats* stats) { return to_text(stats); }

void walk(std::string_view bytes) {
  (void)tfmem::for_each<Leaf, Root>(bytes, [](const Leaf&) {});
}

}  // namespace user
