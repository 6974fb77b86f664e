#include "project/layers.hpp"

#include "lang/support_files.hpp"

namespace korun::project {
namespace {

std::string dependencies_in(const lang::Toolchain& toolchain, const workspace::ProjectFiles& files,
                            std::string_view path) {
  Strings regions;
  for (const auto& rule : toolchain.manifests) {
    if (rule.files.match(path)) append(regions, rule.regions_in(path, files.read(path)));
  }
  return join(regions, "\n");
}

Result<> copy_setup_inputs(const lang::Toolchain& toolchain, const workspace::ProjectFiles& files, const Path& folder) {
  Strings globs = toolchain.manifest_globs();
  append(globs, toolchain.setup->inputs);
  TRY(make_folders(folder));
  for (const auto& path : files.matching(Globs(globs))) {
    // Of a source file, the installer needs only to know that it is there.
    TRY(write_file(folder / path, toolchain.sources.match(path) ? "" : files.read(path), Durability::cached));
  }
  return {};
}

}  // namespace

Path layer_folder(const lang::Toolchain& toolchain, const workspace::ProjectFiles& files) {
  std::string all;
  for (const auto& path : files.matching(Globs(toolchain.manifest_globs()))) {
    all += fmt::format("{}\n{}\n", path, dependencies_in(toolchain, files, path));
  }
  return files.site().state / "layers" / toolchain.name / sha256_hex(all).substr(0, 24);
}

std::vector<const lang::Toolchain*> changed_dependencies(const Checks& checks, const workspace::ProjectFiles& before,
                                                         const workspace::ProjectFiles& after, const Patch& patch) {
  std::vector<const lang::Toolchain*> changed = checks.top_toolchains();
  std::erase_if(changed, [&](const lang::Toolchain* toolchain) {
    return std::ranges::all_of(patch, [&](const Change& change) {
      const auto path = workspace::in_project(before.site().repository, change.path);
      return dependencies_in(*toolchain, before, path) == dependencies_in(*toolchain, after, path);
    });
  });
  return changed;
}

std::string nested_dependency_change(const Checks& checks, const workspace::ProjectFiles& before,
                                     const workspace::ProjectFiles& after, const Patch& patch) {
  for (const auto& project : checks.projects) {
    for (const auto& change : project.folder.empty() ? Patch() : patch) {
      const auto path = workspace::in_project(before.site().repository, change.path);
      const auto differs = [&](const lang::Toolchain* toolchain) {
        const auto own = path.substr(project.folder.size());
        return dependencies_in(*toolchain, before.below(project.folder), own) !=
               dependencies_in(*toolchain, after.below(project.folder), own);
      };
      if (path.starts_with(project.folder) && std::ranges::any_of(project.toolchains, differs))
        return fmt::format("it changes the dependencies in {}, and was checked with those that are installed", path);
    }
  }
  return "";
}

Result<> install_layer(const lang::Toolchain& toolchain, const Checks& checks, const workspace::Sandbox& sandbox,
                       const workspace::ProjectFiles& before, const workspace::ProjectFiles& after,
                       const Context& context) {
  const workspace::Site& site = after.site();
  const FileLock turn = TRY(FileLock::acquire(site.state / "layers/lock", context.stop));
  const Path layer = layer_folder(toolchain, after);
  if (path_exists(layer)) return {};
  context.progress("installing its dependencies");
  const lang::SetupRow& setup = *toolchain.setup;
  const Path work = site.state / "layers/work";
  TRY(remove_tree(work));
  TRY(copy_setup_inputs(toolchain, before, work / "before"));
  TRY(copy_setup_inputs(toolchain, after, work / "after"));
  for (const auto& folder : {work / "layer", work / "cache", layer.parent_path()}) TRY(make_folders(folder));
  TRY(lang::write_support_files(work));
  Path installed = layer_folder(toolchain, before);
  if (!path_exists(installed) && !setup.folder.empty()) installed = real_path(site.repository.project / setup.folder);

  // The checkout is covered, but for the folders that hold the project's tools.
  TRY(make_folders(work / "checkout"));
  std::vector<workspace::Mount> mounts = {{workspace::Mount::Kind::writable, work / "checkout", site.repository.root},
                                          {workspace::Mount::Kind::writable, work, work},
                                          {workspace::Mount::Kind::read_only, installed, installed}};
  for (const auto& name : toolchain.program_folders) {
    const Path tools = (site.repository.project / name).parent_path();
    mounts.push_back({workspace::Mount::Kind::read_only, tools, tools});
  }
  append(mounts, plain_command_env(checks).mounts);
  const config::Access access{.network = true, .read = setup.read, .env = setup.variables};
  Command command{.argv = {"sh", "-c", setup.run}, .cwd = work / "after", .environment = sandbox.environment(access)};
  if (checks.environment.contains("PATH")) {
    command.environment["PATH"] = replace_all(checks.environment.at("PATH"), "{root}", site.repository.root.native());
  }
  command.environment.insert({{"KORUN_LAYER", work / "layer"},
                              {"KORUN_BEFORE", work / "before"},
                              {"KORUN_INSTALLED", installed},
                              {"KORUN_FILES", work}});
  const Exit exit = TRY(sandbox.run(command, access, work / "cache", mounts, context));
  if (!exit.succeeded()) return fail(Fault::bad_input, "{}", printable(head_and_tail(trim(exit.out), 3000)));
  if (rename((work / "layer").c_str(), layer.c_str()) != 0) return fail_errno("keep", layer);
  return remove_tree(work);
}

CommandEnv plain_command_env(const Checks& checks, const lang::Gate* gate) {
  CommandEnv command_env{gate == nullptr || (!gate->sources && gate->folder.empty()) ? checks.environment
                                                                                     : gate->environment};
  for (const auto& folder : checks.tool_folders)
    command_env.mounts.push_back({workspace::Mount::Kind::read_only, folder, folder});
  return command_env;
}

CommandEnv command_env_of(const Checks& checks, const workspace::ProjectFiles& files, const workspace::Slot& slot,
                          const lang::Gate* gate) {
  CommandEnv command_env = plain_command_env(checks, gate);
  for (const lang::Toolchain* toolchain : checks.top_toolchains()) {
    if (!is_folder(files.site().state / "layers" / toolchain->name)) continue;
    const Path layer = layer_folder(*toolchain, files);
    if (!is_folder(layer)) continue;
    const lang::SetupRow& setup = *toolchain->setup;
    const Path target = !setup.folder.empty() ? slot.seen_project() / setup.folder : layer;
    command_env.mounts.push_back({workspace::Mount::Kind::copy_on_write, layer, target});
    for (const auto& [name, value] : setup.environment) {
      set_variable(command_env.environment, name, replace_all(value, "{layer}", layer.native()));
    }
  }
  return command_env;
}

}  // namespace korun::project
