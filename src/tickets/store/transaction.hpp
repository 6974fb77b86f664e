#pragma once

#include <unordered_map>

#include "tickets/store/folder.hpp"
#include "tickets/store/store.hpp"
#include "util/core/time.hpp"

namespace korun::tickets {

std::unexpected<Error> no_such_ticket(const std::string& id);

// The store while its lock is held. Each call sees the changes before it, and none reaches the disk before commit.
// Where two sprints hold an id, it names the ticket that Store::get gives.
class Transaction {
 public:
  // `folder` holds the tickets whole, and may be `planfile` itself.
  Transaction(StoreFolder folder, StoreFolder planfile)
      : folder_(std::move(folder)), planfile_(std::move(planfile)), time_(iso_time(now())) {}

  Result<bool> contains(const std::string& id);
  Result<Ticket> get(const std::string& id);
  Result<std::vector<Ticket>> list(const TicketFilter& filter);
  Result<Json> config();
  // How many tickets a sprint holds, and how many bytes its file had.
  Result<std::pair<std::size_t, std::size_t>> size_of(const std::string& sprint);

  // As those of Store.
  Result<std::vector<Ticket>> create(std::vector<Ticket> tickets);
  Result<Ticket> update(const std::string& id, const Store::Edit& edit);
  // Fault::conflict if the sprint holds another ticket with that id. A move into an archive leaves no history entry.
  Result<> move(const std::string& id, const std::string& sprint);
  // Gives the record that is removed.
  Result<Json> remove(const std::string& id);

  // Gives a sprint that has no tickets left a new header.
  Result<> restart_sprint(const std::string& sprint, const std::string& title);
  // For a store that has no config.yaml yet.
  void choose_prefix(std::string prefix) { prefix_ = std::move(prefix); }
  // Saves records as JSON lines under .koru/gc, before any sprint is written. Gives the file.
  Path keep_copies(const std::vector<Json>& records);

  // Whether an update has made a ticket done or canceled.
  bool finished_any() const { return finished_any_; }

  // Sprints that gain tickets are written before those that lose them, so a crash may double a ticket but loses none.
  Result<> commit();

 private:
  struct Page {
    Sprint sprint;
    std::size_t written = 0;  // entries past these are not in the text yet
    RecordChanges changes;
    std::unordered_map<std::string, std::size_t> positions;  // of the tickets that are not removed
    std::map<std::size_t, Json> unlined;                     // records that only the whole file gives
  };
  struct Place {
    Page* page;
    std::size_t position;
  };

  Result<Page*> page(const std::string& sprint);
  Strings sprint_names();
  Result<Place> find(const std::string& id);
  Result<std::string> config_text();
  static Result<Json> record_at(Place place);
  static Result<> put(Place place, const std::string& id, const Json& record);
  void drop(Place place);
  Result<> save_locations() const;

  StoreFolder folder_;
  StoreFolder planfile_;
  std::string time_;
  std::string prefix_ = "PLF";
  std::optional<Strings> names_;
  std::map<std::string, Page> pages_;
  std::map<Path, std::string> files_;             // other files to write
  std::map<std::string, std::string> locations_;  // id to its archive, or to nothing if it has left one
  bool finished_any_ = false;
};

}  // namespace korun::tickets
