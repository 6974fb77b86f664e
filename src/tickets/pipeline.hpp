#pragma once

#include "tickets/store/store.hpp"

namespace korun::tickets {

// A flat pipeline file: a list of `tasks`, each a ticket with its own id and an executor.
struct Pipeline {
  std::string title;
  std::vector<Ticket> tickets;
};

// Every error is a Fault::bad_input, and lists all that is wrong with the tasks.
Result<Pipeline> parse_pipeline(std::string_view text, const std::string& name);
Result<Pipeline> read_pipeline(const Path& file);

struct StoredPipeline {
  std::vector<Ticket> tickets;
  bool config_created = false;
  Path replaced;  // the file that keeps the tickets that made way; empty if none did
};

// Makes the pipeline that sprint's tickets. Fault::conflict if it has some already, unless `replace` is set.
Result<StoredPipeline> store_pipeline(const Store& store, Pipeline pipeline, const std::string& sprint, bool replace);

}  // namespace korun::tickets
