#include "tickets/command_origin.hpp"

#include <set>

#include "config/state_folder.hpp"
#include "tickets/record.hpp"
#include "tickets/run_marks.hpp"
#include "tickets/store/sprint_merge.hpp"
#include "tickets/store/store_in_git.hpp"
#include "tickets/worker_kind.hpp"
#include "util/core/hash.hpp"
#include "util/core/pattern.hpp"
#include "util/os/record.hpp"

namespace korun::tickets {
namespace {

// Older commits are not read. A command that none of these brought, and that is committed, counts as a stranger's.
constexpr int most_commits_read = 200;

constexpr int trusted_commands_version = 1;

bool is_waiver(const std::string& note) { return note.starts_with(waiver_note_prefix); }

// Changes with anything that decides what the ticket does outside the sandbox, and with its waivers.
std::string command_fingerprint(const Ticket& ticket, const Json& inputs) {
  Json parts = {first_id_of(ticket.id, ticket.source.context)};
  std::ranges::copy_if(ticket.outputs.notes, std::back_inserter(parts), is_waiver);
  if (!runs_outside_sandbox(ticket)) return sha256_hex(dump_json(parts));
  parts.push_back(Strings{ticket.executor.kind, ticket.executor.handler});
  if (ticket.executor.kind == "llm") parts.push_back(Strings{ticket.name, ticket.description});
  // Defaults do not count, as planfile writes them out when it saves a ticket.
  const Json defaults = shown_record({{"inputs", Json::object()}}, {})["inputs"];
  const Json sorted = with_sorted_keys(inputs);
  for (const auto& [key, value] : sorted.items()) {
    if (!value.empty() && value != field(defaults, key)) parts.push_back(Json::array({key, value}));
  }
  return sha256_hex(dump_json(parts));
}

Path reopened_marker(const Path& project, const std::string& id) {
  return config::state_folder_of(project) / "reopened" / sha256_hex(id).substr(0, 16);
}

Result<Strings> trusted_commands(const Path& project) {
  return strings_at(TRY(read_record(trusted_commands_file(project), trusted_commands_version)), "fingerprints");
}

struct LocalCommits {
  std::set<std::string> written;   // by `git commit`
  std::set<std::string> replayed;  // by a rebase, a cherry-pick or a merge, from others that are judged themselves
};

Result<LocalCommits> local_commits(const workspace::Repository& repository, const Scope& scope) {
  static const Pattern writes(R"(^commit( \((initial|amend)\))?: )");
  static const Pattern replays(R"(^[^:]*\((pick|reword|squash|fixup|continue)\): |^cherry-pick: [^f]|Merge made by)");
  const workspace::GitCall reflog{.arguments = {"log", "-g", "--format=%H %gs", "HEAD", "--"},
                                  .highest_good_code = 128};
  const std::string listed = TRY(workspace::ask_git(repository.root, reflog, scope));
  LocalCommits commits;
  for (const auto line : split(listed, '\n')) {
    const std::string_view action = line.substr(line.find(' ') + 1);
    if (writes.found_in(action)) commits.written.emplace(line.substr(0, line.find(' ')));
    if (replays.found_in(action)) commits.replayed.emplace(line.substr(0, line.find(' ')));
  }
  return commits;
}

// Whether versions of sprint files hold one command.
class CommandSearch {
 public:
  CommandSearch(const workspace::Repository& repository, std::string id, std::string fingerprint, const Scope& scope)
      : repository_(repository), id_(std::move(id)), fingerprint_(std::move(fingerprint)), scope_(scope) {}

  Result<bool> is_in_any(const Strings& blobs) {
    for (const auto& blob : blobs) {
      if (!known_.contains(blob)) known_[blob] = TRY(is_in(blob));
      if (known_[blob]) return true;
    }
    return false;
  }

 private:
  Result<bool> is_in(const std::string& blob) const {
    Sprint sprint;
    sprint.text = TRY(workspace::run_git(repository_.root, {{"cat-file", "blob", blob}, "", {}, 128}, scope_)).out;
    // The user may have repaired a stranger's file, so one that does not parse holds any ticket that it names.
    if (!parse_sprint(sprint)) return sprint.text.contains(id_);
    for (std::size_t at = 0; at < sprint.entries.size(); ++at) {
      const Ticket ticket = ticket_of(sprint.entries[at]);
      if (first_id_of(ticket.id, ticket.source.context) != id_) continue;
      if (command_fingerprint(ticket, field(TRY(read_records(sprint, {at}))[0], "inputs")) == fingerprint_) return true;
    }
    return false;
  }

