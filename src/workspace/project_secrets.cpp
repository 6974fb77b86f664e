#include "workspace/project_secrets.hpp"

#include <climits>

#include "util/os/file_identity.hpp"
#include "util/secrets/secret_finder.hpp"
#include "util/secrets/secret_words.hpp"
#include "workspace/ignored_search.hpp"

namespace korun::workspace {
namespace {

using SteadyClock = std::chrono::steady_clock;

// Looking for secrets gets one part in so many of the time, at most.
constexpr int search_share = 20;

// The files that hold `text`: those of git's index, or with `untracked` all that are not ignored. None if git fails.
Strings files_holding(const Path& root, const std::string& text, bool untracked) {
  // On standard input, as any user can read a command line.
  GitCall call{
      .arguments = {"grep", "--no-color", "-I", "-l", "-z", "-F", "-f", "-", untracked ? "--untracked" : "--cached"},
      .input = text + "\n",
      .highest_good_code = 1};
  if (text.size() < shortest_embedded_secret) call.arguments.emplace_back("-w");
  const std::string names = run_git(root, call, {}).value_or(Exit()).out;
  const auto paths = split(names, '\0');
  return {paths.begin(), paths.end()};
}

}  // namespace

class ProjectSecrets::Known final : public SecretSource {
 public:
  explicit Known(std::shared_ptr<ProjectSecrets> all) : all_(std::move(all)) {}
  std::shared_ptr<const std::vector<Secret>> secrets() override { return all_->known(); }
  bool is_public(const std::string& text) override { return all_->is_public(text); }
  void read_files_named_in(std::string_view text) override { all_->read_files_named_in(text); }

