#pragma once

#include "project/project.hpp"

namespace korun::ops {

struct TaskRequest {
  std::string text;
  std::string verify;
  std::string priority = "normal";
  std::string sprint = "current";
  std::string queue = "default";
  Strings files;
  Strings labels;
  std::string source;      // who files it; korun's own name if empty
  std::string signal;      // what made them
  std::string dedupe_key;  // an unfinished ticket with this key is given back instead
  std::string tool;        // makes it a ticket to connect that tool of the registry to the queue
  std::string tool_kind;   // the executor to suggest for the tool
  std::string tool_registry;
  std::string title;          // in place of the text's first line
  bool for_a_person = false;  // no lane takes it
};

struct CreatedTask {
  tickets::Ticket ticket;
  Path file;
  bool reused;
  bool needs_own_test;  // it has no target, so it ends in review unless its change brings a test
};

Result<CreatedTask> create_task(const project::Caller& caller, const TaskRequest& request);

}  // namespace korun::ops
