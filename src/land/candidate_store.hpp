#pragma once

#include "domain/receipt.hpp"
#include "util/core/time.hpp"
#include "verify/job.hpp"
#include "workspace/attributes.hpp"
#include "workspace/commit.hpp"

namespace korun::land {

// A candidate as it is kept in the state folder, for show, accept and undo.
struct StoredCandidate {
  std::string id;
  Candidate candidate;
  std::optional<workspace::PreparedCommit> commit;  // if it landed as one
  std::string branch;                               // the checkout's when it was made; empty if that is not known
  Patch ignored;  // what an agent in the checkout did to files outside snapshots; its blobs are backups
  workspace::Attributes attributes;          // of what it replaced when it was last made or taken back
  workspace::PermissionChanges permissions;  // that an agent in the checkout made
};

// Gives it an id.
Result<StoredCandidate> store_candidate(const Path& state, StoredCandidate stored);
Time stored_at(const StoredCandidate& stored);
Result<> save_candidate(const Path& state, const StoredCandidate& stored);
// Fault::missing once it has been pruned.
Result<StoredCandidate> load_candidate(const Path& state, const std::string& id);
// Changes name files from the repository's root. If the project was at another `prefix` before, they follow it.
Result<> follow_project_prefix(const Path& state, const std::string& prefix);
Strings candidate_ids(const Path& state);  // the oldest first
Result<> remove_candidate(const Path& state, const std::string& id);

Json stored_to_json(const StoredCandidate& stored);
StoredCandidate stored_from_json(const Json& json);

// As a person would name them.
Strings files_of(const Patch& patch, const workspace::Repository& repository);
Receipt receipt_of(const StoredCandidate& stored, const verify::Job& job, const workspace::Repository& repository);

}  // namespace korun::land
