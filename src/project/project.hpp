#pragma once

#include <atomic>

#include "config/policy.hpp"
#include "config/settings.hpp"
#include "domain/event.hpp"
#include "tickets/store/store.hpp"
#include "util/secrets/secrets.hpp"

namespace korun::project {

// Whoever calls an operation: the command line, and in time other faces.
struct Caller {
  Path folder;
  std::stop_token stop;
  Sink sink;
  std::function<bool(const std::string& question)> confirm;  // empty where nobody can be asked
};

// A project with its settings and policy read. Events reach the caller, and the journal once it is started.
class Project {
 public:
  // The nearest initialised folder at or above the caller's; failing that, the caller's own.
  static Result<std::unique_ptr<Project>> open(const Caller& caller, const config::SettingOverrides& overrides = {});
  static Result<std::unique_ptr<Project>> open_initialised(const Caller& caller);
  static Result<std::unique_ptr<Project>> open_exactly(const Caller& caller, const Path& folder,
                                                       const config::SettingOverrides& overrides = {});

  Project(const Caller& caller, Path project_folder, config::Settings project_settings, config::Policy project_policy);

  // Called before the first side effect, and not before: what fails earlier leaves no trace in the project.
  void start_journal() { journalling_ = true; }
  // The dotted keys that trust covers, with their values.
  Json sensitive() const;
  // Asks, or names `korun trust`, if sensitive keys have changed. With `to_run_commands`, also if it was never trusted.
  Result<> require_trust(bool to_run_commands = false);
  bool trusted() const { return trusted_; }
  Strings keys() const;
  // Those keys, and the secrets of the environment and the project's files. It stays up to date.
  Secrets secrets() const;
  // `name` is relative to the project. A link there, which a clone could bring, is refused.
  Result<> write_own_file(std::string_view name, std::string_view text,
                          Durability durability = Durability::synced) const;

  const Path folder;
  config::Settings settings;
  const config::Policy policy;
  const Context context;
  const tickets::Store store;

 private:
  Sink make_sink(const Caller& caller);

  std::function<bool(const std::string&)> confirm_;
  std::atomic<bool> journalling_ = false;
  bool trusted_ = false;
};

}  // namespace korun::project
