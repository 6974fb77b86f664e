#pragma once

#include "ops/parameter.hpp"
#include "tickets/ticket.hpp"

namespace korun::ops {

// The nested parts of planfile's record, as a request gives them: executor, execution, inputs, outputs and source.
class TicketBlocks {
 public:
  // One for each block. None has a flag.
  Parameters parameters();
  // The blocks that were given, by name.
  Json given() const;
  // Sets the given keys of each block, and leaves its other keys as they are.
  Result<> merge_into(tickets::Ticket& ticket) const;

 private:
  std::map<std::string, JsonObject> blocks_;
};

}  // namespace korun::ops
