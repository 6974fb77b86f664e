#include "workspace/ignored_search.hpp"

#include <deque>

#include "util/core/pattern.hpp"
#include "util/secrets/secret_finder.hpp"

namespace korun::workspace {
namespace {

constexpr std::size_t most_searched_names = 100'000;
constexpr std::size_t most_others_in_a_folder = 50;

struct SearchQuota {
  std::size_t files;
  std::int64_t bytes;  // of the files over 16 KiB

  bool take(std::int64_t size) {
    const std::int64_t counted = size > (std::int64_t{16} << 10U) ? size : 0;
    if (files == 0 || counted > bytes || size > largest_searched_file) return false;
    --files;
    bytes -= counted;
    return true;
  }
};

struct SearchQuotas {
  SearchQuota for_secrets{2000, std::int64_t{8} << 20U};
  SearchQuota for_settings{1000, std::int64_t{2} << 20U};
  SearchQuota for_others{1000, std::int64_t{2} << 20U};

  SearchQuota& of(std::string_view path) {
    if (!is_named_for_settings(path)) return for_others;
    return is_named_for_secrets(path) ? for_secrets : for_settings;
  }
};

class IgnoredSearch {
 public:
  explicit IgnoredSearch(const Site& site) : root_(site.repository.root), built_(site.needs.rebuilt) {
    Strings skipped = {".git"};
    append(skipped, site.needs.dependency_folders);
    append(skipped, site.needs.litter);
    skipped_ = Globs(skipped);
  }

  Strings run(const Strings& folders) {
    waiting_.assign(folders.begin(), folders.end());
    for (; !waiting_.empty() && names_ < most_searched_names; waiting_.pop_front()) {
      if (!skipped_.match(waiting_.front())) look_into(waiting_.front() + '/');
    }
    return std::move(files_);
  }

 private:
  void look_into(const std::string& folder) {
    if (path_exists(root_ / folder / "pyvenv.cfg")) return;
    // One huge folder leaves a share to the others.
    const std::size_t last_name = names_ + (most_searched_names / 4);
    std::size_t others = built_.match(folder) ? most_others_in_a_folder : 0;
    std::error_code error;
    for (std::filesystem::directory_iterator entry(root_ / folder, error), end;
         !error && entry != end && ++names_ < last_name; entry.increment(error)) {
      const std::string& whole = entry->path().native();
      std::string path = folder + whole.substr(whole.rfind('/') + 1);
      std::error_code gone;
      if (!entry->is_symlink(gone) && entry->is_directory(gone)) {
        waiting_.push_back(std::move(path));
        continue;
      }
      SearchQuota& quota = quotas_.of(path);
      if (quota.files == 0 || (&quota == &quotas_.for_others && ++others > most_others_in_a_folder)) continue;
      if (quota.take(stamp_of(entry->path()).value_or(Stamp()).size)) files_.push_back(std::move(path));
    }
  }

  Path root_;
  Globs built_;
  Globs skipped_;
  std::deque<std::string> waiting_;
  Strings files_;
  std::size_t names_ = 0;
  SearchQuotas quotas_;
};

}  // namespace

Strings files_to_search(const std::vector<Walked::File>& files) {
  static const Pattern compiled(R"(\.([oad]|so|pyc|class|obj|lo)$)");
  SearchQuotas quotas;
  Strings chosen;
  for (const auto& [path, stamp] : files) {
    if (!compiled.found_in(path) && quotas.of(path).take(stamp.size)) chosen.push_back(path);
  }
  return chosen;
}

Strings files_to_search_in_folders(const Site& site, const Listing& listing) {
  const bool has_only_git = listing.ignored_folders.empty() || listing.ignored_folders == Strings{".git"};
  return has_only_git ? Strings() : IgnoredSearch(site).run(listing.ignored_folders);
}

}  // namespace korun::workspace
