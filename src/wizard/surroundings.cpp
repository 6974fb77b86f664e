#include "wizard/surroundings.hpp"

#include <unistd.h>

#include <pugixml.hpp>

#include "config/places.hpp"
#include "ide/detection.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/environment.hpp"

namespace korun::wizard {
namespace {

constexpr std::size_t most_candidates = 8;

const Json& installer_table() {
  static const Json table = *parse_yaml(
#include "wizard/installers.yaml.inc"
      , "installers.yaml");
  return table;
}

Strings installed_programs(const ide::IdeRow& row) {
  const std::string folders = fmt::format("{0}:/snap/bin:{1}/.local/bin:{1}/.local/share/JetBrains/Toolbox/scripts",
                                          variable("PATH"), home_folder().string());
  Strings paths;
  for (const auto& name : row.processes) {
    if (const auto program = find_program(name, folders)) paths.push_back(*program);
  }
  for (const auto& place : strings_at(field(installer_table(), row.id), "places")) {
    const std::string path = place.starts_with('~') ? home_folder().string() + place.substr(1) : place;
    if (path_exists(path) && !has(paths, path)) paths.push_back(path);
  }
  return paths;
}

bool is_a_root(const Path& folder) { return path_exists(folder / ".planfile") || path_exists(folder / ".git"); }

void add_open_folders(const FoundIde& ide, std::vector<ProjectCandidate>& candidates) {
  const Path process = fmt::format("/proc/{}", ide.pid);
  const Path working_folder = real_path(process / "cwd");
  const std::string command_line = read_file(process / "cmdline").value_or("");
  std::string_view previous;
  for (const auto word : split(command_line, '\0')) {
    const bool is_a_value = previous.starts_with("--") && previous.ends_with("-dir");
    if (!word.empty() && !word.starts_with('-') && !is_a_value && is_folder(working_folder / word))
      candidates.push_back({real_path(working_folder / word), ide.label + " workspace"});
    previous = word;
  }
  if (is_a_root(working_folder)) candidates.push_back({working_folder, ide.label + " cwd"});
}

void add_recent_projects(std::vector<ProjectCandidate>& candidates) {
  const Path products = config::user_config_folder().parent_path() / "JetBrains";
  for (const auto& product : names_in(products)) {
    pugi::xml_document recent;
    recent.load_file((products / product / "options/recentProjects.xml").c_str());
    for (const auto& each : recent.select_nodes("//entry/@key | //option[@name='recentPaths']//option/@value")) {
      const Path path = replace_all(each.attribute().value(), "$USER_HOME$", home_folder().string());
      if (path.is_absolute() && is_folder(path))
        candidates.push_back({real_path(path), fmt::format("JetBrains recent ({})", product)});
    }
  }
}

}  // namespace

std::vector<FoundIde> found_ides() {
  const Json running = ide::running_ides();
  std::vector<FoundIde> ides;
  for (const auto& row : ide::all_ides()) {
    FoundIde ide{.id = row.id, .label = row.label, .paths = installed_programs(row)};
    for (const auto& process : running) {
      if (text_at(process, "id") != row.id) continue;
      ide.pid = process["pid"];
      std::erase(ide.paths, text_at(process, "exe"));
      ide.paths.insert(ide.paths.begin(), text_at(process, "exe"));
    }
    if (!ide.paths.empty()) ides.push_back(std::move(ide));
  }
  std::ranges::sort(ides, {}, [](const FoundIde& ide) { return std::pair(ide.pid == 0, ide.label); });
  return ides;
}

Path project_around(const Path& folder) {
  const Path home = real_path(home_folder());
  for (Path each = folder; each != home && each.has_relative_path(); each = each.parent_path()) {
    if (is_a_root(each)) return each;
  }
  return folder;
}

std::vector<ProjectCandidate> project_candidates(const Path& folder, const std::vector<FoundIde>& ides) {
  std::vector<ProjectCandidate> all = {{project_around(folder), "shell cwd"}};
  for (const auto& ide : ides) {
    if (ide.pid != 0) add_open_folders(ide, all);
  }
  add_recent_projects(all);
  std::vector<ProjectCandidate> distinct;
  for (const auto& each : all) {
    if (distinct.size() < most_candidates && std::ranges::count(distinct, each.path, &ProjectCandidate::path) == 0)
      distinct.push_back(each);
  }
  return distinct;
}

std::vector<IdeOffer> ide_offers() {
  std::vector<IdeOffer> offers;
  for (const auto& [id, row] : installer_table().items()) {
    IdeOffer offer{id, ide::find_ide(id)->label, text_at(row, "page")};
    for (const auto& [manager, command] : field(row, "install").items()) {
      if (offer.command.empty() && find_program(manager, variable("PATH"))) offer.command = command.get<Strings>();
    }
    if (geteuid() == 0) std::erase(offer.command, "sudo");
    offers.push_back(std::move(offer));
  }
  return offers;
}

}  // namespace korun::wizard
