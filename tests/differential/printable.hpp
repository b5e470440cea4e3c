#pragma once

// The messages that JSON and text are compared on. Between them they have every kind of field.

#include <string_view>

#include "support/everything.hpp"
#include "support/probe.hpp"
#include "support/random.hpp"
#include "support/samples.hpp"
#include "tfmem/binary/encode.hpp"
#include "tfmem/messages/memory_dump.hpp"
#include "tfmem/messages/step_stats.hpp"
#include "tfmem/messages/xplane.hpp"
#include "tfmem/reflection/describe.hpp"

namespace reference {

template <class T>
inline constexpr std::string_view full_name = tfmem::descriptor<T>().full_name;

/// Calls `check(message, bytes)` with boundary and seeded random messages until it returns false.
template <class Check>
void for_each_printable(support::SampleOptions options, Check check) {
  support::Random random(4);
  const auto check_type = [&]<class T>(tfmem::Type<T>) {
    auto messages = support::boundary_messages<T>(options);
    for (int i = 0; i < 40; ++i) messages.push_back(support::random_message<T>(random, options));
    for (const T& message : messages) {
      if (!check(message, tfmem::encode(message).value())) return;
    }
  };
  check_type(tfmem::Type<support::Everything>{});
  check_type(tfmem::Type<support::Scalars>{});
  check_type(tfmem::Type<support::Probe>{});
  check_type(tfmem::Type<tfmem::StepStats>{});
  check_type(tfmem::Type<tfmem::MemoryDump>{});
  check_type(tfmem::Type<tfmem::XSpace>{});
}

}  // namespace reference
