#include "project/npm_workspace.hpp"

#include <ranges>

#include "project/npm_script.hpp"

namespace korun::project {
namespace {

Strings dependencies_of(const Json& manifest) {
  Strings names;
  for (const char* key : {"dependencies", "devDependencies"}) {
    for (const auto& each : field(manifest, key).items()) names.push_back(each.key());
  }
  return names;
}

// The file or folder at which one of these paths, at any depth of the value, starts, if git does not have it.
std::string built_path_in(const Json& value, const workspace::ProjectFiles& files) {
  if (value.is_structured()) {
    for (const Json& each : value) {
      if (std::string found = built_path_in(each, files); !found.empty()) return found;
    }
  }
  if (!value.is_string()) return "";
  const std::string path = Path(value.get<std::string>()).lexically_normal();
  const std::string top = path.substr(0, path.find('/'));
  return top.contains('*') || files.has_folder(top) || files.has_file(top) || files.has_file(top + ".js") ? "" : top;
}

std::optional<Path> installed(const workspace::Repository& repository, const std::string& folder,
                              const std::string& name) {
  for (Path place = (repository.project / folder / "").parent_path(); is_inside(place, repository.root);
       place = place.parent_path()) {
    if (path_exists(place / "node_modules" / name)) return real_path(place / "node_modules" / name);
  }
  return std::nullopt;
}

}  // namespace

NpmWorkspace::NpmWorkspace(const workspace::ProjectFiles& files, const std::vector<Subproject>& projects) {
  const workspace::Repository& repository = files.site().repository;
  for (const auto& project : projects) {
    const workspace::ProjectFiles own = files.below(project.folder);
    const auto manifest = parse_json(own.read("package.json"), "");
    if (!manifest) continue;
    Package& package = packages_[project.folder];
    for (const auto& name : dependencies_of(*manifest)) {
      const auto place = installed(repository, project.folder, name);
      if (place) package.uses.push_back(place->lexically_relative(repository.project) / "");
      if (!place && package.missing.empty()) package.missing = name;
    }
    package.builder = join(npm_steps(own, "build"), " && ");
    const std::string output = built_path_in({field(*manifest, "main"), field(*manifest, "exports")}, own);
    // With no script of its own, it was built, if at all, by the workspace's.
    if (!output.empty() && (!package.builder.empty() || path_exists(repository.project / project.folder / output)))
      package.built_from = project.folder;
  }
  for (auto& [folder, package] : packages_) {
    std::erase_if(package.uses, [&](const auto& other) { return !packages_.contains(other); });
    if (package.built_from) package.built_from = nearest_builder(folder);
  }
}

std::optional<std::string> NpmWorkspace::nearest_builder(const std::string& folder) const {
  for (const auto& [other, package] : packages_ | std::views::reverse) {
    if (folder.starts_with(other) && !package.builder.empty()) return other;
  }
  return std::nullopt;
}

std::string NpmWorkspace::missing_package(const std::string& folder) const {
  return packages_.contains(folder) ? packages_.at(folder).missing : "";
}

void NpmWorkspace::add_used(const std::string& folder, std::set<std::string>& seen, Strings& used) const {
  for (const auto& other : packages_.at(folder).uses) {
    if (!seen.insert(other).second) continue;
    add_used(other, seen, used);
    used.push_back(other);
  }
}

Strings NpmWorkspace::used_by(const std::string& folder) const {
  std::set<std::string> seen = {folder};
  Strings used;
  // A workspace's own checks read the packages in it.
  for (const auto& [other, package] : packages_) {
    if (other.starts_with(folder)) add_used(other, seen, used);
  }
  return used;
}

std::string NpmWorkspace::build_script(const std::string& folder) const {
  Strings builders;
  for (const auto& other : used_by(folder)) {
    if (const auto& from = packages_.at(other).built_from; from && !has(builders, *from)) builders.push_back(*from);
  }
  std::string script;
  for (const auto& other : builders) {
    const std::string way = Path("/" + other).lexically_relative("/" + folder);
    script += fmt::format(
        "built=$({{ cd {} && export PATH=\"$PWD/node_modules/.bin:$PATH\" && {}; }} 2>&1) || {{ echo \"$built\"; exit "
        "1; }}\n",
        shell_quote("./" + way), packages_.at(other).builder);
  }
  return script;
}

}  // namespace korun::project
