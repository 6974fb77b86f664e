#pragma once

#include "domain/event.hpp"
#include "util/os/files.hpp"

namespace korun::journal {

// Appends to .koru/events/observability.jsonl in koru's envelope, from any thread or process. At 16 MiB the file
// becomes observability.1.jsonl, replacing the one before. observability.dsl.log mirrors it, and turns over with it.
class Journal {
 public:
  explicit Journal(const Path& project);
  Result<> append(const Event& event) const;

 private:
  Path folder_;
};

// What the journal stores of an event. All of one process share a `corr`. A `cycle` or `severity` in the event's data
// moves out to stand beside it.
Json journal_payload(const Event& event);

}  // namespace korun::journal
