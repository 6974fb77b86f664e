#include "workspace/sandbox/tool_roots.hpp"

#include <unistd.h>

namespace korun::workspace {
namespace {

// "~/a" or "$NAME/a"; empty if the variable is not set.
Path expand_root(std::string_view root) {
  const std::string_view head = root.substr(0, root.find('/'));
  const std::string base = head == "~" ? home_folder().string() : variable(std::string(head.substr(1)));
  return base.empty() ? Path() : Path(base + std::string(root.substr(head.size())));
}

// ~/.local and the like have bin and lib too, but hold much that is no tool.
bool is_installation(const Path& folder) {
  const bool shared = folder == home_folder() / ".local" || path_exists(folder / ".git");
  return !shared && (is_folder(folder / "lib") || is_folder(folder / "libexec") || path_exists(folder / "pyvenv.cfg"));
}

// A virtualenv's python is a chain of links that ends in another installation.
void add_program_folder(const Path& folder, std::vector<Path>& roots) {
  for (Path bin = folder, program = folder / "python3"; roots.size() < 1000; bin = program.parent_path()) {
    roots.push_back(is_installation(bin.parent_path()) ? bin.parent_path() : bin);
    std::error_code not_a_link;
    const Path target = std::filesystem::read_symlink(program, not_a_link);
    if (not_a_link) return;
    program = (bin / target).lexically_normal();
  }
}

// Of a program that is a link, only the file itself is shown, unless it is part of an installation or an npm package.
void add_linked_programs(const Path& folder, std::vector<Path>& roots) {
  std::error_code error;
  for (std::filesystem::directory_iterator entry(folder, error), end; !error && entry != end; entry.increment(error)) {
    std::error_code gone;
    if (!entry->is_symlink(gone) || !entry->is_regular_file(gone) || access(entry->path().c_str(), X_OK) != 0) continue;
    const Path program = real_path(entry->path());
    const std::size_t packages = program.native().find("/node_modules/");
    const Path above = program.parent_path().parent_path();
    roots.push_back(packages != std::string::npos ? Path(program.native().substr(0, packages)) / "node_modules"
                    : program.parent_path().filename() == "bin" && is_installation(above) ? above
                                                                                          : program);
  }
}

}  // namespace

bool is_hidden(const Path& path, const std::vector<Path>& hidden) {
  return std::ranges::any_of(hidden, [&](const Path& folder) { return is_inside(path, folder); });
}

std::vector<Path> find_tool_roots(const Repository& repository, const Needs& needs, const std::vector<Path>& hidden) {
  std::vector<Path> candidates;
  const std::string search_path = variable("PATH");
  for (auto folder : split(search_path, ':')) {
    while (folder.ends_with('/')) folder.remove_suffix(1);
    add_program_folder(Path(folder).lexically_normal(), candidates);
    // The system's own folders are large, and a clone may have brought links into the repository's.
    const bool is_users = is_hidden(Path(folder), hidden) || folder == "/usr/local/bin";
    if (is_users && !is_inside(folder, repository.root)) add_linked_programs(folder, candidates);
  }
  for (const auto& root : needs.tool_roots) candidates.push_back(expand_root(root).lexically_normal());
  for (const auto& name : needs.dependency_folders) {
    // A link that a clone brought along must not open up the home folder, so only an interpreter's is followed.
    const Path python = real_path(repository.project / name / "bin/python3");
    if (python.filename().string().starts_with("python") && path_exists(python)) {
      add_program_folder(repository.project / name / "bin", candidates);
      add_program_folder(real_path(repository.project / name) / "bin", candidates);
    }
  }
  for (std::size_t each = candidates.size(); each-- > 0;) {
    if (candidates[each].is_absolute()) candidates.push_back(real_path(candidates[each]));
  }
  std::ranges::sort(candidates);
  std::vector<Path> roots;
  for (const auto& path : candidates) {
    const bool opens_too_much =
        std::ranges::any_of(hidden, [&](const Path& folder) { return is_inside(folder, path); });
    if (!is_hidden(path, hidden) || opens_too_much || is_inside(path, repository.root) || is_hidden(path, roots))
      continue;
    if (path_exists(path)) roots.push_back(path);
  }
  return roots;
}

}  // namespace korun::workspace
