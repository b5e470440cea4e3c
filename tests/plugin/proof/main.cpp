// Holds every generated message of a descriptor set against libprotobuf. prove.sh builds and runs
// it.
//
//   PROGRAM DESCRIPTOR_SET [SEED] [MESSAGE=FILE...]

#include <cstddef>
#include <cstdint>
#include <cstring>
#include <exception>
#include <fstream>
#include <iostream>
#include <map>
#include <memory>
#include <set>
#include <span>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>

#include "plugin/proof/declarations.hpp"
#include "plugin/proof/oddities.hpp"
#include "plugin/proof/omissions.hpp"
#include "plugin/proof/peer.hpp"
#include "plugin/proof/subject.hpp"
#include "plugin/proof/values.hpp"

namespace proof {
namespace {

/// For each message, beside one that is sure to have each field.
constexpr int free_values = 100;

std::string name_of(Format format) {
  return format == Format::binary ? "binary" : format == Format::json ? "JSON" : "text";
}

class Proof {
 public:
  Proof(const protobuf::FileDescriptorSet& set, std::uint64_t seed)
      : peer_(set), values_(peer_, seed) {
    for (const Subject& subject : subjects()) {
      subjects_[std::string(subject.blank().descriptor().full_name)] = &subject;
    }
    for (const ArenaSubject& subject : arena_subjects()) in_arena_[subject.full_name] = &subject;
    std::set<std::string> names;
    for (const auto& file : set.file()) names.insert(file.name());
    for (const std::string& name : names) check_file(peer_.file(name));
  }

  /// Holds a saved message to the same comparisons, which it fails if it has an unknown field.
  void check_sample(const std::string& full_name, const std::string& bytes) {
    ++counts_["saved messages"];
    if (!take_up(peer_.type(full_name))) return;
    const auto value = peer_.read(*type_, Format::binary, bytes);
    if (!value) throw std::runtime_error("libprotobuf finds no " + full_name + " in that file");
    expect("the file as text", convert(Format::binary, bytes, Format::text),
           peer_.write(*value, Format::text));
    compare(*value);
  }

  /// Prints the counts, and tells whether the libraries agreed throughout.
  [[nodiscard]] bool report() const {
    std::cout << "libprotobuf " << GOOGLE_PROTOBUF_VERSION / 1000 % 1000 << '.'
              << GOOGLE_PROTOBUF_VERSION % 1000 << '\n';
    for (const auto& [what, count] : counts_) std::cout << what << ": " << count << '\n';
    std::cout << "differences: " << differences_ << '\n';
    return differences_ == 0 && counts_.contains("comparisons");
  }

 private:
  void check_file(const protobuf::FileDescriptor& file) {
    const std::string kind = file.package() == "google.protobuf" ? ", well-known" : "";
    ++counts_["files" + kind];
    for (int i = 0; i < file.message_type_count(); ++i) check_type(*file.message_type(i), kind);
  }

  void check_type(const Descriptor& type, const std::string& kind) {
    if (type.options().map_entry()) return;
    for (int i = 0; i < type.nested_type_count(); ++i) check_type(*type.nested_type(i), kind);
    ++counts_["messages" + kind];
    if (!take_up(type)) return;
    expect("the fields", declarations_of(subject_->blank()), declarations_of(type));
    for (int i = 0; i < free_values; ++i) check_value(nullptr);
    for (int i = 0; i < type.field_count(); ++i) {
      ++counts_["fields" + kind];
      const std::unique_ptr<Message> value = check_value(type.field(i));
      // A dynamic message, unlike a generated one, would keep both entries for a repeated key.
      if (type.field(i)->is_map()) value->GetReflection()->ClearField(value.get(), type.field(i));
      const std::string bytes = peer_.write(*value, Format::binary);
      for (const std::string& odd : oddities_of(*type.field(i))) check_odd_input(bytes + odd);
    }
  }

  bool take_up(const Descriptor& type) {
    type_ = &type;
    shown_.clear();
    subject_ = subjects_[std::string(type.full_name())];
    if (subject_ == nullptr) expect("the message", "not generated", "declared");
    return subject_ != nullptr;
  }

  /// Gives the value that it made.
  std::unique_ptr<Message> check_value(const FieldDescriptor* wanted) {
    ++counts_["random values"];
    std::unique_ptr<Message> value = values_.make(*type_, wanted);
    compare(*value);
    each_omission(*value, [&](bool is_in_map) { check_incomplete(*value, is_in_map); });
    return value;
  }

  void compare(const Message& value) {
    const std::string bytes = peer_.write(value, Format::binary);
    const std::string text = peer_.write(value, Format::text);
    for (const Format format : {Format::binary, Format::json, Format::text}) {
      const std::string name = name_of(format);
      const std::string theirs = peer_.write(value, format);
      const std::string ours = convert(Format::binary, bytes, format);
      expect(name + " as written", ours, theirs);
      expect(name + " as tfmem reads it", convert(format, theirs, Format::binary), bytes);
      // Compared as text, which unpacks an Any: libprotobuf packs one with its maps in any order.
      expect(name + " as libprotobuf reads it", peer_convert(format, ours, Format::text), text);
    }
  }

