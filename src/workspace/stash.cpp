#include "workspace/stash.hpp"

namespace korun::workspace {

Result<std::vector<StashedFile>> stashed_files(const Repository& repository, const Scope& scope) {
  std::vector<StashedFile> files;
  const Path& common = repository.common_git_folder;
  if (!path_exists(common / "logs/refs/stash") && !path_exists(common / "reftable")) return files;
  const std::string stashes = TRY(ask_git(repository.root, {{"stash", "list", "-10", "--format=%H %ct"}}, scope));
  for (const auto line : split(stashes, '\n')) {
    const auto words = split(line, ' ');
    const Time time(std::chrono::seconds(parse_integer(words.at(1)).value_or(0)));
    const GitCall show{
        {"stash", "show", "--include-untracked", "--raw", "-z", "--no-abbrev", "--no-renames", std::string(words[0])}};
    const std::string listed = TRY(run_git(repository.root, show, scope)).out;
    const auto parts = split(listed, '\0');
    for (std::size_t at = 0; at + 1 < parts.size(); at += 2) {
      const auto fields = split(parts[at], ' ');
      const auto blob = [](std::string_view id) { return id.find_first_not_of('0') == id.npos ? "" : std::string(id); };
      files.push_back({std::string(parts[at + 1]), blob(fields.at(2)), blob(fields.at(3)), time});
    }
  }
  return files;
}

Result<std::string> first_stashed_file(const Repository& repository, const Patch& patch, Time since,
                                       const Scope& scope) {
  for (const auto& file : TRY(stashed_files(repository, scope))) {
    if (file.time < std::chrono::floor<std::chrono::seconds>(since) || find_by_path(patch, file.path) == nullptr)
      continue;
    // One that has changed again was applied and kept, or is past popping already.
    const GitCall status{{"--literal-pathspecs", "status", "--porcelain", "--", file.path}};
    if (TRY(ask_git(repository.root, status, scope)).empty()) return file.path;
  }
  return "";
}

}  // namespace korun::workspace
