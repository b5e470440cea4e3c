#pragma once

// Reading a file that holds one message.

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include "tfmem/binary/decode.hpp"
#include "tfmem/detail/memory/file/recognize.hpp"
#include "tfmem/files/file_type.hpp"
#include "tfmem/files/input_file.hpp"
#include "tfmem/json.hpp"
#include "tfmem/text.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

/// A whole file in its `InputFile`'s buffer, and its type.
struct FileContent : Recognition {
  std::string_view bytes{};
};

/// Reads a file whose kind must be `first` or `second`.
inline Result<FileContent> read_content(InputFile& file, const LoadOptions& options, FileKind first,
                                        FileKind second, std::string_view wanted) {
  const std::size_t max_bytes = options.limits.max_bytes;
  const std::uint64_t size = file.size().value_or(0);
  if (size > max_bytes && size - file.position() > max_bytes) {
    return file.named(size_limit_error(max_bytes));
  }
  auto found = examine(file, options, wanted);
  if (!found) return std::move(found).error();
  if (found->kind != first && found->kind != second) return another_kind(file, found->kind, wanted);
  const std::string_view bytes = file.peek(max_bytes == unlimited ? unlimited : max_bytes + 1);
  if (const auto& failure = file.failure()) return *failure;
  if (bytes.size() > max_bytes) return file.named(size_limit_error(max_bytes));
  return FileContent{*found, bytes};
}

/// Whether JSON or text failed at its very end, or in the last word of an open field.
inline bool is_cut(std::string_view text, const Error& error) {
  const bool malformed = error.code == ErrorCode::syntax || error.code == ErrorCode::bad_value ||
                         error.code == ErrorCode::unknown_name;
  if (!malformed || !error.offset || *error.offset > text.size()) return false;
  const std::string_view rest = text.substr(static_cast<std::size_t>(*error.offset));
  return rest.empty() ||
         (!error.path.empty() && rest.find_first_of("}]>\n") == std::string_view::npos);
}

/// Words a parser's error for the file as a whole.
inline Error in_file(const InputFile& file, const FileContent& content, Error error) {
  if (content.format == FileFormat::binary) {
    if (error.code == ErrorCode::truncated) {
      error.cause = "the data is cut short: the file has " + std::to_string(content.bytes.size()) +
                    " bytes, too few for the field";
    }
    return file.named(std::move(error));
  }
  if (is_cut(content.bytes.substr(content.begin), error)) {
    error.code = ErrorCode::truncated;
    error.cause.clear();
  }
  const std::string_view before = content.bytes.substr(0, content.begin);
  const std::string_view prefix = before.substr(before.rfind('\n') + 1);
  const bool has_prefix = prefix.find_first_not_of("\xef\xbb\xbf \t") != std::string_view::npos;
  if (has_prefix && error.line == 2 && error.code != ErrorCode::truncated) {
    error.cause += "; if each line has a prefix, remove it";
  }
  if (error.offset) *error.offset += before.size();
  if (error.line == 1 && has_prefix) error.column += prefix.size();
  for (const char character : before) error.line += error.line != 0 && character == '\n' ? 1U : 0U;
  return file.named(std::move(error));
}

/// Where the message ends, if `error` is only about what was saved on the lines after it, such as
/// a Markdown fence or more of a log.
inline std::optional<std::size_t> end_before_other_text(std::string_view text, const Error& error) {
  if (error.code != ErrorCode::syntax || !error.path.empty() || !error.offset) return std::nullopt;
  const auto stop = static_cast<std::size_t>(*error.offset);
  std::size_t end = text.rfind("\n}", stop);
  end = end != std::string_view::npos ? end + 1 : text.substr(0, stop).rfind('}');
  if (end >= stop) return std::nullopt;
  const std::string_view rest = text.substr(++end);
  const bool on_new_line = rest.find('\n') != std::string_view::npos &&
                           rest.find('\n') == rest.find_first_not_of(" \t\r");
  // A last word with no line break may be the start of a field.
  if (!on_new_line || (stop == text.size() && !rest.ends_with('\n'))) return std::nullopt;
  std::ptrdiff_t depth = 0;
  for (const char character : rest) {
    depth += character == '{' ? 1 : character == '}' ? -1 : 0;
    if (depth < 0) return std::nullopt;
  }
  if (depth != 0 || TextOutline(rest).kind || rest.find("chunk {") != std::string_view::npos) {
    return std::nullopt;
  }
  return end;
}

/// Skips graph sections, and fields that a newer TensorFlow has added.
template <class T>
Result<void> parse_textual(FileFormat format, std::string_view text, T& message,
                           const Limits& limits) {
  const ParseOptions options{.ignore_unknown_fields = true, .limits = limits};
  return format == FileFormat::json ? from_json_into(text, message, options)
                                    : from_text_into(text, message, options);
}

template <class T>
Result<void> parse_content(const InputFile& file, const FileContent& content, T& message,
                           const Limits& limits) {
  const std::string_view bytes = content.bytes.substr(content.begin);
  Result<void> parsed = content.format == FileFormat::binary
                            ? decode_unaliased(bytes, message, limits)
                            : parse_textual(content.format, bytes, message, limits);
  if (parsed) return parsed;
  const auto end = end_before_other_text(bytes, parsed.error());
  if (end && parse_textual(content.format, bytes.substr(0, *end), message, limits)) {
    return {};
  }
  return in_file(file, content, std::move(parsed).error());
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
