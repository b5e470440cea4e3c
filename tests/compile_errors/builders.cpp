// What a builder cannot add. check.py says how this file is read.

#include <utility>

#include <tfmem/binary.hpp>
#include <tfmem/messages/xplane.hpp>

void add(tfmem::Builder<tfmem::XPlane>& plane,
         [[maybe_unused]] tfmem::Builder<tfmem::XLine>& line) {
  using tfmem::XPlane;
#if ADD_TO_SINGLE_FIELD  // add is for a list
  plane.add<&XPlane::name>("name");
#elif ADD_TO_MAP           // add is for a list
  plane.add<&XPlane::event_metadata>(tfmem::XEventMetadata{});
#elif ADD_OTHER_MESSAGE    // this list does not hold this message
  plane.add<&XPlane::lines>(tfmem::XEvent{});
#elif ADD_OTHER_BUILDER    // this list does not hold this message
  plane.add<&XPlane::stats>(std::move(line));
#elif ADD_BUILDER_UNMOVED  // add empties a builder
  plane.add<&XPlane::lines>(line);
#else
  plane.add<&XPlane::lines>(std::move(line));
#endif
}