  const workspace::Repository& repository_;
  std::string id_;
  std::string fingerprint_;
  const Scope& scope_;
  std::map<std::string, bool> known_;
};

struct SprintCommit {
  std::string id;
  Strings before;  // the sprint files that it changes, in each parent
  Strings after;
};

// Those of every branch, and of what was fetched or left behind.
Result<std::vector<SprintCommit>> sprint_commits(const workspace::Repository& repository, const Scope& scope) {
  workspace::GitCall log{{"log", "--exclude=refs/stash", "--all", "--reflog", "--full-history", "--ignore-missing",
                          "--root", "-c", "--raw", "--no-abbrev", "--no-renames", "--no-show-signature",
                          "--format=%H %s", fmt::format("-{}", most_commits_read), "FETCH_HEAD", "--",
                          ".planfile/sprints"}};
  const std::string listed = TRY(workspace::ask_git(repository.project, log, scope));
  std::vector<SprintCommit> commits;
  for (const auto line : split(listed, '\n')) {
    if (line.empty()) continue;
    if (!line.starts_with(':')) {
      commits.push_back({std::string(line.substr(0, line.find(' ')))});
      continue;
    }
    // A colon for each parent, the modes, the blobs, and what happened.
    const std::size_t parents = line.find_first_not_of(':');
    const auto words = split(line.substr(0, line.find('\t')), ' ');
    for (std::size_t at = 0; at <= parents; ++at)
      (at < parents ? commits.back().before : commits.back().after).emplace_back(words.at(parents + 1 + at));
  }
  return commits;
}

// A stash, with the commits of its index and untracked files, holds what was in this checkout.
Result<> add_stashes(const workspace::Repository& repository, std::set<std::string>& commits, const Scope& scope) {
  const std::string listed = TRY(workspace::ask_git(repository.root, {{"stash", "list", "--format=%H %P"}}, scope));
  for (const auto line : split(listed, '\n')) {
    const auto ids = split(line, ' ');
    for (std::size_t at = 0; at < ids.size(); ++at) {
      if (at != 1) commits.emplace(ids[at]);
    }
  }
  return {};
}

Result<bool> came_through_git(const workspace::Repository& repository, const std::string& id,
                              const std::string& fingerprint, const Scope& scope) {
  const auto commits = TRY(sprint_commits(repository, scope));
  if (commits.empty()) return false;
  LocalCommits local = TRY(local_commits(repository, scope));
  TRY(add_stashes(repository, local.replayed, scope));
  CommandSearch search(repository, id, fingerprint, scope);
  bool is_committed = false;
  bool was_written_here = false;
  for (const auto& commit : commits) {
    if (!TRY(search.is_in_any(commit.after))) continue;
    is_committed = is_committed || !local.replayed.contains(commit.id);
    if (local.replayed.contains(commit.id) || TRY(search.is_in_any(commit.before))) continue;
    if (!local.written.contains(commit.id)) return true;
    was_written_here = true;
  }
  if (was_written_here) return false;
  const workspace::GitCall at_head{.arguments = {"ls-tree", "--object-only", "HEAD", ".planfile/sprints/"},
                                   .highest_good_code = 128};
  const std::string listed = TRY(workspace::ask_git(repository.project, at_head, scope));
  const auto blobs = split(listed, '\n');
  return is_committed || TRY(search.is_in_any({blobs.begin(), blobs.end()}));
}

}  // namespace

bool needs_trust(const Ticket& ticket) {
  return runs_outside_sandbox(ticket) || std::ranges::any_of(ticket.outputs.notes, is_waiver);
}

Path trusted_commands_file(const Path& project) { return config::state_folder_of(project) / "trusted-commands.json"; }

Result<> note_reopened_by_git(const Path& project, const Strings& ids) {
  for (const auto& id : ids) TRY(write_file(reopened_marker(project, id), id));
  return {};
}

Result<std::string> CommandOrigin::fingerprint_of(const Ticket& ticket) const {
  return command_fingerprint(ticket, runs_outside_sandbox(ticket) ? TRY(store_.inputs_of(ticket.id)) : Json());
}

Result<bool> CommandOrigin::is_trusted(const Ticket& ticket, const Scope& scope) {
  if (!needs_trust(ticket) || !has_git_folder(project_)) return true;
  if (runs_outside_sandbox(ticket) && path_exists(reopened_marker(project_, ticket.id))) return false;
  if (!repository_) {
    auto found = workspace::find_repository(project_);
    if (!found && found.error().fault == Fault::bad_input) return true;
    repository_ = TRY(std::move(found));
  }
  // While git writes the checkout, its index does not yet say that it tracks the store.
  const bool is_quiet = repository_->wait_for_git();
  const std::string index = repository_->index_version();
  if (is_quiet && ignored_at_ != index && TRY(tracking_of_store(*repository_, scope)) == Tracking::ignored)
    ignored_at_ = index;
  if (is_quiet && ignored_at_ == index) return true;
  const std::string fingerprint = TRY(fingerprint_of(ticket));
  if (has(TRY(trusted_commands(project_)), fingerprint)) return true;
  if (TRY(came_through_git(*repository_, first_id_of(ticket.id, ticket.source.context), fingerprint, scope)))
    return false;
  // A push and a squash would hide that it was written here.
  TRY(trust({ticket}));
  return true;
}

Result<> CommandOrigin::trust(const std::vector<Ticket>& tickets) const {
  constexpr std::size_t most_kept = 10'000;
  if (tickets.empty()) return {};
  Strings kept = TRY(trusted_commands(project_));
  for (const auto& ticket : tickets) {
    std::string fingerprint = TRY(fingerprint_of(ticket));
    TRY(remove_tree(reopened_marker(project_, ticket.id)));
    std::erase(kept, fingerprint);
    kept.push_back(std::move(fingerprint));
  }
  if (kept.size() > most_kept) kept.erase(kept.begin(), kept.end() - most_kept);
  return write_record(trusted_commands_file(project_), trusted_commands_version, {{"fingerprints", kept}});
}

}  // namespace korun::tickets
