#pragma once

#include "tickets/store/folder.hpp"

namespace korun::tickets {

// Where git may track a project's tickets, korun keeps them whole in a store of its own in the state folder, and writes
// only their shared records to .planfile. Whatever changes there, by hand or through git, is merged into this store.
// The caller holds the lock of `folder`, and for writing planfile's too.
class LocalStore {
 public:
  // `shared` is .planfile, and must outlive it.
  LocalStore(const Path& folder, const StoreFolder& shared);

  const Path& root() const { return local_.root; }
  // The files of .planfile as they were when they were last read or written.
  const Path& seen() const { return seen_; }

  // What a change to one of its sprint files has done.
  struct FileChange {
    std::string before;
    std::string after;
    Json removed = Json::array();  // whole records
    Strings reopened;              // ids
  };

  // Takes in what has changed under `from` since. A ticket that is gone leaves its attempts here, in case it returns.
  Result<std::vector<FileChange>> read_changes(const StoreFolder& from) const;
  // Brings .planfile in step.
  Result<> write_changes() const;
  // As if all tickets had gone.
  Result<> close() const;

 private:
  struct SprintVersions;

  Path seen_file(const std::string& sprint) const { return seen_ / "sprints" / (sprint + ".yaml"); }
  Result<SprintVersions> read_versions(Sprint shared) const;
  Result<std::int64_t> next_number() const;
  Result<> read_settings(const StoreFolder& from, const Path& name) const;
  Result<FileChange> set_aside_missing(const SprintVersions& versions) const;
  Result<Strings> read_sprint(SprintVersions versions) const;  // gives the tickets that it opens again
  Result<bool> write_sprint(const std::string& name) const;    // true if that added a ticket
  Result<> write_settings(const Path& name) const;

  const StoreFolder& shared_;
  Scope quiet_;
  StoreFolder local_;
  Path seen_;
  Path written_;  // the local sprints as they were when they were last written to .planfile
  Path set_aside_;
};

}  // namespace korun::tickets
