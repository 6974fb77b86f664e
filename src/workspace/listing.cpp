#include "workspace/listing.hpp"

#include <mutex>

#include "util/core/pattern.hpp"

namespace korun::workspace {
namespace {

// Lists one repository, whose folder is `prefix` within the outermost.
class Lister {
 public:
  Lister(const Site& site, std::string prefix, const Scope& scope, Listing& listing)
      : site_(site), prefix_(std::move(prefix)), scope_(scope), listing_(listing) {}

  // Git would take longer to find the untracked files than the walk takes, so it is asked only about what that finds.
  Result<> run() {
    const auto tracked_text = TRY(ask_tracked());
    const Names tracked = split(*tracked_text, '\0');
    const Walked rest = TRY(take_named("", tracked));
    const std::string untracked_text = TRY(ask_untracked(rest));
    Names untracked = split(untracked_text, '\0');
    std::erase_if(untracked, is_dotenv);
    for (auto& name : untracked) name.remove_suffix(name.ends_with('/') ? 1 : 0);
    std::ranges::sort(untracked);
    return sort_rest(rest, tracked, untracked);
  }

 private:
  using Names = std::vector<std::string_view>;  // sorted

  static bool holds_any(const std::string& folder, const Names& names) {
    const std::string inside = folder + '/';
    const auto first = std::ranges::lower_bound(names, std::string_view(inside));
    return first != names.end() && first->starts_with(inside);
  }

  Result<std::string> ask(const Strings& flags) const {
    GitCall call{{"--literal-pathspecs", "ls-files", "-z"}};
    append(call.arguments, flags);
    return TRY(run_git(site_.repository.root / prefix_, call, scope_)).out;
  }

  // The checkout is listed around each of an agent's commands, and git's index seldom changes in between.
  Result<std::shared_ptr<const std::string>> ask_tracked() const {
    static std::mutex mutex;
    static std::string last_index;
    static std::shared_ptr<const std::string> last_answer;
    const std::string version = prefix_.empty() ? site_.repository.index_version() : "";
    const std::string index = site_.repository.root.native() + '\n' + version;
    const std::scoped_lock lock(mutex);
    if (version.empty() || index != last_index) {
      std::string answer = TRY(ask({"--cached"}));
      if (version.empty()) return std::make_shared<const std::string>(std::move(answer));
      last_answer = std::make_shared<const std::string>(std::move(answer));
      last_index = index;
    }
    return last_answer;
  }

  Result<std::string> ask_untracked(const Walked& rest) const {
    constexpr std::size_t most_named = 100;
    Strings never = {".git", ".planfile", ".koru"};
    append(never, site_.needs.dependency_folders);
    append(never, site_.needs.litter);
    Strings named = rest.others;
    for (const auto& file : rest.files) named.push_back(file.path);
    const Globs unwanted(never);
    std::erase_if(
        named, [&](const auto& path) { return unwanted.match(path) || is_own_file(site_.repository, prefix_ + path); });
    if (named.empty()) return "";
    Strings flags = {"--others", "--exclude-standard"};
    for (const auto& name : never) flags.push_back("--exclude=" + name);
    flags.emplace_back("--");
    if (named.size() <= most_named) append(flags, named);
    return ask(flags);
  }

  // Walks from `start`, which is empty or ends in a slash, through the folders that hold `names`. Lists the files
  // among them, and gives back all else that it met.
  Result<Walked> take_named(const std::string& start, const Names& names) {
    Walked walked = TRY(walk(site_.repository.root / prefix_ / start, [&](const std::string& path) {
      return !is_own_file(site_.repository, prefix_ + start + path) && holds_any(start + path, names);
    }));
    Walked rest;
    for (const auto& other : walked.others) rest.others.push_back(start + other);
    if (listing_.files.empty()) listing_.files.reserve(walked.files.size() + 100);
    auto next = std::ranges::lower_bound(names, std::string_view(start));
    for (auto& file : walked.files) {
      file.path.insert(0, start);
      while (next != names.end() && *next < file.path) ++next;
      if (next != names.end() && *next == file.path) {
        add(std::move(file), listing_.files);
      } else {
        rest.files.push_back(std::move(file));
      }
    }
    return rest;
  }

  void add(Walked::File file, std::vector<Walked::File>& to) const {
    file.path.insert(0, prefix_);
    if (!is_own_file(site_.repository, file.path)) to.push_back(std::move(file));
  }

  Result<> sort_rest(const Walked& rest, const Names& tracked, const Names& untracked) {
    const auto is_in = [](const Names& names, std::string_view path) {
      return std::ranges::binary_search(names, path);
    };
    for (const auto& file : rest.files)
      add(file, is_in(untracked, file.path) ? listing_.files : listing_.ignored_files);
    for (const auto& folder : rest.others) {
      const bool is_named = is_in(tracked, folder) || is_in(untracked, folder);
      if (is_own_file(site_.repository, prefix_ + folder)) continue;
      if (is_named && path_exists(site_.repository.root / prefix_ / folder / ".git")) {
        TRY(Lister(site_, prefix_ + folder + '/', scope_, listing_).run());
      } else if (holds_any(folder, untracked) && is_folder(site_.repository.root / prefix_ / folder)) {
        TRY(sort_rest(TRY(take_named(folder + '/', untracked)), tracked, untracked));
      } else {
        listing_.ignored_folders.push_back(prefix_ + folder);
      }
    }
    return {};
  }

  const Site& site_;
  std::string prefix_;
  const Scope& scope_;
  Listing& listing_;
};

}  // namespace

bool is_dotenv(std::string_view path) {
  static const Globs dotenv({".env", ".env.*", "*.env"});
  static const Globs sample({"*.example", "*.sample", "*.template", "*.dist"});
  return dotenv.match(path) && !sample.match(path);
}

Result<Listing> list_checkout(const Site& site, const Scope& scope) {
  Listing listing;
  TRY(Lister(site, "", scope, listing).run());
  auto& files = listing.files;
  const auto tracked_end = std::ranges::is_sorted_until(files, {}, &Walked::File::path);
  std::ranges::sort(tracked_end, files.end(), {}, &Walked::File::path);
  std::ranges::inplace_merge(files, tracked_end, {}, &Walked::File::path);
  return listing;
}

}  // namespace korun::workspace