 private:
  std::shared_ptr<ProjectSecrets> all_;
};

std::shared_ptr<ProjectSecrets> ProjectSecrets::of(const Path& project) {
  static std::mutex mutex;
  static std::map<Path, std::shared_ptr<ProjectSecrets>> all;
  const Path folder = real_path(project);
  const std::scoped_lock lock(mutex);
  auto& secrets = all[folder];
  if (!secrets) secrets = std::make_shared<ProjectSecrets>(folder);
  return secrets;
}

Secrets ProjectSecrets::known_of(const Path& project) { return Secrets(std::make_shared<Known>(of(project))); }

ProjectSecrets::ProjectSecrets(Path project) : project_(std::move(project)), root_(project_) {
  learn(secrets_in_environment());
}

void ProjectSecrets::set_up(Setup setup) {
  for (const auto& key : setup.keys) learn(secrets_of_key(key));
  for (const auto& [name, server] : field(setup.settings, "mcp").items()) {
    for (const char* key : {"env", "headers", "url"}) learn(secrets_in_json(field(server, key)));
  }
  const std::scoped_lock lock(files_mutex_);
  if (setup.settings != setup_.settings || setup.policy.forbidden_paths != setup_.policy.forbidden_paths) {
    rules_.reset();
    next_listing_ = {};
  }
  setup_ = std::move(setup);
}

const config::PathRules& ProjectSecrets::rules() {
  if (!rules_)
    rules_.emplace(setup_.policy, config::read_tool_settings(setup_.settings).value_or(config::ToolSettings()));
  return *rules_;
}

void ProjectSecrets::learn(const std::vector<Secret>& found) {
  const std::scoped_lock lock(mutex_);
  for (const auto& [text, may_be_ordinary] : found) {
    const auto [entry, is_new] = by_text_.emplace(text, may_be_ordinary);
    if (is_new || (entry->second && !may_be_ordinary)) published_.reset();
    entry->second = entry->second && may_be_ordinary;
  }
}

std::shared_ptr<const std::vector<Secret>> ProjectSecrets::known() {
  const std::scoped_lock lock(mutex_);
  if (published_) return published_;
  std::vector<Secret> all;
  all.reserve(by_text_.size());
  for (const auto& [text, may_be_ordinary] : by_text_) all.push_back({text, may_be_ordinary});
  return published_ = std::make_shared<const std::vector<Secret>>(std::move(all));
}

std::shared_ptr<const std::vector<Secret>> ProjectSecrets::secrets() {
  if (const std::scoped_lock lock(files_mutex_); SteadyClock::now() >= next_listing_) list_and_read_files();
  return known();
}

void ProjectSecrets::list_and_read_files() {
  const auto start = SteadyClock::now();
  const auto repository = find_repository(project_);
  const Site site{repository.value_or(Repository{project_, project_}), "", ObjectStore(""),
                  setup_.needs ? setup_.needs() : Needs()};
  auto listing = repository ? list_checkout(site, {}) : std::unexpected(repository.error());
  if (!listing) {
    // Nothing says what is ignored, so the names decide.
    listing = Listing();
    for (const auto& name : names_in(project_)) {
      if (is_named_for_settings(name)) listing->ignored_files.push_back({site.repository.prefix + name});
    }
  }
  read_listed(site, *listing);
  next_listing_ = std::max(next_listing_, start + ((SteadyClock::now() - start) * search_share));
}

void ProjectSecrets::read_files(const Site& site, const Listing& listing) {
  const std::scoped_lock lock(files_mutex_);
  read_listed(site, listing);
}

void ProjectSecrets::read_listed(const Site& site, const Listing& listing) {
  const std::string& prefix = site.repository.prefix;
  const auto is_hidden = [&](std::string_view path) {
    return rules().hidden(path.starts_with(prefix) ? path.substr(prefix.size()) : path);
  };
  root_ = site.repository.root;
  ignored_ = {listing.ignored_folders.begin(), listing.ignored_folders.end()};
  for (const auto& file : listing.ignored_files) ignored_.insert(file.path);
  for (const auto& path : files_to_search(listing.ignored_files)) read_one(path, is_hidden(path));
  for (const auto& name : names_in(project_ / ".koru/keys"))
    read_one(fmt::format("{}.koru/keys/{}", prefix, name), true);
  // Git's history holds these too, and a test may print one.
  std::vector<Walked::File> hidden;
  std::ranges::copy_if(listing.files, std::back_inserter(hidden), is_hidden, &Walked::File::path);
  for (const auto& path : files_to_search(hidden)) read_one(path, true);
  if (const auto start = SteadyClock::now(); start >= next_search_) {
    for (const auto& path : files_to_search_in_folders(site, listing)) read_one(path, is_hidden(path));
    next_search_ = start + ((SteadyClock::now() - start) * search_share);
  }
  next_listing_ = SteadyClock::now() + std::chrono::seconds(1);
}

void ProjectSecrets::read_one(const std::string& path, bool is_private) {
  const std::string version = file_version(root_ / path);
  if (std::exchange(versions_[{path, is_private}], version) == version) return;
  learn(secrets_in_file(path, read_file(root_ / path, largest_searched_file).value_or(""), is_private));
}

void ProjectSecrets::read_files_named_in(std::string_view text) {
  static const Pattern word(R"([^\s"'`;|&<>()=:]*[./][^\s"'`;|&<>()=:]+)");
  constexpr std::size_t most_bytes = std::size_t{32} << 10U;
  std::set<std::string_view> names = {first_line(text).substr(0, PATH_MAX)};
  for (const auto& found : word.find_all(text.substr(0, most_bytes))) names.insert(found[0]);
  const std::scoped_lock lock(files_mutex_);
  for (const auto name : names) {
    const Path path = (project_ / name).lexically_normal().lexically_relative(root_);
    Path ignored = path;
    while (!ignored.empty() && !ignored_.contains(ignored)) ignored = ignored.parent_path();
    // The source of installed packages shows in every traceback, and holds nobody's password.
    const bool is_worth_it = ignored == path || !is_named_as_code(path.native());
    if (!ignored.empty() && is_worth_it && path_exists(root_ / path)) read_one(path);
  }
}

bool ProjectSecrets::is_public(const std::string& text) {
  const std::scoped_lock lock(files_mutex_);
  if (const auto known = public_.find(text); known != public_.end()) return known->second;
  const auto is_source = [&](const std::string& name) {
    const std::string path = (root_ / name).lexically_relative(project_);
    const auto parts = split(name, '/');
    return !rules().hidden(path) && !is_dotenv(name) && !has(parts, ".planfile") && !has(parts, ".koru");
  };
  // An agent can copy a secret into a file, but cannot stage it. So only for a plain word do all files count.
  const bool is_plain_word = has_only_letters(text) && text.size() <= 12;
  return public_[text] = (text.contains('/') && path_exists(project_ / text)) ||
                         std::ranges::any_of(files_holding(root_, text, is_plain_word), is_source);
}

}  // namespace korun::workspace
