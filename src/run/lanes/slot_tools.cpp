#include "run/lanes/slot_tools.hpp"

namespace korun::lanes {

std::vector<workspace::Mount> guard_mounts(const workspace::Stage& stage, const Strings& paths,
                                           const config::PathRules& rules) {
  const workspace::Repository& repository = stage.site.repository;
  const Globs dependencies(stage.site.needs.dependency_folders);
  const auto is_guarded = [&](std::string_view path) {
    return path != repository.prefix && !repository.prefix.starts_with(path) &&
           (rules.hidden(workspace::in_project(repository, path)) ||
            rules.read_only(workspace::in_project(repository, path)));
  };
  std::set<std::string> hidden;
  std::set<std::string> read_only;
  for (const auto& path : paths) {
    if (!is_guarded(path) || dependencies.match(path)) continue;
    // One mount covers all of the outermost folder that a rule names.
    for (std::size_t end = path.find('/');; end = path.find('/', end + 1)) {
      const std::string part = end == std::string::npos ? path : path.substr(0, end + 1);
      const bool hides = is_guarded(part) && rules.hidden(workspace::in_project(repository, part));
      if (is_guarded(part) && (hides || read_only.empty() || !part.starts_with(*read_only.rbegin())))
        (hides ? hidden : read_only).insert(part);
      if (hides || part.size() == path.size()) break;
    }
  }
  std::vector<workspace::Mount> mounts;
  for (const auto& [kind, names] :
       {std::pair(workspace::Mount::Kind::read_only, &read_only), std::pair(workspace::Mount::Kind::hidden, &hidden)}) {
    for (const auto& name : *names) {
      // A mount follows a link, so it is laid where that leads.
      const Path source = real_path(stage.files / name.substr(0, name.find_last_not_of('/') + 1));
      const bool is_here = is_inside(source, stage.files) && source != stage.files;
      if (is_here) mounts.push_back({kind, source, repository.root / source.lexically_relative(stage.files)});
      if (!is_here && kind == workspace::Mount::Kind::hidden && !is_folder(source))
        mounts.push_back({kind, source, source});
    }
  }
  return mounts;
}

Strings paths_in(const workspace::Tree& tree) {
  Strings paths;
  paths.reserve(tree.entries().size());
  for (const auto& entry : tree.entries()) paths.push_back(entry.path);
  return paths;
}

workspace::SlotCommand shell_command(const tools::ShellCall& call, const project::CommandEnv& command_env) {
  return {.argv = {"bash", "-c", call.script},
          .environment = command_env.environment,
          .access = {.network = call.network},
          .timeout = call.timeout,
          .on_output = call.on_output,
          .mounts = command_env.mounts,
          .read_only = call.read_only,
          .input = call.input};
}

}  // namespace korun::lanes
