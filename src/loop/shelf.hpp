#pragma once

#include "attempt/job.hpp"
#include "base/time.hpp"
#include "workspace/attributes.hpp"
#include "workspace/commit.hpp"

namespace korun {

// A candidate as it is kept in the state folder, for show, accept and undo.
struct Shelved {
  std::string id;
  Candidate candidate;
  std::optional<PreparedCommit> commit;  // if it landed as one
  std::string branch;                    // the checkout's when it was made; empty if that is not known
  Patch ignored;                  // what an agent in the checkout did to files outside snapshots; its blobs are backups
  Attributes attributes;          // of what it replaced when it was last made or taken back
  PermissionChanges permissions;  // that an agent in the checkout made
};

// Gives it an id.
Result<Shelved> shelve(const Path& state, Shelved shelved);
Time shelved_at(const Shelved& shelved);
Result<> save_shelved(const Path& state, const Shelved& shelved);
// Fault::missing once it has been pruned.
Result<Shelved> load_shelved(const Path& state, const std::string& id);
// Changes name files from the repository's root. If the project was at another `prefix` before, they follow it.
Result<> follow_project_prefix(const Path& state, const std::string& prefix);
Strings shelved_ids(const Path& state);  // the oldest first
Result<> remove_shelved(const Path& state, const std::string& id);

Json shelved_to_json(const Shelved& shelved);
Shelved shelved_from_json(const Json& json);

// As a person would name them.
Strings files_of(const Patch& patch, const Repository& repository);
// For a ticket's outputs.result.
Json receipt_of(const Shelved& shelved, const Job& job, const Repository& repository);
// The same, where no change stands behind the verdict.
Json unproved_receipt(std::string_view verdict, const std::string& reason);

}  // namespace korun
