#pragma once

#include "tickets/store/sprint.hpp"

namespace korun::tickets {

// A sprint's records, in which a ticket is found although it was renumbered, and not taken for another with its id.
class SprintRecords {
 public:
  struct Record {
    std::string id;
    Json value;
    std::string lines;
  };

  static Result<SprintRecords> of(const Sprint& sprint);

  const std::vector<Record>& all() const { return records_; }
  // Null if that ticket is not here.
  const Record* find(const Record& same) const;
  void add(Record record);

 private:
  std::vector<Record> records_;
  std::multimap<std::string, std::size_t> by_first_id_;
};

// The id that a ticket had before a merge renumbered it, or else `id`. `context` is its source.context.
std::string first_id_of(const std::string& id, const Json& context);
// What tells a ticket from all others, in any clone.
std::string identity_of(const SprintRecords::Record& record);

// Makes in `theirs` the changes that lead from `base` to `ours`, ticket by ticket. A new ticket of ours whose id is
// taken gets a number of at least `next_number`. False if both sides gave one key different values; theirs then stands.
Result<bool> merge_sprint(const SprintRecords& base, const SprintRecords& ours, Sprint& theirs,
                          std::int64_t next_number);

// Git merges each file alone, so two clones may have given one id to tickets in two sprints. The younger ticket gets a
// number of at least `next_number`, and the links in its own sprint follow. Gives the sprints that this changes.
Result<std::vector<Sprint>> renumber_repeated_ids(const std::vector<Sprint>& sprints, std::int64_t next_number);

}  // namespace korun::tickets
