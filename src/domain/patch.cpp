#include "domain/patch.hpp"

namespace korun {
namespace {

Json blob_to_json(const std::optional<Blob>& blob) {
  return blob ? Json(fmt::format("{:o} {}", std::to_underlying(blob->mode), hex_of(blob->id))) : Json();
}

std::optional<Blob> blob_from_text(const std::string& text) {
  if (text.size() < 7) return std::nullopt;
  return Blob{static_cast<FileMode>(std::strtoul(text.c_str(), nullptr, 8)), object_id_from_hex(text.substr(7))};
}

}  // namespace

std::string hex_of(const ObjectId& id) { return to_hex({id.data(), id.size()}); }

ObjectId object_id_from_hex(std::string_view hex) {
  ObjectId id{};
  from_hex(hex).copy(id.data(), id.size());
  return id;
}

Patch reversed(Patch patch) {
  for (auto& change : patch) std::swap(change.before, change.after);
  return patch;
}

Strings paths_of(const Patch& patch) {
  Strings paths;
  for (const auto& change : patch) paths.push_back(change.path);
  return paths;
}

Json patch_to_json(const Patch& patch) {
  Json json = Json::array();
  for (const auto& [path, before, after] : patch) {
    json.push_back({{"path", path}, {"before", blob_to_json(before)}, {"after", blob_to_json(after)}});
    // JSON cannot hold a name that is not UTF-8.
    if (printable(path) != path) json.back()["path_hex"] = to_hex(path);
  }
  return json;
}

Patch patch_from_json(const Json& json) {
  Patch patch;
  for (const auto& each : json) {
    patch.push_back({each.contains("path_hex") ? from_hex(text_at(each, "path_hex")) : text_at(each, "path"),
                     blob_from_text(text_at(each, "before")), blob_from_text(text_at(each, "after"))});
  }
  return patch;
}

}  // namespace korun
