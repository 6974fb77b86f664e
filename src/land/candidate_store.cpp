#include "land/candidate_store.hpp"

#include "util/os/record.hpp"

namespace korun::land {
namespace {

constexpr int store_version = 1;

// The id comes from a ticket, which anyone may have edited.
Path store_file(const Path& state, const std::string& id) {
  return state / "candidates" / (to_hex(from_hex(id)) + ".json");
}

}  // namespace

Json stored_to_json(const StoredCandidate& stored) {
  Json json = {{"id", stored.id}};
  json.update(candidate_to_json(stored.candidate));
  if (const auto& commit = stored.commit)
    json["commit"] = {{"id", commit->id}, {"parent", commit->parent}, {"branch", commit->branch}};
  if (!stored.branch.empty()) json["made_on"] = stored.branch;
  if (!stored.ignored.empty()) json["ignored"] = patch_to_json(stored.ignored);
  if (!stored.attributes.empty()) json["attributes"] = workspace::attributes_to_json(stored.attributes);
  if (!stored.permissions.empty()) json["permissions"] = workspace::permission_changes_to_json(stored.permissions);
  return json;
}

StoredCandidate stored_from_json(const Json& json) {
  StoredCandidate stored{.id = text_at(json, "id"),
                         .candidate = candidate_from_json(json),
                         .branch = text_at(json, "made_on"),
                         .ignored = patch_from_json(field(json, "ignored")),
                         .attributes = workspace::attributes_from_json(field(json, "attributes")),
                         .permissions = workspace::permission_changes_from_json(field(json, "permissions"))};
  if (const Json& commit = field(json, "commit"); commit.is_object()) {
    stored.commit = {text_at(commit, "id"), text_at(commit, "parent"), text_at(commit, "branch")};
  }
  return stored;
}

Result<StoredCandidate> store_candidate(const Path& state, StoredCandidate stored) {
  const auto milliseconds = std::chrono::duration_cast<Duration>(now().time_since_epoch()).count();
  stored.id = fmt::format("{:012x}{}", milliseconds, random_hex(3));
  TRY(save_candidate(state, stored));
  return stored;
}

Time stored_at(const StoredCandidate& stored) {
  return Time(Duration(std::strtoll(stored.id.substr(0, 12).c_str(), nullptr, 16)));
}

Result<> save_candidate(const Path& state, const StoredCandidate& stored) {
  return write_record(store_file(state, stored.id), store_version, stored_to_json(stored));
}

Result<StoredCandidate> load_candidate(const Path& state, const std::string& id) {
  const Json record = TRY(read_record(store_file(state, id), store_version));
  if (record.is_null()) {
    return fail(Fault::missing, "that change is not in {}: it was made elsewhere, or pruned to fit work.keep",
                state.string());
  }
  return stored_from_json(record);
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
  for (const auto& id : old ? candidate_ids(state) : Strings()) {
    StoredCandidate stored = TRY(load_candidate(state, id));
    for (Patch* patch : {&stored.candidate.patch, &stored.ignored}) {
      for (auto& change : *patch) change.path = moved(change.path);
      std::ranges::sort(*patch, {}, &Change::path);
    }
    move_keys(stored.attributes);
    move_keys(stored.permissions);
    TRY(save_candidate(state, stored));
  }
  return write_file(state / "prefix", prefix);
}

Strings candidate_ids(const Path& state) {
  Strings ids;
  for (const auto& name : names_in(state / "candidates")) {
    if (name.ends_with(".json")) ids.push_back(Path(name).stem());
  }
  return ids;
}

Result<> remove_candidate(const Path& state, const std::string& id) { return remove_tree(store_file(state, id)); }

Strings files_of(const Patch& patch, const workspace::Repository& repository) {
  Strings files;
  for (const auto& change : patch)
    files.push_back(printable(workspace::in_project(repository, change.path)) + (change.after ? "" : " (deleted)"));
  return files;
}

Receipt receipt_of(const StoredCandidate& stored, const verify::Job& job, const workspace::Repository& repository) {
  const Candidate& candidate = stored.candidate;
  const Decision decision = candidate.verdict.decision();
  return {.status = decision == Decision::done     ? Receipt::Status::done
                    : decision == Decision::review ? Receipt::Status::review
                                                   : Receipt::Status::refused,
          .reason = candidate.verdict.reason,
          .proof = candidate.verdict.proof,
          .snapshot = candidate.snapshot,
          .tree = candidate.tree,
          .gates = candidate.gates,
          .files = files_of(candidate.patch, repository),
          .lane = candidate.lane,
          .candidate = stored.id,
          .model = candidate.model,
          .worker = candidate.worker,
          .install = candidate.install,
          .waived = job.rules.waived_gates,
          .pieces = candidate.pieces,
          .opinion = candidate.opinion};
}

}  // namespace korun::land
