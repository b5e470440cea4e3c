// Run on Wine by tests/portability.sh. <windows.h> comes first, as in most programs there,
// with its macros for ordinary words such as `min`, `near` and `ERROR`.

#include <windows.h>

// MinGW's standard library takes these two macros away. Microsoft's leaves them, so put them back.
#include <bits/stdc++.h>
#define min(left, right) ((left) < (right) ? (left) : (right))
#define max(left, right) ((left) > (right) ? (left) : (right))

#include <tfmem/tfmem.hpp>

int main() {
  using tfmem::RunMetadata;
  const RunMetadata trace{.step_stats = tfmem::StepStats{.dev_stats = {{.device = "CPU:0"}}}};
  std::stringstream stream;
  const bool same = tfmem::decode<RunMetadata>(tfmem::encode(trace).value()).value() == trace &&
                    tfmem::from_json<RunMetadata>(tfmem::to_json(trace).value()).value() == trace &&
                    tfmem::from_text<RunMetadata>(tfmem::to_text(trace)).value() == trace &&
                    tfmem::write_delimited(trace, stream).has_value() &&
                    tfmem::read_delimited<RunMetadata>(stream).value() == trace;
  return same ? 0 : 1;
}
