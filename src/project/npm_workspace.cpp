#include "project/npm_workspace.hpp"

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

// Whether one of these paths, at any depth of the value, starts at something that git does not have.
bool names_built_file(const Json& value, const workspace::ProjectFiles& files) {
  if (value.is_structured())
    return std::ranges::any_of(value, [&](const Json& each) { return names_built_file(each, files); });
  if (!value.is_string()) return false;
  const std::string path = Path(value.get<std::string>()).lexically_normal();
  const std::string top = path.substr(0, path.find('/'));
  return !top.contains('*') && !files.has_folder(top) && !files.has_file(top) && !files.has_file(top + ".js");
}

}  // namespace

NpmWorkspace::NpmWorkspace(const workspace::ProjectFiles& files, const std::vector<Subproject>& projects)
    : files_(files) {
  for (const auto& project : projects) {
    if (auto manifest = parse_json(files.read(project.folder + "package.json"), ""))
      manifests_[project.folder] = *std::move(manifest);
  }
}

std::optional<Path> NpmWorkspace::installed(const std::string& folder, const std::string& name) const {
  const workspace::Repository& repository = files_.site().repository;
  for (Path place = (repository.project / folder / "").parent_path(); is_inside(place, repository.root);
       place = place.parent_path()) {
    if (path_exists(place / "node_modules" / name)) return real_path(place / "node_modules" / name);
  }
  return std::nullopt;
}

std::string NpmWorkspace::missing_package(const std::string& folder) const {
  if (!manifests_.contains(folder)) return "";
  const Strings names = dependencies_of(manifests_.at(folder));
  const auto missing = std::ranges::find_if(names, [&](const auto& name) { return !installed(folder, name); });
  return missing == names.end() ? "" : *missing;
}

void NpmWorkspace::add_used(const std::string& folder, Strings& seen, Strings& used) const {
  if (has(seen, folder) || !manifests_.contains(folder)) return;
  seen.push_back(folder);
  for (const auto& name : dependencies_of(manifests_.at(folder))) {
    const auto place = installed(folder, name);
    const std::string other = place ? (place->lexically_relative(files_.site().repository.project) / "").native() : "";
    if (other.empty() || !manifests_.contains(other)) continue;
    add_used(other, seen, used);
    add_missing(used, {other});
  }
}

Strings NpmWorkspace::used_by(const std::string& folder) const {
  Strings seen;
  Strings used;
  // A workspace's own checks read the packages in it.
  for (const auto& [other, manifest] : manifests_) {
    if (other.starts_with(folder)) add_used(other, seen, used);
  }
  std::erase(used, folder);
  return used;
}

std::string NpmWorkspace::build_script(const std::string& folder) const {
  std::string script;
  for (const auto& other : used_by(folder)) {
    const workspace::ProjectFiles files = files_.below(other);
    const Json& manifest = manifests_.at(other);
    const Strings steps = npm_steps(files, "build");
    if (steps.empty() || !names_built_file({field(manifest, "main"), field(manifest, "exports")}, files)) continue;
    const std::string way = Path("/" + other).lexically_relative("/" + folder);
    script += fmt::format(
        "built=$({{ cd {} && export PATH=\"$PWD/node_modules/.bin:$PATH\" && {}; }} 2>&1) || {{ echo \"$built\"; exit "
        "1; }}\n",
        shell_quote("./" + way), join(steps, " && "));
  }
  return script;
}

}  // namespace korun::project
