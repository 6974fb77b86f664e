#include "loop/shelf.hpp"

#include "base/record.hpp"

namespace korun {
namespace {

constexpr int shelf_version = 1;

// The id comes from a ticket, which anyone may have edited.
Path shelf_file(const Path& state, const std::string& id) {
  return state / "candidates" / (to_hex(from_hex(id)) + ".json");
}

}  // namespace

Json shelved_to_json(const Shelved& shelved) {
  Json json = {{"id", shelved.id}};
  json.update(candidate_to_json(shelved.candidate));
  if (const auto& commit = shelved.commit)
    json["commit"] = {{"id", commit->id}, {"parent", commit->parent}, {"branch", commit->branch}};
  if (!shelved.branch.empty()) json["made_on"] = shelved.branch;
  if (!shelved.ignored.empty()) json["ignored"] = patch_to_json(shelved.ignored);
  if (!shelved.attributes.empty()) json["attributes"] = attributes_to_json(shelved.attributes);
  if (!shelved.permissions.empty()) json["permissions"] = permission_changes_to_json(shelved.permissions);
  return json;
}

Shelved shelved_from_json(const Json& json) {
  Shelved shelved{.id = text_at(json, "id"),
                  .candidate = candidate_from_json(json),
                  .branch = text_at(json, "made_on"),
                  .ignored = patch_from_json(field(json, "ignored")),
                  .attributes = attributes_from_json(field(json, "attributes")),
                  .permissions = permission_changes_from_json(field(json, "permissions"))};
  if (const Json& commit = field(json, "commit"); commit.is_object()) {
    shelved.commit = {text_at(commit, "id"), text_at(commit, "parent"), text_at(commit, "branch")};
  }
  return shelved;
}

Result<Shelved> shelve(const Path& state, Shelved shelved) {
  const auto milliseconds = std::chrono::duration_cast<Duration>(now().time_since_epoch()).count();
  shelved.id = fmt::format("{:012x}{}", milliseconds, random_hex(3));
  TRY(save_shelved(state, shelved));
  return shelved;
}

Time shelved_at(const Shelved& shelved) {
  return Time(Duration(std::strtoll(shelved.id.substr(0, 12).c_str(), nullptr, 16)));
}

Result<> save_shelved(const Path& state, const Shelved& shelved) {
  return write_record(shelf_file(state, shelved.id), shelf_version, shelved_to_json(shelved));
}

Result<Shelved> load_shelved(const Path& state, const std::string& id) {
  const Json record = TRY(read_record(shelf_file(state, id), shelf_version));
  if (record.is_null()) {
    return fail(Fault::missing, "that change is not in {}: it was made elsewhere, or pruned to fit work.keep",
                state.string());
  }
  return shelved_from_json(record);
}

Result<> follow_project_prefix(const Path& state, const std::string& prefix) {
  const auto old = TRY(read_file_if_present(state / "prefix"));
  if (old == prefix) return {};
  const auto moved = [&](const std::string& path) {
    return path.starts_with(*old) ? prefix + path.substr(old->size()) : path;
  };
  const auto move_keys = [&](auto& by_path) {
    for (const auto& [path, value] : std::exchange(by_path, {})) by_path[moved(path)] = value;
  };
  for (const auto& id : old ? shelved_ids(state) : Strings()) {
    Shelved shelved = TRY(load_shelved(state, id));
    for (Patch* patch : {&shelved.candidate.patch, &shelved.ignored}) {
      for (auto& change : *patch) change.path = moved(change.path);
      std::ranges::sort(*patch, {}, &Change::path);
    }
    move_keys(shelved.attributes);
    move_keys(shelved.permissions);
    TRY(save_shelved(state, shelved));
  }
  return write_file(state / "prefix", prefix);
}

Strings shelved_ids(const Path& state) {
  Strings ids;
  for (const auto& name : names_in(state / "candidates")) {
    if (name.ends_with(".json")) ids.push_back(Path(name).stem());
  }
  return ids;
}

Result<> remove_shelved(const Path& state, const std::string& id) { return remove_tree(shelf_file(state, id)); }

Json unproved_receipt(std::string_view verdict, const std::string& reason) {
  return {{"version", 1}, {"verdict", verdict}, {"reason", reason}, {"proof", nullptr}};
}

Strings files_of(const Patch& patch, const Repository& repository) {
  Strings files;
  for (const auto& change : patch)
    files.push_back(printable(in_project(repository, change.path)) + (change.after ? "" : " (deleted)"));
  return files;
}

Json receipt_of(const Shelved& shelved, const Job& job, const Repository& repository) {
  const Candidate& candidate = shelved.candidate;
  Json receipt = {{"version", 1},
                  {"verdict", name_of(candidate.verdict.decision)},
                  {"reason", candidate.verdict.reason},
                  {"proof", candidate.verdict.proof.empty() ? Json() : Json(candidate.verdict.proof)},
                  {"trees", {{"snapshot", candidate.snapshot}, {"candidate", candidate.tree}}},
                  {"gates", candidate.gates},
                  {"files", files_of(candidate.patch, repository)},
                  {"lane", candidate.lane},
                  {"candidate", shelved.id}};
  if (!candidate.model.empty()) receipt["model"] = candidate.model;
  if (!candidate.worker.empty()) receipt["worker"] = candidate.worker;
  if (!candidate.install.empty()) receipt["install"] = candidate.install;
  if (!job.latitude.waived_gates.empty()) receipt["waived"] = job.latitude.waived_gates;
  return receipt;
}

}  // namespace korun
