#include "project/gate_survey.hpp"

#include "util/os/temporary.hpp"
#include "workspace/snapshot.hpp"

namespace korun {

Result<Checks> peek_at_gates(const Repository& repository, const Settings& settings, const Policy& policy,
                             const std::stop_token& stop) {
  const TemporaryFolder scratch = TRY(TemporaryFolder::make());
  const Site site{repository, scratch.path(), ObjectStore(scratch.path() / "store"), toolchain_needs()};
  TRY(site.objects.prepare());
  const Snapshot snapshot = TRY(take_snapshot(site, {}, {stop}));
  Checks checks = TRY(detect_checks(ProjectFiles(site, snapshot.tree), settings, policy));
  TRY(obey_topology(repository.project, checks));
  return checks;
}

}  // namespace korun
