#pragma once

#include "run/fleet/broker.hpp"
#include "workspace/site.hpp"
#include "workspace/tree.hpp"

// Each snapshot is stored as a bundle of what it adds to the one before, and now and then whole. So the runner's work
// does not depend on the number of workers, and each worker fetches only the links that it lacks.
namespace korun::fleet {

// One thread at a time for each project. `project` is its name in the fleet.
Result<> upload_snapshot(const Broker& broker, const std::string& project, const workspace::Site& site,
                         const workspace::Tree& tree, const Scope& scope);
// Gives the bytes that it took.
Result<std::size_t> download_snapshot(const Broker& broker, const std::string& project, const workspace::Site& site,
                                      const ObjectId& tree, const Scope& scope);

std::size_t count_downloaded_snapshots(const workspace::Site& site);
// Nobody else may be using the store.
Result<> forget_snapshots_but(const workspace::Site& site, const workspace::Tree& kept);

}  // namespace korun::fleet
