#include "workspace/snapshot.hpp"

#include <future>

#include "util/core/pattern.hpp"
#include "workspace/listing.hpp"
#include "workspace/project_secrets.hpp"
#include "workspace/stamps.hpp"

namespace korun::workspace {
namespace {

constexpr std::int64_t max_copied_size = std::int64_t{1} << 20U;
constexpr std::size_t max_carried = 500;

// In the folder itself, or in one for each configuration, as in build/debug/_deps.
Strings kept_by_builds_in(const Site& site, const std::string& folder) {
  constexpr std::size_t most_configurations = 50;
  Strings places = names_in(site.repository.root / folder);
  places.resize(std::min(places.size(), most_configurations));
  places.emplace_back();
  Strings found;
  for (const auto& place : places) {
    for (const auto& name : site.needs.kept_by_builds) {
      const Path path = Path(folder) / place / name;
      const Path whole = site.repository.root / path;
      if (path_exists(whole) && real_path(whole) == whole) found.push_back(path);
    }
  }
  return found;
}

void choose_carried(const Site& site, const Listing& listing, Snapshot& snapshot) {
  using enum Carried::How;
  const Repository& repository = site.repository;
  const Globs dependencies(site.needs.dependency_folders);
  const Globs generated(site.needs.generated);
  const Globs litter(site.needs.litter);
  const Globs rebuilt(site.needs.rebuilt);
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
  for (const auto& path : listing.ignored_folders) {
    const bool wanted = dependencies.match(path) || generated.match(path + '/') || is_asked_for(path + '/') ||
                        path_exists(repository.root / path / "pyvenv.cfg");
    if (!is_folder(repository.root / path)) continue;
    std::error_code unreadable;
    if (wanted) carry(path, copy_on_write, true);
    for (const auto& each : rebuilt.match(path + '/') ? kept_by_builds_in(site, path) : Strings()) {
      // Settings may hold a key, so lanes get only the downloads.
      const bool is_download = is_folder(repository.root / each);
      carry(each, is_download ? copy_on_write : copy, is_download);
    }
    if (!wanted && snapshot.carried.size() < max_carried &&
        std::filesystem::is_empty(repository.root / path, unreadable))
      carry(path, empty_folder, true);
  }
  for (const auto& [path, stamp] : listing.ignored_files) {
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

Result<Tree> store_files(const Site& site, std::vector<Walked::File> files, const Stamps& known_before, Stamps fresh,
                         const Tree& earlier) {
  const std::size_t read = TRY(fresh.add_copies(site.repository.root, std::move(files), known_before, site.objects));
  if (fresh.is_worth_saving(read) || fresh.files.size() < known_before.files.size())
    TRY(fresh.save(checkout_stamps(site.state)));
  std::vector<Entry> entries;
  entries.reserve(fresh.files.size());
  for (auto& known : fresh.files) entries.push_back({std::move(known.path), known.blob});
  return Tree::make(site.objects, std::move(entries), earlier);
}

Result<Snapshot> read_checkout(const Site& site, const Tree& earlier, const Scope& scope) {
  const Path& root = site.repository.root;
  auto references = std::async(std::launch::async, [&] {
    return ask_git(root, {.arguments = {"show-ref", "--head", "--tags"}, .highest_good_code = 1}, scope);
  });
  auto stamps = std::async(std::launch::async, Stamps::load, checkout_stamps(site.state));
  Stamps fresh = Stamps::begin();
  Listing listing = TRY(list_checkout(site, scope));
  const auto secrets = ProjectSecrets::of(site.repository.project);
  secrets->read_files(site, listing);
  Snapshot snapshot{.secrets = Secrets(secrets)};
  std::erase_if(listing.files, [&](const auto& file) {
    if (file.stamp.size <= max_file_size) return false;
    snapshot.carried.push_back({file.path, Carried::How::read_only, true});
    snapshot.left_out.push_back(file.path);
    return true;
  });
  for (const auto& folder : listing.ignored_folders) snapshot.left_out.push_back(folder + '/');
  for (const auto& file : listing.ignored_files) snapshot.left_out.push_back(file.path);
  snapshot.tree = TRY(store_files(site, std::move(listing.files), stamps.get(), std::move(fresh), earlier));
  choose_carried(site, listing, snapshot);
  snapshot.references = TRY(references.get());
  return snapshot;
}

}  // namespace

Result<Snapshot> take_snapshot(const Site& site, const Tree& earlier, const Scope& scope) {
  auto snapshot = read_checkout(site, earlier, scope);
  if (!snapshot && snapshot.error().fault != Fault::cancelled) {
    return fail("cannot take a snapshot of the checkout, so nothing was changed: {}", snapshot.error().message);
  }
  return snapshot;
}

std::set<ObjectId> latest_snapshot_blobs(const Site& site) {
  std::set<ObjectId> blobs;
  for (const auto& known : Stamps::load(checkout_stamps(site.state)).files) blobs.insert(known.blob.id);
  return blobs;
}

}  // namespace korun::workspace
