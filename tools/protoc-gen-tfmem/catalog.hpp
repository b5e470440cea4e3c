#pragma once

// Builds the model. A file's names follow from that file and its imports alone, so headers from
// separate runs of protoc fit together.

#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "model.hpp"
#include "refusals.hpp"

namespace generator {

class Catalog {
 public:
  /// The descriptors must be as protoc checked them, and outlive the catalog.
  Catalog(const std::vector<FileProto>& files, std::string outer_namespace, bool in_arena)
      : outer_namespace_(std::move(outer_namespace)), in_arena_(in_arena) {
    for (const FileProto& file : files) add_file(file);
  }

  [[nodiscard]] const File& file(const std::string& name) const { return files_.at(name); }

 private:
  static std::string well_known_header(const std::string& file) {
    for (const std::string name :
         {"any", "duration", "empty", "field_mask", "struct", "timestamp", "wrappers"}) {
      if (file == "google/protobuf/" + name + ".proto") return "tfmem/well_known/" + name + ".hpp";
    }
    return {};
  }

  void add_file(const FileProto& proto) {
    // The library's own well-known types own their strings, so an arena needs others.
    const std::string shipped = in_arena_ ? "" : well_known_header(proto.name);
    File& file = files_[proto.name];
    file.proto = &proto;
    file.in_arena = in_arena_;
    file.is_well_known = !shipped.empty();
    file.space =
        file.is_well_known ? "tfmem" : nest(outer_namespace_, "::", namespace_of(proto.package));
    file.include = file.is_well_known ? "<" + shipped + ">" : '"' + header_of(proto.name) + '"';
    for (const std::string& name : proto.dependency) {
      const File& imported = files_.at(name);
      if (imported.space == file.space) file.scope.include(imported.scope);
    }

    Type package{.features = features_of(proto), .full_name = proto.package};
    add_types<&FileProto::enum_type, &FileProto::message_type>(proto, file, package);
    // Each header brings this function into its namespace.
    file.scope.claim("format_as");
    name_types(package.nested, file.scope);
    for (Type* type : file.types) {
      if (type->parent == &package) {
        type->parent = nullptr;
        type->name = type->alias;
      } else {
        const std::size_t prefix = proto.package.empty() ? 0 : proto.package.size() + 1;
        type->name = file.scope.claim(join(split(type->full_name.substr(prefix), "."), "_"));
      }
    }
    for (Type* type : file.types) {
      if (type->message != nullptr) add_members(*type);
    }
    add_imports(file);
    file.refusals = refusals_in(file);
  }

  void add_imports(File& file) const {
    // A public import that is refused may only bring options, so it counts only if a field uses it.
    for (const std::size_t index : file.proto->public_dependency) {
      const File& imported = files_.at(file.proto->dependency.at(index));
      if (imported.refusals.empty()) file.imports[imported.proto->name] = &imported;
    }
    for (const Type* type : file.types) {
      for (const Field& field : type->fields) {
        if (field.target == nullptr || field.target->file == &file) continue;
        file.imports[field.target->file->proto->name] = field.target->file;
      }
    }
  }

  /// Adds the enums and messages that a file or message declares.
  template <auto enums, auto messages, class Proto>
  void add_types(const Proto& proto, File& file, Type& parent) {
    const auto add = [&](const auto& declared, const Path& path) -> Type& {
      const std::string full_name = nest(parent.full_name, ".", declared.name);
      Type& type = types_["." + full_name];
      type = {.file = &file,
              .parent = &parent,
              .path = path,
              .features = parent.features.with(declared.options),
              .full_name = full_name,
              .alias = declared.name};
      return type;
    };
    const auto list = [&](Type& type) {
      parent.nested.push_back(&type);
      file.types.push_back(&type);
    };
    for (std::size_t i = 0; const EnumProto& declared : proto.*enums) {
      Type& type = add(declared, step<enums>(parent.path, i++));
      type.enumeration = &declared;
      list(type);
    }
    for (std::size_t i = 0; const MessageProto& declared : proto.*messages) {
      Type& type = add(declared, step<messages>(parent.path, i++));
      type.message = &declared;
      if (is_map_entry(type)) continue;
      add_types<&MessageProto::enum_type, &MessageProto::nested_type>(declared, file, type);
      list(type);
    }
  }

