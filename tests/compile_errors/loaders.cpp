// Mistakes with a loaded file. check.py says how this file is read.

#include <tfmem/files/load_profile.hpp>

namespace user {

bool has_planes(const char* path) {
#if VIEW_OF_TEMPORARY_PROFILE  // deleted
  const auto profile = tfmem::load_profile(path)->view();
#else
  const auto loaded = tfmem::load_profile(path);
  const auto profile = loaded->view();
#endif
  return tfmem::has<"planes">(profile);
}

}  // namespace user
