#pragma once

#include "util/formats/json.hpp"

// The IDEs of ides.json, which the extension reads too.
namespace korun::ide {

struct IdeRow {
  std::string id;
  std::string label;
  Strings processes;
  Strings aliases;
  Strings hosted;              // arguments by which it is known when it runs as java or electron
  Strings variables;           // that its terminal sets
  Strings marks;               // words that its terminal leaves in other variables
  std::string settings;        // its folder under XDG_CONFIG_HOME
  Strings programs;            // that install an extension; empty if it does not take ours
  std::string submit_key;      // empty for the usual one
  std::string doubted_submit;  // a command that succeeds there whether it submits or not
  Json commands;               // for each step, the candidates in order

  // Whether a plugin can see that its prompt was submitted. One that hands it over in a single step cannot.
  bool proves_submit() const { return commands.contains("submit") && !commands.contains("send"); }
};

const std::vector<IdeRow>& all_ides();
// By id, alias or process name. Null if there is none.
const IdeRow* find_ide(std::string_view name);
// The id, or "auto" for that word and for none. Fault::bad_input for any other.
Result<std::string> ide_id(std::string_view name);

}  // namespace korun::ide
