#include "project/linted_paths.hpp"

#include "util/formats/shell.hpp"

namespace korun::project {
namespace {

// A glob stands for the folder that it starts in.
std::string path_of(const std::string& folder, const std::string& word) {
  const std::size_t glob = word.find_first_of("*?[{");
  const Path path = glob == std::string::npos ? Path(word) : Path(word.substr(0, glob)).parent_path();
  return (Path(".") / folder / path / "").lexically_normal().parent_path();
}

Strings paths_in(const workspace::ProjectFiles& files, const LintCommand& command) {
  static const Pattern takes_no_value(R"(^[^-]|=|^(--|-l|--(check|diff|fix|cache|quiet|write|list-different|no-.*))$)");
  const auto commands = read_shell(command.script).commands;
  if (commands.size() != 1) return {};
  const Strings& words = commands.front().words;
  Strings paths;
  for (std::size_t i = 1; i < words.size(); ++i) {
    if (words[i].starts_with('-') || !takes_no_value.found_in(words[i - 1])) continue;
    const std::string path = path_of(command.folder, words[i]);
    if (path.empty() || path == ".") return {};
    if (files.has_folder(path) || files.has_file(path)) paths.push_back(path);
  }
  return paths;
}

}  // namespace

Strings linted_paths(const workspace::ProjectFiles& files, const std::vector<LintCommand>& commands) {
  Strings all;
  for (const auto& command : commands) {
    const Strings paths = paths_in(files, command);
    if (paths.empty()) return {};
    add_missing(all, paths);
  }
  return all;
}

}  // namespace korun::project
