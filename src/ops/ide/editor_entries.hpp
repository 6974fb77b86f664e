#pragma once

#include "project/project.hpp"

// The entry by which an editor starts `korun mcp-serve`.
namespace korun::ops {

struct EntryRequest {
  std::string ide = "auto";  // those in use; or all, or one by any of its names
  bool removes = false;
  bool dry_run = false;
};

struct EntryChange {
  std::string ide;
  std::string action;  // added, updated, already_configured, removed or not_present
  Path file;
};

// Every other byte of a file stays, and so does an entry of the user's own making. If any of the files cannot be read
// as settings, none is written.
Result<std::vector<EntryChange>> set_editor_entries(const project::Caller& caller, const EntryRequest& request);

}  // namespace korun::ops
