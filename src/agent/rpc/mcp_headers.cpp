#include "agent/rpc/mcp_headers.hpp"

#include <set>

#include "util/core/base64.hpp"
#include "util/core/pattern.hpp"

namespace korun::rpc {
namespace {

// An empty text is encoded too, as curl would leave its header out.
std::string as_header_value(const Json& value) {
  std::string text = value.is_string() ? value.get<std::string>() : dump_json(value);
  static const Pattern plain("^[!-~]([ -~]*[!-~])?$");
  const bool looks_encoded = text.starts_with("=?base64?") && text.ends_with("?=");
  if (plain.found_in(text) && !looks_encoded) return text;
  return fmt::format("=?base64?{}?=", to_base64(text));
}

bool mirror_properties(const Json& schema, const Json& arguments, std::set<std::string>& marks, HttpHeaders& headers) {
  static const Pattern token(R"(^[\w!#$%&'*+.^`|~-]+$)");
  for (const auto& [name, property] : field(schema, "properties").items()) {
    const Json& value = field(arguments, name);
    if (property.contains("x-mcp-header")) {
      const std::string mark = lower(text_at(property, "x-mcp-header"));
      if (!token.found_in(mark) || !marks.insert(mark).second) return false;
      if (value.is_primitive() && !value.is_null()) headers["mcp-param-" + mark] = as_header_value(value);
    }
    if (!mirror_properties(property, value, marks, headers)) return false;
  }
  return true;
}

}  // namespace

std::optional<HttpHeaders> mirrored_arguments(const Json& schema, const Json& arguments) {
  std::set<std::string> marks;
  HttpHeaders headers;
  if (!mirror_properties(schema, arguments, marks, headers)) return std::nullopt;
  return headers;
}

}  // namespace korun::rpc
