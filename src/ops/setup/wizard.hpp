#pragma once

#include "project/project.hpp"
#include "wizard/sources.hpp"
#include "wizard/suggestions.hpp"
#include "wizard/surroundings.hpp"

// The steps of `korun wizard`. The caller's folder is the project itself, which need not be set up yet.
namespace korun::ops {

// What the wizard was started with.
struct WizardSetup {
  Json document;         // a tree of the user's choice; null leaves the choice of template open
  std::string language;  // empty for the tree's own
  bool creates = true;
  bool suggests = false;
};

// Whether a model is named, or runs on this machine.
bool has_model(const project::Caller& caller);

// {ides, projects, llx_available}, as koru prints it.
Json detection_json(const project::Caller& caller);

// Who may work the tickets. The first changes nothing. The ids are `unchanged`, `server`, `agent:NAME`, `ide:ID` and
// `model:TYPE NAME ADDRESS`.
Result<wizard::WizardQuestion> worker_question(const project::Caller& caller, const std::vector<wizard::FoundIde>& ides,
                                               const wizard::Languages& languages);

Result<std::vector<wizard::SuggestedBranch>> suggest_branches(const project::Caller& caller,
                                                              const wizard::WizardQuestion& question,
                                                              const wizard::Languages& languages);

struct WorkerChoice {
  std::string id = "unchanged";
  std::string address;  // these two are for `server`
  std::string model;
};

// Fault::bad_input unless it can be saved as a server's address.
Result<> check_server_address(const std::string& address);

// With its placeholders filled in.
wizard::WizardTicket ticket_for(const Path& project, wizard::WizardTicket ticket);

struct NextCommand {
  std::string command;
  std::string purpose;
};

struct WizardOutcome {
  wizard::WizardTicket ticket;
  std::string ticket_id;  // empty if none was made
  std::string headline;
  Strings written;
  Strings notices;
  std::vector<NextCommand> next;  // three
};

// Sets the project up if need be, saves the worker and files the ticket, unless the same one is open. It trusts what it
// writes, but never what the project came with. Without `creates` it writes nothing.
Result<WizardOutcome> finish_wizard(const project::Caller& caller, const wizard::WizardTicket& ticket,
                                    const WorkerChoice& worker, const wizard::Languages& languages, bool creates);

}  // namespace korun::ops
