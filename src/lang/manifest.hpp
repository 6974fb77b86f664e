#pragma once

#include "util/formats/json.hpp"
#include "util/formats/toml.hpp"

// Manifests and settings files, which are TOML or JSON by their names.
namespace korun::lang {

// An object; an empty one for an empty text.
inline Result<Json> parse_manifest(std::string_view path, std::string_view text) {
  if (path.ends_with(".toml") || text.empty()) return parse_toml(text, path);
  Json document = TRY(parse_json(without_bom(text), path));
  if (!document.is_object()) return fail(Fault::bad_input, "{} must hold an object", path);
  return document;
}

inline std::string dump_manifest(std::string_view path, const Json& document) {
  return path.ends_with(".toml") ? dump_toml(document) : dump_json(document, 2) + "\n";
}

}  // namespace korun::lang