  /// `value` lacks one required field. Recent releases of libprotobuf do not look for that in JSON.
  void check_incomplete(const Message& value, bool is_in_map) {
    ++counts_["incomplete values"];
    // The two libraries name a map's entry differently, so there only the field's name is compared.
    const auto comparable = [is_in_map](const std::string& path) {
      return is_in_map ? path.substr(path.rfind('.') + 1) : path;
    };
    for (const Format format : {Format::binary, Format::text}) {
      const std::string name = "incomplete " + name_of(format);
      const std::string input = peer_.write(value, format);
      // Writing text cannot fail, so an error is the reader's.
      const auto ours = convert_both(format, input, Format::text);
      const bool is_missing = !ours && ours.error().code == tfmem::ErrorCode::missing_required;
      expect(name + " as tfmem reads it",
             is_missing ? comparable(ours.error().path) : "no missing field",
             comparable(value.InitializationErrorString()));
      expect(name + " as libprotobuf reads it", peer_convert(format, input, Format::text),
             "refused");
    }
  }

  void check_odd_input(const std::string& bytes) {
    ++counts_["odd inputs"];
    const auto ours = convert_both(Format::binary, bytes, Format::binary);
    expect("odd input", ours.value_or("refused"),
           peer_convert(Format::binary, bytes, Format::binary));
  }

  static std::string shown(const tfmem::Result<std::string>& output) {
    return output ? *output : "refused: " + output.error().message();
  }

  /// Binary input also goes through the message's twin in an arena, which must give the same.
  tfmem::Result<std::string> convert_both(Format from, const std::string& input, Format to) {
    tfmem::Result<std::string> output = subject_->convert(from, input, to);
    if (from == Format::binary) {
      ++counts_["comparisons through an arena"];
      const ArenaSubject* const twin = in_arena_.at(type_->full_name());
      expect(name_of(to) + " through an arena", shown(twin->convert(input, to)), shown(output));
    }
    return output;
  }

  std::string convert(Format from, const std::string& input, Format to) {
    return shown(convert_both(from, input, to));
  }

  std::string peer_convert(Format from, const std::string& input, Format to) {
    const auto message = peer_.read(*type_, from, input);
    return message ? peer_.write(*message, to) : "refused";
  }

  /// Shows a message's first difference of each kind, from just before the place where it starts.
  void expect(const std::string& what, const std::string& ours, const std::string& theirs) {
    ++counts_["comparisons"];
    if (ours == theirs) return;
    ++differences_;
    if (!shown_.insert(what).second) return;
    std::size_t same = 0;
    while (same < ours.size() && same < theirs.size() && ours[same] == theirs[same]) ++same;
    const std::size_t start = same > 60 ? same - 60 : 0;
    std::cout << type_->full_name() << ": " << what << " differs at byte " << same
              << "\n  got:    " << printable(ours.substr(start, 160))
              << "\n  wanted: " << printable(theirs.substr(start, 160)) << '\n';
  }

  static std::string printable(const std::string& bytes) {
    return protobuf::TextFormat::FieldValuePrinter().PrintBytes(bytes);
  }

  Peer peer_;
  Values values_;
  std::map<std::string, const Subject*> subjects_;
  std::map<std::string_view, const ArenaSubject*> in_arena_;
  std::map<std::string, std::size_t> counts_;
  std::size_t differences_ = 0;

  // The message in hand.
  const Descriptor* type_ = nullptr;
  const Subject* subject_ = nullptr;
  std::set<std::string> shown_;
};

std::string read_file(const std::string& path) {
  const std::ifstream file(path, std::ios::binary);
  if (!file) throw std::runtime_error("cannot open " + path);
  std::ostringstream bytes;
  bytes << file.rdbuf();
  return bytes.str();
}

bool prove(std::span<char* const> arguments) {
  protobuf::FileDescriptorSet set;
  if (arguments.empty() || !set.ParseFromString(read_file(arguments[0]))) {
    throw std::runtime_error("the first argument must be a descriptor set");
  }
  const bool has_seed = arguments.size() > 1 && std::strchr(arguments[1], '=') == nullptr;
  Proof proof(set, has_seed ? std::stoull(arguments[1]) : 1);
  for (const std::string sample : arguments.subspan(has_seed ? 2 : 1)) {
    const std::size_t equals = sample.find('=');
    proof.check_sample(sample.substr(0, equals), read_file(sample.substr(equals + 1)));
  }
  return proof.report();
}

}  // namespace
}  // namespace proof

int main(int count, char** arguments) try {
  return proof::prove({arguments + 1, arguments + count}) ? 0 : 1;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 2;
}
