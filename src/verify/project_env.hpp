#pragma once

#include <list>
#include <mutex>

#include "domain/event.hpp"
#include "domain/target.hpp"
#include "project/checks.hpp"
#include "verify/gate_runner.hpp"
#include "workspace/sandbox/sandbox.hpp"
#include "workspace/snapshot.hpp"

namespace korun::verify {

// What gates have shown so far in this process. It is not stored, as the machine's tools may differ next time.
class GateMemory {
 public:
  // The report for `key`, from `run` if there is none yet. Threads that ask for the same key wait for one run.
  Result<Report> recall(const std::string& key, const std::function<Result<Report>()>& run);
  void remember(const std::string& key, const Report& report);

  // It keeps a few trees' reports of that many gates.
  void make_room_for(std::size_t gates);
  // Empty if that failure has not been looked into.
  std::optional<std::string> lack_of(const std::string& gate, const Item& item) const;
  void note_lack(const std::string& gate, const Item& item);
  Flaky flaky() const;
  void add_flaky(const Flaky& more);

  // Files that merely running the tests writes. A lane that ran them did not mean to change these.
  std::set<std::string> by_products() const;
  void add_by_product(const std::string& path);

 private:
  struct Known {
    std::string key;
    std::mutex running;
    std::optional<Report> report;  // guarded by `running`
  };
  std::shared_ptr<Known> find(const std::string& key);

  mutable std::mutex mutex_;                 // guards all below
  std::list<std::shared_ptr<Known>> known_;  // the latest used first
  std::size_t capacity_ = 64;
  std::map<std::string, std::string> lacks_;
  Flaky flaky_;
  std::set<std::string> by_products_;
};

struct ProjectEnv;

// Runs each gate in a judge's slot of its own, from a clean tree. The references must outlive it.
std::unique_ptr<GateRunner> sandboxed_runner(const ProjectEnv& env, const workspace::Snapshot& snapshot,
                                             const Context& context);

// What all attempts on one project share. Threads may use it at once.
struct ProjectEnv {
  workspace::Site site;
  workspace::Sandbox sandbox;
  project::Checks checks;
  config::Policy policy;
  Globs unseen;             // files that no prompt may quote
  bool may_install = true;  // dependencies, from their registries
  std::function<decltype(sandboxed_runner)> make_runner = sandboxed_runner;
  mutable GateMemory memory;
};

Result<Globs> unseen_files(const config::Settings& settings, const config::Policy& policy);

}  // namespace korun::verify
