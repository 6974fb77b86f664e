#include "workspace/snapshot.hpp"

#include <future>

#include "base/parallel.hpp"
#include "base/pattern.hpp"
#include "workspace/stamps.hpp"

namespace korun {
namespace {

constexpr std::int64_t max_copied_size = std::int64_t{1} << 20U;
constexpr std::size_t max_carried = 500;

Path checkout_stamps(const Site& site) { return site.state / "checkout.stamps"; }

bool is_dotenv(std::string_view path) {
  static const Globs dotenv({".env", ".env.*", "*.env"});
  static const Globs sample({"*.example", "*.sample", "*.template", "*.dist"});
  return dotenv.match(path) && !sample.match(path);
}

// Tracked files, and untracked ones that are not ignored. A nested repository appears as its folder.
Result<Strings> list_with_git(const Site& site, const std::string& prefix, const Scope& scope) {
  GitCall call{{"ls-files", "-z", "-t", "--cached", "--others", "--exclude-standard"}};
  for (const auto& names : {site.needs.dependency_folders, site.needs.litter, Strings{".planfile", ".koru"}}) {
    for (const auto& name : names) call.arguments.push_back("--exclude=" + name);
  }
  const std::string listed = TRY(run_git(site.repository.root / prefix, call, scope)).out;
  Strings paths;
  for (auto line : split(listed, '\0')) {
    if (line.starts_with('?') && is_dotenv(line.substr(2))) continue;
    if (line.ends_with('/')) line.remove_suffix(1);
    paths.emplace_back(prefix).append(line.substr(2));
  }
  std::erase_if(paths, [&](const auto& path) { return is_own_file(site.repository, path); });
  // Git gives two sorted runs: the untracked, then the tracked.
  std::ranges::inplace_merge(paths, std::ranges::is_sorted_until(paths));
  return paths;
}

struct Sorted {
  std::vector<Walked::File> listed;
  std::vector<Walked::File> ignored_files;
  Strings ignored_folders;
};

Result<> sort_files(const Site& site, const std::string& prefix, const Scope& scope, Sorted& sorted) {
  const Strings listed = TRY(list_with_git(site, prefix, scope));
  const Path folder = site.repository.root / prefix;
  Walked walked = TRY(walk(folder, [&](const std::string& path) {
    const std::string inside = prefix + path + '/';
    const auto first = std::ranges::lower_bound(listed, inside);
    return first != listed.end() && first->starts_with(inside);
  }));
  auto next = listed.begin();
  for (auto& file : walked.files) {
    file.path.insert(0, prefix);
    while (next != listed.end() && *next < file.path) ++next;
    (next != listed.end() && *next == file.path ? sorted.listed : sorted.ignored_files).push_back(std::move(file));
  }
  for (const auto& other : walked.others) {
    if (std::ranges::binary_search(listed, prefix + other) && path_exists(folder / other / ".git")) {
      const auto before = std::ssize(sorted.listed);
      TRY(sort_files(site, prefix + other + '/', scope, sorted));
      std::ranges::inplace_merge(sorted.listed, sorted.listed.begin() + before, {}, &Walked::File::path);
    } else {
      sorted.ignored_folders.push_back(prefix + other);
    }
  }
  return {};
}

void choose_carried(const Site& site, const Sorted& sorted, Snapshot& snapshot) {
  using enum Carried::How;
  const Repository& repository = site.repository;
  const Globs dependencies(site.needs.dependency_folders);
  const Globs generated(site.needs.generated);
  const Globs litter(site.needs.litter);
  const Globs asked_for(site.needs.carry);
  const auto is_asked_for = [&](const std::string& path) {
    return path.starts_with(repository.prefix) && asked_for.match(path.substr(repository.prefix.size()));
  };
  const auto carry = [&](const std::string& path, Carried::How how, bool for_lanes) {
    const bool covered =
        std::ranges::any_of(snapshot.carried, [&](const auto& each) { return is_inside(path, each.path); });
    const bool is_git = Path(path).filename() == ".git";
    if (!covered && !is_git && !is_own_file(repository, path)) snapshot.carried.push_back({path, how, for_lanes});
  };
  for (const auto& path : sorted.ignored_folders) {
    const bool wanted =
        dependencies.match(path) || is_asked_for(path + '/') || path_exists(repository.root / path / "pyvenv.cfg");
    if (wanted && is_folder(repository.root / path)) carry(path, copy_on_write, true);
  }
  for (const auto& [path, stamp] : sorted.ignored_files) {
    const bool needed = generated.match(path) || is_asked_for(path);
    if (dependencies.match(path) && is_folder(repository.root / path)) {
      carry(path, copy_on_write, true);
    } else if (needed ||
               (stamp.size <= max_copied_size && snapshot.carried.size() < max_carried && !litter.match(path))) {
      carry(path, stamp.size <= max_copied_size ? copy : read_only, needed);
    }
  }
  // A named path may lie deep inside an ignored folder, where the walk does not go.
  for (const auto& name : site.needs.carry) {
    const Path named = real_path(repository.project / name);
    const std::string path = named.lexically_relative(repository.root);
    if (named == repository.root || !is_inside(named, repository.root) || !path_exists(named)) continue;
    if (!snapshot.tree.find(path) && !snapshot.tree.has_folder(path)) {
      carry(path, is_folder(named) ? copy_on_write : read_only, true);
    }
  }
}

Result<Tree> store_files(const Site& site, std::vector<Walked::File> files, Stamps fresh) {
  const Stamps earlier = Stamps::load(checkout_stamps(site));
  std::vector<std::size_t> unknown;
  std::size_t cursor = 0;
  fresh.files.reserve(files.size());
  for (auto& file : files) {
    const auto blob = earlier.recall(file, cursor);
    if (!blob) unknown.push_back(fresh.files.size());
    fresh.files.push_back({std::move(file.path), file.stamp, blob.value_or(Blob())});
  }
  TRY(in_parallel(unknown.size(), [&](std::size_t each) -> Result<> {
    Stamps::Known& known = fresh.files[unknown[each]];
    const auto content = TRY(read_content(site.repository.root / known.path));
    if (!content) {
      known.path.clear();
      return {};
    }
    known.blob.mode = content->mode;
    known.blob.id = TRY(site.objects.put("blob", content->bytes));
    return {};
  }));
  std::erase_if(fresh.files, [](const auto& known) { return known.path.empty(); });
  if (!unknown.empty() || fresh.files.size() != earlier.files.size()) TRY(fresh.save(checkout_stamps(site)));
  std::vector<Entry> entries;
  entries.reserve(fresh.files.size());
  for (auto& known : fresh.files) entries.push_back({std::move(known.path), known.blob});
  return Tree::make(site.objects, std::move(entries));
}

Result<Snapshot> read_checkout(const Site& site, const Scope& scope) {
  const Path& root = site.repository.root;
  auto references = std::async(std::launch::async, [&] {
    return ask_git(root, {.arguments = {"show-ref", "--head", "--tags"}, .highest_good_code = 1}, scope);
  });
  Stamps fresh = Stamps::begin();
  Sorted sorted;
  TRY(sort_files(site, "", scope, sorted));
  Snapshot snapshot{.secrets = Secrets::from_environment()};
  std::erase_if(sorted.listed, [&](const auto& file) {
    if (file.stamp.size > max_file_size) snapshot.carried.push_back({file.path, Carried::How::read_only, true});
    return file.stamp.size > max_file_size;
  });
  for (const auto& file : sorted.ignored_files) {
    if (is_dotenv(file.path)) snapshot.secrets.add_dotenv(read_file(root / file.path, max_copied_size).value_or(""));
  }
  snapshot.tree = TRY(store_files(site, std::move(sorted.listed), std::move(fresh)));
  choose_carried(site, sorted, snapshot);
  snapshot.references = TRY(references.get());
  return snapshot;
}

}  // namespace

Result<Snapshot> take_snapshot(const Site& site, const Scope& scope) {
  auto snapshot = read_checkout(site, scope);
  if (!snapshot && snapshot.error().fault != Fault::cancelled) {
    return fail("cannot take a snapshot of the checkout, so nothing was changed: {}", snapshot.error().message);
  }
  return snapshot;
}

std::set<ObjectId> latest_snapshot_blobs(const Site& site) {
  std::set<ObjectId> blobs;
  for (const auto& known : Stamps::load(checkout_stamps(site)).files) blobs.insert(known.blob.id);
  return blobs;
}

}  // namespace korun
