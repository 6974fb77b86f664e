#include "workspace/backups.hpp"

#include "workspace/stamps.hpp"

namespace korun::workspace {
namespace {

Result<std::string> stored_bytes(const Site& site, const ObjectId& id) {
  return (path_exists(site.objects.path_of(id)) ? site.objects : backup_store(site.state)).get(id);
}

}  // namespace

ObjectStore backup_store(const Path& state) { return ObjectStore(state / "backups"); }

Result<> copy_blobs(const Site& site, const Patch& patch, const ObjectStore& to) {
  for (const auto& change : patch) {
    for (const auto& blob : {change.before, change.after}) {
      if (blob && !path_exists(to.path_of(blob->id))) TRY(to.put("blob", TRY(stored_bytes(site, blob->id))));
    }
  }
  return {};
}

Result<Path> rescue_earlier_versions(const Site& site, const Patch& patch) {
  Path folder = site.state / "rescued" / random_hex(4);
  for (const auto& [path, before, after] : patch) {
    if (!before) continue;
    std::string bytes = TRY(stored_bytes(site, before->id));
    TRY(make_folders((folder / path).parent_path()));
    TRY(create_content(folder / path, {before->mode, std::move(bytes)}));
  }
  return folder;
}

}  // namespace korun::workspace
