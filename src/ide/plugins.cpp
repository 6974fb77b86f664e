#include "ide/plugins.hpp"

#include "ide/ide_table.hpp"

namespace korun::ide {
namespace {

Strings bounded_strings(const Json& object, std::string_view key, std::size_t count, std::size_t size) {
  Strings list = strings_at(object, key);
  list.resize(std::min(list.size(), count));
  for (auto& each : list) each = shorten(each, size);
  return list;
}

}  // namespace

Result<Json> plugin_row(const Json& hello, std::int64_t number) {
  const std::string name = shorten(trim(text_at(hello, "ide")), 60);
  if (name.empty()) return fail("hello must name its ide");
  const IdeRow* known = find_ide(name);
  Json row = {{"ide", known != nullptr ? known->id : name}, {"fd", number}};
  for (const char* key : {"version", "buildSha", "workspaceName"}) {
    if (!text_at(hello, key).empty()) row[key] = shorten(text_at(hello, key), 200);
  }
  if (const Json& protocol = field(hello, "protocolVersion"); protocol.is_number_integer())
    row["protocolVersion"] = protocol;
  for (const char* key : {"capabilities", "matchingCommands"}) {
    if (!strings_at(hello, key).empty()) row[key] = bounded_strings(hello, key, 200, 100);
  }
  if (field(hello, "workspaceFolders").is_array())
    row["workspaceFolders"] = bounded_strings(hello, "workspaceFolders", 32, 1024);
  const Json& catalogue = field(hello, "commandCatalog");
  for (const char* step : {"focus_open", "focus_input", "paste", "submit", "send", "unknown_chat"}) {
    if (!strings_at(catalogue, step).empty()) row["commandCatalog"][step] = bounded_strings(catalogue, step, 50, 100);
  }
  return row;
}

bool may_have_open(const Json& plugin, const Path& project) {
  return !plugin.contains("workspaceFolders") ||
         std::ranges::any_of(strings_at(plugin, "workspaceFolders"), [&](const std::string& folder) {
           return folder.starts_with('/') && is_inside(project, real_path(folder));
         });
}

bool supersedes(const Json& plugin, const Json& older) {
  // Ours leaves none behind, and two of its windows would push each other out for ever.
  if (plugin["ide"] != older["ide"] || has(strings_at(older, "capabilities"), "single.connection")) return false;
  const Strings folders = strings_at(older, "workspaceFolders");
  const Strings newer = strings_at(plugin, "workspaceFolders");
  return folders.empty() || std::ranges::find_first_of(folders, newer) != folders.end();
}

Json choose_plugin(const Json& plugins, const std::string& ide, const Path& project) {
  Json matching;
  Json untold;
  bool some_tell = false;
  for (const auto& each : plugins) {
    if (ide != "auto" && text_at(each, "ide") != ide) continue;
    const bool tells = each.contains("workspaceFolders");
    some_tell = some_tell || tells;
    if (may_have_open(each, project)) (tells ? matching : untold) = each;
  }
  return some_tell ? matching : untold;
}

}  // namespace korun::ide
