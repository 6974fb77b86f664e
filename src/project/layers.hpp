#pragma once

#include "domain/event.hpp"
#include "project/checks.hpp"
#include "workspace/sandbox/slot.hpp"

// A candidate that changes a dependency manifest is judged with a layer of packages that korun installs for it. The
// user's own virtualenv, node_modules and caches are never written.
namespace korun::project {

// What a slot's commands need to find the project's tools and dependencies.
struct CommandEnv {
  Environment environment;
  std::vector<workspace::Mount> mounts;
};

// The toolchains whose dependencies differ between the two.
std::vector<const lang::Toolchain*> changed_dependencies(const Checks& checks, const workspace::ProjectFiles& before,
                                                         const workspace::ProjectFiles& after, const Patch& patch);

// korun installs only for the top project. If the patch changes the dependencies of another, this says so.
std::string nested_dependency_change(const Checks& checks, const workspace::ProjectFiles& before,
                                     const workspace::ProjectFiles& after, const Patch& patch);

// Where the layer for these files' manifests is, or would be.
Path layer_folder(const lang::Toolchain& toolchain, const workspace::ProjectFiles& files);

// Runs the toolchain's setup command, which has the network but sees only the manifests. Does nothing if the layer
// exists. Fault::bad_input, with the command's output, if that fails.
Result<> install_layer(const lang::Toolchain& toolchain, const Checks& checks, const workspace::Sandbox& sandbox,
                       const workspace::ProjectFiles& before, const workspace::ProjectFiles& after,
                       const Context& context);

// With no layer.
CommandEnv plain_command_env(const Checks& checks, const lang::Gate* gate = nullptr);
// With the layers that exist for these files' manifests.
CommandEnv command_env_of(const Checks& checks, const workspace::ProjectFiles& files, const workspace::Slot& slot,
                          const lang::Gate* gate = nullptr);

}  // namespace korun::project
