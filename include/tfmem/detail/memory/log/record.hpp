#pragma once

// One record of a memory log: `__LOG_MEMORY__ Name { body }`.

#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <variant>

#include "tfmem/core/limits.hpp"
#include "tfmem/core/result.hpp"
#include "tfmem/messages/memory_log_record.hpp"
#include "tfmem/text.hpp"

namespace tfmem::inline TFMEM_RELEASE::detail {

inline constexpr std::string_view log_marker = "__LOG_MEMORY__";

/// Like `text.find(log_marker)`, but looks for a letter that is rare in logs, as `_` is not.
inline std::size_t find_log_marker(std::string_view text) {
  constexpr std::size_t rare = log_marker.find('Y');
  for (std::size_t at = text.find('Y', rare); at != std::string_view::npos;
       at = text.find('Y', at + 1)) {
    if (text.substr(at - rare).starts_with(log_marker)) return at - rare;
  }
  return std::string_view::npos;
}

/// Parses `body` as the alternative whose message has this name. It tries those from `index` on.
template <std::size_t index = 0>
Result<void> parse_log_body(std::string_view name, std::string_view body, MemoryLogRecord& record,
                            const Limits& limits) {
  if constexpr (index == std::variant_size_v<MemoryLogRecord>) {
    return Error{.code = ErrorCode::unknown_name, .cause = "a record of an unknown type"};
  } else {
    using T = std::variant_alternative_t<index, MemoryLogRecord>;
    constexpr std::string_view full_name = descriptor<T>().full_name;
    constexpr std::string_view own_name = full_name.substr(full_name.rfind('.') + 1);
    if (name != own_name) return parse_log_body<index + 1>(name, body, record, limits);
    return from_text_into(body, record.emplace<T>(),
                          {.ignore_unknown_fields = true, .limits = limits});
  }
}

/// Parses what follows the marker, and leaves in `text` what follows the record.
inline Result<void> parse_plain_record(std::string_view& text, MemoryLogRecord& record,
                                       const Limits& limits) {
  const std::size_t open = text.find('{');
  const std::size_t close = text.rfind('}');
  if (close == std::string_view::npos || close < open) {
    return Error{.code = ErrorCode::truncated, .cause = "the record is cut short"};
  }
  std::string_view name = text.substr(0, open);
  name = name.substr(0, name.find_last_not_of(" \t") + 1);
  name.remove_prefix(name.find_last_of(" \t.") + 1);

  std::string_view body = text.substr(open + 1, close - open - 1);
  Result<void> parsed = parse_log_body(name, body, record, limits);
  if (!parsed) {
    // If the last brace belongs to later text, the parser has stopped at the record's own.
    const auto stop = static_cast<std::size_t>(parsed.error().offset.value_or(body.size()));
    if (stop >= body.size() || body[stop] != '}') return parsed;
    body = body.substr(0, stop);
    parsed = parse_log_body(name, body, record, limits);
  }
  if (parsed) text.remove_prefix(open + body.size() + 2);
  return parsed;
}

/// The same, for a record whose quotes are spelled as inside a string, a CSV cell or a web page.
inline bool parse_quoted_record(std::string_view& text, MemoryLogRecord& record,
                                const Limits& limits) {
  for (const std::string_view quote : {"\\\"", "\"\"", "&quot;"}) {
    std::string plain;
    std::string_view rest = text;
    for (std::size_t at = 0; (at = rest.find(quote)) != std::string_view::npos;) {
      plain += rest.substr(0, at);
      plain += "\"";
      rest.remove_prefix(at + quote.size());
    }
    if (plain.empty()) continue;
    plain += rest;
    rest = plain;
    if (!parse_plain_record(rest, record, limits)) continue;
    text.remove_prefix(text.size() - rest.size());
    return true;
  }
  return false;
}

inline Result<void> parse_log_record(std::string_view& text, MemoryLogRecord& record,
                                     const Limits& limits) {
  if (text.size() > limits.max_bytes) return size_limit_error(limits.max_bytes);
  Result<void> parsed = parse_plain_record(text, record, limits);
  if (!parsed && parse_quoted_record(text, record, limits)) return {};
  return parsed;
}

}  // namespace tfmem::inline TFMEM_RELEASE::detail
