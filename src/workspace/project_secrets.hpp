#pragma once

#include <map>
#include <mutex>
#include <unordered_set>

#include "config/tool_settings.hpp"
#include "util/secrets/secrets.hpp"
#include "workspace/listing.hpp"

namespace korun::workspace {

// The one set of secrets that a process has for a project: those of the environment, the settings, the ignored files
// and the files that are hidden from models. Every mask reads it, so what one part learns no other part lets through.
// The files are read when a snapshot is taken, and else when a mask needs them and the last look is a second old.
class ProjectSecrets final : public SecretSource {
 public:
  struct Setup {
    Strings keys;
    Json settings = Json::object();  // Settings::merged
    config::Policy policy;
    std::function<Needs()> needs;
  };

  // The same object for as long as the process lives.
  static std::shared_ptr<ProjectSecrets> of(const Path& project);
  explicit ProjectSecrets(Path project);

  // Call it whenever the settings have been read.
  void set_up(Setup setup);
  // Spares listing the checkout a second time.
  void read_files(const Site& site, const Listing& listing);

  std::shared_ptr<const std::vector<Secret>> secrets() override;
  bool is_public(const std::string& text) override;
  void read_files_named_in(std::string_view text) override;

  // The same secrets, without a look at the files. For text that korun itself has written.
  static Secrets known_of(const Path& project);

 private:
  class Known;

  // These need `files_mutex_`.
  void list_and_read_files();
  void read_listed(const Site& site, const Listing& listing);
  void read_one(const std::string& path, bool is_private = false);
  const config::PathRules& rules();

  void learn(const std::vector<Secret>& found);
  std::shared_ptr<const std::vector<Secret>> known();

  const Path project_;
  std::mutex files_mutex_;  // guards this group, and is taken before the other
  Setup setup_;
  std::optional<config::PathRules> rules_;
  Path root_;                                                     // the repository's, or else the project's folder
  std::unordered_set<std::string> ignored_;                       // files and folders
  std::map<std::pair<std::string, bool>, std::string> versions_;  // by the arguments of read_one
  std::map<std::string, bool> public_;
  std::chrono::steady_clock::time_point next_listing_;
  std::chrono::steady_clock::time_point next_search_;

  std::mutex mutex_;                                      // guards the rest
  std::map<std::string, bool> by_text_;                   // to Secret::may_be_ordinary
  std::shared_ptr<const std::vector<Secret>> published_;  // null when it is out of date
};

}  // namespace korun::workspace
