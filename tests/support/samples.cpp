#include "support/samples.hpp"

namespace support {

void add_unknown_fields(tfmem::UnknownFields& fields, Random& random) {
  for (std::size_t left = 1 + random.below(3); left != 0; --left) {
    const auto number = static_cast<std::uint32_t>(200 + random.below(1000));
    const std::size_t kind = random.below(5);
    if (kind == 0) fields.add_varint(number, random.number()).value();
    if (kind == 1) fields.add_fixed32(number, static_cast<std::uint32_t>(random.word())).value();
    if (kind == 2) fields.add_fixed64(number, random.word()).value();
    if (kind == 3) fields.add_bytes(number, random.bytes()).value();
    if (kind == 4) {
      tfmem::UnknownFields content;
      if (!random.one_in(4)) add_unknown_fields(content, random);
      fields.add_group(number, content).value();
    }
  }
}

const std::vector<std::uint64_t>& boundary_bits() {
  static const std::vector<std::uint64_t> all = [] {
    // Zero, one and minus one; then the largest float, infinity and two NaNs; the same as doubles.
    std::vector<std::uint64_t> bits = {0,
                                       1,
                                       UINT64_MAX,
                                       0x7f7f'ffff,
                                       0x7f80'0000,
                                       0x7fc0'0000,
                                       0xffc0'0001,
                                       0x7fef'ffff'ffff'ffff,
                                       0x7ff0'0000'0000'0000,
                                       0x7ff8'0000'0000'0000,
                                       0xfff8'0000'0000'0001};
    for (const int power : {6, 7, 14, 21, 28, 31, 32, 35, 42, 49, 53, 56, 63}) {
      const std::uint64_t edge = std::uint64_t{1} << power;
      bits.insert(bits.end(), {edge - 1, edge, ~edge});
    }
    return bits;
  }();
  return all;
}

const std::vector<std::string>& boundary_strings() {
  static const std::vector<std::string> all = [] {
    std::vector<std::string> strings = {"", "a", std::string(1, '\0')};
    for (const unsigned size : {2U, 3U, 4U, 7U, 8U, 15U, 16U, 17U, 32U, 33U, 127U, 128U, 513U}) {
      std::string text;
      while (text.size() < size) text += static_cast<char>('!' + text.size() % 90);
      strings.push_back(text);
      strings.push_back(text.replace(size - 2, 2, "\xc3\xa9"));
    }
    return strings;
  }();
  return all;
}

}  // namespace support
