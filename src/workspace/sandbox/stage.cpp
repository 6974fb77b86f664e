#include "workspace/sandbox/stage.hpp"

#include "workspace/sandbox/slot_files.hpp"

namespace korun::workspace {

Path Stage::seen_project() const {
  const std::string& prefix = site.repository.prefix;
  return prefix.empty() ? seen_root() : (seen_root() / prefix).parent_path();
}

Result<Exit> Stage::run(const SlotCommand& command, const std::vector<Mount>& mounts, const Scope& scope) const {
  const Path own_folders = sandbox.enabled() ? inside_sandbox : folder;
  Environment environment = sandbox.environment(command.access);
  if (command.as_for_the_user) {
    if (variable("NO_COLOR").empty()) environment.erase("NO_COLOR");
    environment["TERM"] = variable("TERM").empty() ? "xterm" : variable("TERM");
  }
  for (auto [name, value] : command.environment) {
    value = replace_all(value, "{exchange}", (own_folders / "exchange").native());
    value = replace_all(value, "{build}", (own_folders / "build").native());
    value = replace_all(value, "{project}", seen_project().native());
    environment[name] = replace_all(value, "{root}", seen_root().native());
  }
  const Path caches = site.state / "caches" / cache;
  TRY(make_folders(caches));
  std::vector<Mount> all = {
      {command.read_only ? Mount::Kind::read_only : Mount::Kind::writable, files, site.repository.root},
      {Mount::Kind::writable, folder / "exchange", inside_sandbox / "exchange"},
      {Mount::Kind::writable, folder / "build", inside_sandbox / "build"}};
  append(all, mounts);
  for (const auto& mount : command.mounts) {
    std::erase_if(all, [&](const Mount& each) { return each.target == mount.target; });
    all.push_back(mount);
    if (!sandbox.enabled() && mount.kind == Mount::Kind::copy_on_write && mount.source != mount.target)
      TRY(place_content(mount.target, {FileMode::link, mount.source}));
  }
  return sandbox.run({.argv = command.argv,
                      .cwd = seen_project(),
                      .environment = std::move(environment),
                      .input = command.input,

                      .timeout = command.timeout,
                      .streams = command.streams,
                      .output_limit = command.output_limit,
                      .on_output = command.on_output,
                      .input_fd = command.input_fd},
                     command.access, caches, all, scope);
}

}  // namespace korun::workspace
