#pragma once

#include <map>

#include "wizard/words.hpp"

namespace korun::wizard {

struct WizardOption {
  std::string id;
  std::string label;
  std::string help;
  std::string next;  // the question that follows, unless there is a ticket
  std::string ticket;
};

struct WizardQuestion {
  std::string prompt;
  std::vector<WizardOption> options;
};

// Text only: nothing in it is ever run.
struct WizardTicket {
  std::string title;
  std::string body;
  Strings labels;
  std::string priority = "normal";
  Strings advice;  // the tree's next_steps
};

// A decision tree in koru's format, with its texts in the chosen languages. Every reference in it holds.
struct WizardTree {
  Languages languages;
  std::string root;
  std::map<std::string, WizardQuestion> questions;
  std::map<std::string, WizardTicket> tickets;
  Strings quick_path;

  // `name` says in an error where it came from. An empty `language` takes the tree's own.
  static Result<WizardTree> read(const Json& document, const std::string& name, std::string_view language);
  // The ticket to which these option ids lead.
  Result<WizardTicket> follow(const Strings& path) const;
};

}  // namespace korun::wizard
