#include "project/gate_survey.hpp"

#include "util/os/temporary.hpp"
#include "workspace/snapshot.hpp"

namespace korun::project {

Result<Checks> peek_at_gates(const workspace::Repository& repository, const config::Settings& settings,
                             const config::Policy& policy, const std::stop_token& stop) {
  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  const workspace::Site site{repository, scratch.path(), workspace::ObjectStore(scratch.path() / "store"),
                             lang::toolchain_needs()};
  TRY(site.objects.prepare());
  const workspace::Snapshot snapshot = TRY(workspace::take_snapshot(site, {}, {stop}));
  Checks checks = TRY(detect_checks(workspace::ProjectFiles(site, snapshot.tree), settings, policy));
  TRY(obey_topology(repository.project, checks));
  return checks;
}

}  // namespace korun::project
