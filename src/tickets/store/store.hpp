#pragma once

#include "tickets/ticket.hpp"
#include "util/core/scope.hpp"
#include "util/os/files.hpp"

namespace korun::tickets {

struct StoreFolder;
class Transaction;

struct TicketFilter {
  std::string sprint = "current";  // or "all"
  std::optional<Status> status;
  std::string source;
  Strings labels;  // any of them
  Strings files;   // globs; any of them
  bool only_failed = false;
  bool hides_fixtures = false;
  std::string priority;
  Strings ids;  // any of them
};

// Such a label marks a ticket that a test or a dry run left behind.
bool is_fixture_label(std::string_view label);

// The nearest folder, from `start` upward, that holds a .planfile folder, or did until git took it away.
std::optional<Path> find_project(const Path& start);

// The tickets in a project's .planfile folder. Any number of threads and processes may use it at once.
class Store {
 public:
  // Changes a ticket under the store's lock. An error leaves the ticket as it was.
  using Edit = std::function<Result<>(Ticket&)>;
  // Chooses new tickets under the store's lock, given those of every sprint.
  using Choose = std::function<std::vector<Ticket>(const std::vector<Ticket>& existing)>;

  // Touches nothing. Writes are announced to `scope`.
  Store(Path project, Scope scope);

  // The same store, except that it writes and announces nothing. Changes return what would have been stored.
  Store dry() const;
  bool is_dry() const { return dry_; }

  bool initialised() const;
  // Writes config.yaml and an empty sprint where they are missing. Git ignores a new store, unless it `is_shared`.
  Result<> initialise(const std::string& sprint = "current", bool is_shared = false) const;
  // Says once which tickets git has taken away, and each time why .planfile is not being written, if that is so.
  Strings take_notices() const;

  Result<std::vector<Ticket>> list(const TicketFilter& filter) const;
  // Fault::missing if there is none.
  Result<Ticket> get(const std::string& id) const;
  // Open tickets whose blockers are finished, the most urgent first. An empty `queue` means every queue.
  // One whose lease is running is not ready. A small `limit` makes this several times as fast in a large store.
  Result<std::vector<Ticket>> ready(const std::string& sprint, const std::string& queue,
                                    std::size_t limit = SIZE_MAX) const;
  // The sprint's open tickets that are not ready: each id, with planfile's word for the reason.
  Result<std::vector<std::pair<std::string, std::string>>> held_back(const std::string& sprint,
                                                                     const std::string& queue) const;

  // Whether an unfinished ticket waits for it.
  Result<bool> is_awaited(const std::string& id) const;
  Result<bool> is_urgent(const Ticket& ticket) const {
    return ticket.priority == "critical" ? true : is_awaited(ticket.id);
  }

  // As list and get, but with every field, in the shape that `planfile ticket list` and `show` print.
  Result<Json> list_records(const TicketFilter& filter) const;
  Result<Json> get_record(const std::string& id) const;
  // What dump_json(list_records(filter), 2) gives, many times as fast, indented to stand `depth` levels deep.
  Result<std::string> list_json(const TicketFilter& filter, std::size_t depth = 0) const;
  // The ticket's `inputs` as they stand in the file, unknown keys too. An empty map if it has none.
  Result<Json> inputs_of(const std::string& id) const;
  // A sprint's own keys, such as its name and objectives.
  Result<Json> sprint_header(const std::string& sprint) const;

  // These give out ids and times, and return the tickets as stored. Each write is on disk before it returns.
  // A new ticket that already has an id keeps it, or gives Fault::conflict. An edit cannot change the id or the sprint,
  // but an archived ticket that it reopens goes back to the current sprint.
  Result<Ticket> create(Ticket ticket) const;
  Result<std::vector<Ticket>> create(const Choose& choose) const;
  Result<Ticket> update(const std::string& id, const Edit& edit) const;
  // Runs `work` under the lock, and stores what it changed unless it fails.
  Result<> transact(const std::function<Result<>(Transaction&)>& work) const;
  // Moves finished tickets out of the current sprint, as config.yaml says. Nothing above does so unasked.
  Result<> archive() const;

 private:
  StoreFolder planfile() const;
  Result<StoreFolder> folder() const;  // that holds the tickets whole

  Path project_;
  Scope scope_;
  bool dry_ = false;
};

}  // namespace korun::tickets
