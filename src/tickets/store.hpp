#pragma once

#include "base/files.hpp"
#include "base/scope.hpp"
#include "tickets/ticket.hpp"

namespace korun {

struct TicketFilter {
  std::string sprint = "current";  // or "all"
  std::optional<Status> status;
  std::string source;
  Strings labels;  // any of them
  Strings files;   // globs; any of them
};

// The tickets in a project's .planfile folder. Any number of threads and processes may use it at once.
class Store {
 public:
  // Changes a ticket under the store's lock. An error leaves the ticket as it was.
  using Edit = std::function<Result<>(Ticket&)>;
  // Chooses new tickets under the store's lock, given those of every sprint.
  using Choose = std::function<std::vector<Ticket>(const std::vector<Ticket>& existing)>;

  // Touches nothing. Writes are announced to `scope`.
  Store(Path project, Scope scope);

  bool initialised() const;
  // Writes config.yaml and an empty sprint where they are missing.
  Result<> initialise(const std::string& sprint = "current") const;

  Result<std::vector<Ticket>> list(const TicketFilter& filter) const;
  // Fault::missing if there is none.
  Result<Ticket> get(const std::string& id) const;
  // Open tickets whose blockers are finished, the most urgent first. An empty `queue` means every queue.
  Result<std::vector<Ticket>> ready(const std::string& sprint, const std::string& queue) const;

  // These give out ids and times, and return the tickets as stored. Each write is on disk before it returns.
  Result<Ticket> create(Ticket ticket) const;
  Result<std::vector<Ticket>> create(const Choose& choose) const;
  Result<Ticket> update(const std::string& id, const Edit& edit) const;

 private:
  Path project_;
  Scope scope_;
};

}  // namespace korun
