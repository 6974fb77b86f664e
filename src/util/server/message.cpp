#include "util/server/message.hpp"

#include "util/formats/percent_decoding.hpp"

namespace korun {
namespace {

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
