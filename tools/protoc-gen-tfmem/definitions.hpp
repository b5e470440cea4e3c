#pragma once

// Writes the structs and enums of one file.

#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include "field_lists.hpp"
#include "layout.hpp"
#include "literals.hpp"
#include "model.hpp"
#include "spelling.hpp"

namespace generator {

class Definitions {
 public:
  Definitions(const File& file, const Comments& comments)
      : file_(&file), comments_(&comments), layout_(file) {}

  /// Every type and its field list, each followed by a blank line.
  std::string write() && {
    for (const Type* type : file_->types) {
      if (type->enumeration != nullptr) write_enum(*type);
    }
    for (const Type* type : layout_.structs()) write_struct(*type);
    return std::move(text_);
  }

 private:
  /// The values of a nested enum belong to its parent, which takes them in with `using enum`.
  void write_enum(const Type& type) {
    text_ += comments_->about(type.path, "");
    text_ += (type.parent != nullptr ? "enum class " : "enum ") + type.name + " : std::int32_t {\n";
    for (std::size_t i = 0; i < type.enumerators.size(); ++i) {
      text_ += comments_->about(step<&EnumProto::value>(type.path, i), "  ");
      text_ += "  " + type.enumerators[i] + " = " +
               std::to_string(type.enumeration->value[i].number) + ",\n";
    }
    text_ += "};\n\n" + value_list_of(type) + "\n";
  }

  void write_struct(const Type& type) {
    declared_.insert(&type);
    const std::size_t size = text_.size();
    for (const Type* nested : type.nested) declare(nested);
    for (const Field& field : type.fields) declare(field.target);
    if (text_.size() != size) text_ += "\n";

    text_ += comments_->about(type.path, "") + "struct " + type.name + " {\n";
    for (const Type* nested : type.nested) {
      const std::string name = name_in(*file_, *nested, type.scope.claimed());
      text_ += "  using " + nested->alias + " = " + name + ";\n";
      if (nested->enumeration != nullptr) text_ += "  using enum " + name + ";\n";
    }
    if (!type.nested.empty()) text_ += "\n";
    for (const auto& fields : type.members()) {
      if (fields[0]->shape == Shape::oneof) {
        write_oneof(type, fields);
      } else {
        write_member(type, *fields[0]);
      }
    }
    text_ +=
        "  " + holder("UnknownFields") + " unknown_fields{};\n};\n\n" + field_list_of(type) + "\n";
  }

  void declare(const Type* type) {
    if (type == nullptr || type->message == nullptr || type->file != file_) return;
    if (declared_.insert(type).second) text_ += "struct " + type->name + ";\n";
  }

  void write_member(const Type& owner, const Field& field) {
    text_ += comments_->about(field.path, "  ");
    text_ += "  " + member_type(owner, field) + " " + field.member;
    if (field.shape == Shape::plain) {
      text_ += spelling_of(field.type).initializer;
    } else if (file_->in_arena || !layout_.looks_ahead(owner, field)) {
      text_ += "{}";
    }
    text_ += ";\n";
  }

  void write_oneof(const Type& owner, const std::vector<const Field*>& fields) {
    const Field& first = *fields.front();
    const Path path = step<&MessageProto::oneof_decl>(owner.path, first.oneof_index);
    if (first.wide_list.empty()) {
      text_ += comments_->about(path, "  ") + "  std::variant<std::monostate,\n";
      write_alternatives(owner, fields, std::string(15, ' '));
      text_ += "      " + first.member + "{};\n";
    } else {
      text_ += "  struct " + first.wide_list + " : ::tfmem::Alternatives<\n";
      write_alternatives(owner, fields, std::string(6, ' '));
      text_ += "  {};\n" + comments_->about(path, "  ");
      text_ += "  " + holder("WideVariant") + "<" + first.wide_list + "> " + first.member + "{};\n";
    }
  }

  /// A line for each type, and the `>` after the last.
  void write_alternatives(const Type& owner, const std::vector<const Field*>& fields,
                          const std::string& indent) {
    for (const Field* field : fields) {
      text_ += comments_->about(field->path, indent) + indent + member_type(owner, *field);
      text_ += (field == fields.back() ? ">  // " : ",  // ") + field->proto->name + "\n";
    }
  }

  /// The name of one of the library's types or, for an arena, of its counterpart that owns nothing.
  [[nodiscard]] std::string holder(const std::string& name) const {
    return (file_->in_arena ? "::tfmem::Borrowed" : "::tfmem::") + name;
  }

  [[nodiscard]] std::string scalar_type(FieldType type) const {
    const std::string owning(spelling_of(type).member);
    return file_->in_arena && owning == "std::string" ? "std::string_view" : owning;
  }

  /// For a field of a oneof, the type of its alternative.
  [[nodiscard]] std::string member_type(const Type& owner, const Field& field) const {
    std::string value =
        field.target != nullptr ? name_in(owner, *field.target) : scalar_type(field.type);
    if (layout_.is_boxed(owner, field)) return holder("Box") + "<" + value + ">";
    switch (field.shape) {
      case Shape::optional:
        return "std::optional<" + value + ">";
      case Shape::list:
        return (file_->in_arena ? "std::span<" : "std::vector<") + value + ">";
      case Shape::map:
        return (file_->in_arena ? holder("Map") : "std::map") + "<" + scalar_type(field.key_type) +
               ", " + value + ">";
      default:
        return value;
    }
  }

  const File* file_;
  const Comments* comments_;
  Layout layout_;
  std::set<const Type*> declared_;
  std::string text_;
};

}  // namespace generator
