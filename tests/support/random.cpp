#include "support/random.hpp"

#include <iterator>
#include <string_view>

namespace support {

// SplitMix64.
std::uint64_t Random::word() {
  std::uint64_t mixed = state_ += 0x9e37'79b9'7f4a'7c15;
  mixed = (mixed ^ mixed >> 30) * 0xbf58'476d'1ce4'e5b9;
  mixed = (mixed ^ mixed >> 27) * 0x94d0'49bb'1331'11eb;
  return mixed ^ mixed >> 31;
}

std::uint64_t Random::number() {
  const std::size_t shift = below(64);
  const std::uint64_t value = word() >> shift;
  return one_in(8) ? ~value : value;
}

std::size_t Random::length() { return below(one_in(16) ? 200 : 24); }

std::string Random::bytes() {
  std::string made(length(), '\0');
  for (char& byte : made) byte = static_cast<char>(word());
  return made;
}

std::string Random::text() {
  constexpr std::string_view wide[] = {"\xc2\x80",     "\xc3\xa9",         "\xe2\x80\xa8",
                                       "\xef\xbf\xbf", "\xf0\x9f\x98\x80", "\xf4\x8f\xbf\xbf"};
  const bool ascii = !one_in(4);
  std::string made;
  for (std::size_t left = length(); left != 0; --left) {
    if (ascii || !one_in(4)) {
      made += static_cast<char>(below(128));
    } else {
      made += wide[below(std::size(wide))];
    }
  }
  return made;
}

std::string Random::mutated(std::string input) {
  for (std::size_t edits = 1 + below(3); edits != 0; --edits) {
    const std::size_t at = below(input.size() + 1);
    const std::size_t size = 1 + below(12);
    const auto byte = static_cast<char>(word());
    const std::size_t edit = at == input.size() ? 0 : below(6);
    if (edit == 0) input.insert(at, 1, byte);
    if (edit == 1) input.insert(at, size, '\x80');
    if (edit == 2) input.insert(below(input.size()), input.substr(at, size));
    if (edit == 3) input.erase(at, size);
    if (edit == 4) input[at] = byte;
    if (edit == 5) input[at] = static_cast<char>(input[at] ^ 1 << below(8));
  }
  return input;
}

}  // namespace support
