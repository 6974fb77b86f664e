#include "util/server/message.hpp"

#include "util/core/hash.hpp"

namespace korun {
namespace {

std::string percent_decoded(std::string_view text) {
  std::string decoded;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const std::string byte = text[at] == '%' ? from_hex(text.substr(at + 1, 2)) : "";
    decoded += byte.empty() ? text[at] : byte[0];
    at += 2 * byte.size();
  }
  return decoded;
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char mark) {
  const std::size_t at = text.find(mark);
  return {text.substr(0, at), at == std::string_view::npos ? "" : text.substr(at + 1)};
}

}  // namespace

std::string WebRequest::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

void read_target(std::string_view target, WebRequest& request) {
  const auto [path, query] = cut_at(target, '?');
  for (const auto segment : split(path, '/')) {
    if (!segment.empty()) request.segments.push_back(percent_decoded(segment));
  }
  const std::string spaced = replace_all(query, "+", " ");
  for (const auto pair : split(spaced, '&')) {
    const auto [name, value] = cut_at(pair, '=');
    if (!name.empty()) request.query[percent_decoded(name)] = percent_decoded(value);
  }
}

}  // namespace korun
