#include "project/python_environment.hpp"

#include "util/core/base64.hpp"
#include "util/core/hash.hpp"
#include "util/formats/yaml.hpp"
#include "util/os/environment.hpp"

namespace korun::project {
namespace {

using Paths = std::vector<Path>;

Path variable_or(const std::string& name, const Path& usual) {
  return variable(name).empty() ? usual : Path(variable(name));
}

Paths children_of(const Path& folder) {
  Paths children;
  for (const auto& name : names_in(folder)) children.push_back(folder / name);
  return children;
}

// Its name holds a hash of the project's path.
Paths of_poetry(const Path& folder) {
  const std::string hash = to_base64(from_hex(sha256_hex(real_path(folder).native()))).substr(0, 8);
  const std::string mark = fmt::format("-{}-py", replace_all(replace_all(hash, "+", "-"), "/", "_"));
  const Path cache =
      variable_or("POETRY_CACHE_DIR", variable_or("XDG_CACHE_HOME", home_folder() / ".cache") / "pypoetry");
  Paths found = children_of(variable_or("POETRY_VIRTUALENVS_PATH", cache / "virtualenvs"));
  std::erase_if(found, [&](const Path& each) { return !each.filename().native().contains(mark); });
  // The one for the Python that it was last used with.
  std::ranges::sort(found, std::greater(), [](const Path& each) {
    std::error_code gone;
    return std::filesystem::last_write_time(each / "bin", gone);
  });
  return found;
}

Paths of_pipenv(const Path& folder) {
  Paths found = children_of(variable_or("WORKON_HOME", home_folder() / ".local/share/virtualenvs"));
  std::erase_if(found,
                [&](const Path& each) { return trim(read_file(each / ".project").value_or("")) != folder.native(); });
  return found;
}

Paths of_pdm(const Path& folder) {
  const Path interpreter = trim(read_file(folder / ".pdm-python").value_or(""));
  return interpreter.is_absolute() ? Paths{interpreter.parent_path().parent_path()} : Paths();
}

// A .venv that is a file names the folder, as Pipenv's does.
Paths of_redirect(const Path& folder) {
  const std::string named(first_line(is_folder(folder / ".venv") ? "" : read_file(folder / ".venv").value_or("")));
  return named.empty() ? Paths() : Paths{(folder / trim(named)).lexically_normal()};
}

Paths of_conda(const workspace::ProjectFiles& files) {
  const std::string text = files.read("environment.yml") + files.read("environment.yaml");
  const std::string name = text_at(parse_yaml(text, "").value_or(Json()), "name");
  if (name.empty()) return {};
  Paths found;
  const std::string known = read_file(home_folder() / ".conda/environments.txt").value_or("");
  for (const auto line : split_lines(known)) {
    if (Path(line).filename() == name) found.emplace_back(line);
  }
  return found;
}

}  // namespace

std::optional<Path> find_python_environment(const Path& folder, const workspace::ProjectFiles& files) {
  Paths candidates = {folder / ".venv", folder / "venv", folder / "env"};
  append(candidates, of_redirect(folder));
  append(candidates, of_pdm(folder));
  if (files.has_file("pyproject.toml")) append(candidates, of_poetry(folder));
  if (files.has_file("Pipfile")) append(candidates, of_pipenv(folder));
  append(candidates, of_conda(files));
  // A link that a clone brought along must not open up the home folder.
  for (const auto& child : children_of(folder)) {
    if (real_path(child) == real_path(folder) / child.filename()) candidates.push_back(child);
  }
  const auto found = std::ranges::find_if(candidates, [](const Path& each) {
    return (path_exists(each / "pyvenv.cfg") || is_folder(each / "conda-meta")) && path_exists(each / "bin/python3");
  });
  return found == candidates.end() ? std::nullopt : std::optional(*found);
}

}  // namespace korun::project
