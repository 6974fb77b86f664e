#include "verify/project_env.hpp"
#include "verify/run.hpp"

namespace korun::verify {
namespace {

class SandboxedRunner : public GateRunner {
 public:
  SandboxedRunner(const ProjectEnv& env, const workspace::Snapshot& snapshot, const Context& context)
      : env_(env), snapshot_(snapshot), context_(context) {}

  Result<Report> run(const lang::Gate& gate, const workspace::Tree& tree, const Strings& units) override {
    context_.progress(fmt::format("running {}{}", gate.tool, units.empty() ? "" : " on " + units.front()));
    if (!slot_) slot_.emplace(TRY(workspace::Slot::lease(env_.site, env_.sandbox, workspace::Slot::Role::judge)));
    if (std::exchange(untouched_, std::nullopt) != tree.id()) TRY(slot_->reset(snapshot_, tree));
    const workspace::ProjectFiles files(env_.site, tree);
    const project::CommandEnv command_env = project::command_env_of(env_.checks, files, *slot_, &gate);
    Report report = TRY(run_gate(*slot_, {gate, units, files, command_env, snapshot_.secrets}, context_));
    if (!slot_->was_written()) {
      if (gate.lists_findings()) untouched_ = tree.id();
    } else if (tree.id() == snapshot_.tree.id() && units.empty() && report.over_limit.empty()) {
      for (const auto& change : slot_->capture(context_).value_or(Patch())) {
        if (!env_.checks.is_source(change.path)) env_.memory.add_by_product(change.path);
      }
    }
    return report;
  }

  Result<> install(const lang::Toolchain& toolchain, const workspace::Tree& tree) override {
    return project::install_layer(toolchain, env_.checks, env_.sandbox, {env_.site, snapshot_.tree}, {env_.site, tree},
                                  context_);
  }

 private:
  const ProjectEnv& env_;
  const workspace::Snapshot& snapshot_;
  const Context& context_;
  std::optional<workspace::Slot> slot_;
  std::optional<ObjectId> untouched_;  // the tree in the slot, while only linters have run there, and written nothing
};

}  // namespace

std::unique_ptr<GateRunner> sandboxed_runner(const ProjectEnv& env, const workspace::Snapshot& snapshot,
                                             const Context& context) {
  return std::make_unique<SandboxedRunner>(env, snapshot, context);
}

}  // namespace korun::verify