  static bool is_map_entry(const Type& type) {
    return type.message != nullptr && type.message->options && type.message->options->map_entry;
  }

  /// An enum's values share the scope of the enum itself, in protobuf and here.
  static void name_types(const std::vector<Type*>& types, Scope& scope) {
    for (Type* type : types) {
      scope.expect(type->alias);
      if (type->enumeration == nullptr) continue;
      for (const EnumProto::Value& value : type->enumeration->value) {
        scope.expect(type->enumerators.emplace_back(value.name));
      }
    }
    for (Type* type : types) {
      type->alias = scope.claim_for_type(type->alias);
      for (std::string& name : type->enumerators) name = scope.claim(name);
    }
  }

  void add_members(Type& type) const {
    const MessageProto& message = *type.message;
    Scope& scope = type.scope;
    scope.claim(type.name);
    scope.claim("unknown_fields");
    for (const FieldProto& field : message.field) scope.expect(field.name);
    for (const OneofProto& oneof : message.oneof_decl) scope.expect(oneof.name);
    name_types(type.nested, scope);

    std::vector<std::string> oneofs(message.oneof_decl.size());
    for (std::size_t i = 0; const FieldProto& proto : message.field) {
      Field field{.proto = &proto, .path = step<&MessageProto::field>(type.path, i++)};
      if (proto.oneof_index && !proto.proto3_optional) {
        field.oneof_index = *proto.oneof_index;
        const OneofProto& oneof = message.oneof_decl.at(field.oneof_index);
        std::string& member = oneofs[field.oneof_index];
        if (member.empty()) member = scope.claim(oneof.name);
        field.features = type.features.with(oneof.options).with(proto);
        field.shape = Shape::oneof;
        field.member = member;
        resolve_value(proto, field);
      } else {
        field.features = type.features.with(proto);
        field.member = scope.claim(proto.name);
        resolve_shape(field);
      }
      type.fields.push_back(std::move(field));
    }
    name_wide_lists(type);
  }

  /// The cost of compiling a `std::variant` grows with the square of its alternatives.
  static void name_wide_lists(Type& type) {
    constexpr std::size_t most_in_std_variant = 128;
    for (const auto& fields : type.members()) {
      if (fields.size() <= most_in_std_variant) continue;
      const OneofProto& oneof = type.message->oneof_decl[fields[0]->oneof_index];
      const std::string name = type.scope.claim(oneof.name + "_alternatives");
      for (Field& field : type.fields) {
        if (field.member == fields[0]->member) field.wide_list = name;
      }
    }
  }

  void resolve_value(const FieldProto& value, Field& field) const {
    field.type = static_cast<FieldType>(value.type);
    field.target = value.type_name.empty() ? nullptr : &types_.at(value.type_name);
  }

  void resolve_shape(Field& field) const {
    resolve_value(*field.proto, field);
    if (field.target != nullptr && is_map_entry(*field.target)) {
      const std::vector<FieldProto>& entry = field.target->message->field;
      field.shape = Shape::map;
      field.key_type = static_cast<FieldType>(entry.at(0).type);
      resolve_value(entry.at(1), field);
    } else if (field.proto->label == FieldProto::repeated) {
      field.shape = Shape::list;
    } else if (field.features.explicit_presence || field.type == FieldType::message) {
      field.shape = Shape::optional;
    }
  }

  std::string outer_namespace_;
  bool in_arena_;
  std::map<std::string, File> files_;
  /// By full name with a leading dot, as fields refer to them.
  std::map<std::string, Type> types_;
};

}  // namespace generator
