#pragma once

#include "util/formats/json.hpp"

namespace korun::tickets {

enum class Status { open, in_progress, review, done, blocked, canceled };

std::string_view name_of(Status status);
// Knows the other spellings that stores hold, such as "Closed" and "in-progress".
std::optional<Status> parse_status(std::string_view text);
// Done or canceled: it holds up no other ticket.
bool is_finished(Status status);

// A ticket as read from a sprint file, with defaults filled in and spellings made uniform. Times are ISO 8601 text,
// empty when unset. What is not named here stays untouched on disk.
struct Ticket {
  struct Source {
    std::string tool;
    Json context = Json::object();  // free-form; upstream's tools keep it
  };
  struct Executor {
    std::string kind = "human";
    std::string mode = "interactive";
    std::string handler;
  };
  struct Execution {
    std::string queue = "default";
    std::string state = "pending";
    std::string assigned_to;
    std::string last_error;
    std::string started_at;
    std::string finished_at;
    std::string lease_expires_at;
    int attempt = 0;
    int max_attempts = 1;
  };
  struct Inputs {
    std::string prompt;
    std::string script;
    Strings env_keys;
    // koru's, for a ticket that is to change files.
    Json expect_files_changed;
    std::string verify_command;
    std::string verify_profile;
    std::string contract;
    std::string risk_class;
    std::string promotion_mode;
  };
  struct Outputs {
    Strings notes;
    Strings artifacts;
    Json result;  // free-form; upstream's tools keep it
  };

  std::string id;
  std::string name;
  Status status = Status::open;
  std::string priority = "normal";
  std::string sprint = "current";
  std::string description;
  Strings acceptance_criteria;
  Strings labels;
  Strings blocked_by;
  Strings files;
  std::string parent;
  Strings children;
  std::string group;
  Source source;
  Executor executor;
  Execution execution;
  Inputs inputs;
  Outputs outputs;
  std::string created_at;
  std::string updated_at;
  // The word in the file if it names no Status, such as "failed". `status` is then blocked. Never written.
  std::string unknown_status;
  // Only for a ticket that is about to be created: a record whose keys are stored too, where no member names them.
  Json other_keys;
};

// Blocked because its attempts ran out, which planfile calls the status "failed".
bool has_failed(const Ticket& ticket);
// "TIME ID", by which equally urgent tickets are ordered: its own, or those that it got by changing places.
std::string queue_place_of(const Ticket& ticket);

}  // namespace korun::tickets
