#pragma once

// Taking one required field at a time out of a complete message.

#include <functional>
#include <memory>
#include <vector>

#include "plugin/proof/peer.hpp"

namespace proof {

/// Calls `use(is_in_map)` for each required field at any depth, while `message` lacks that field.
inline void each_omission(Message& message, const std::function<void(bool)>& use,
                          bool is_in_map = false) {
  const protobuf::Reflection& reflection = *message.GetReflection();
  std::vector<const FieldDescriptor*> fields;
  reflection.ListFields(message, &fields);
  for (const FieldDescriptor* field : fields) {
    if (field->is_required()) {
      const std::unique_ptr<Message> keeper(message.New());
      reflection.SwapFields(&message, keeper.get(), {field});
      use(is_in_map);
      reflection.SwapFields(&message, keeper.get(), {field});
    }
    if (field->message_type() == nullptr) continue;
    if (!field->is_repeated()) {
      each_omission(*reflection.MutableMessage(&message, field), use, is_in_map);
      continue;
    }
    for (int i = 0; i < reflection.FieldSize(message, field); ++i) {
      each_omission(*reflection.MutableRepeatedMessage(&message, field, i), use,
                    is_in_map || field->is_map());
    }
  }
}

}  // namespace proof
