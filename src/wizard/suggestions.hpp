#pragma once

#include "config/providers/provider.hpp"
#include "util/core/scope.hpp"
#include "util/os/files.hpp"
#include "util/secrets/secrets.hpp"
#include "wizard/tree.hpp"

namespace korun::wizard {

struct SuggestedBranch {
  std::string help;
  WizardTicket ticket;
};

// As text that is fit to show, and of bounded length. Fault::bad_input if either is empty.
Result<WizardTicket> suggested_ticket(std::string_view title, std::string_view body);

// Up to three more answers to `question`. The model is shown the names at the top of `project` and the start of its
// README, with `secrets` masked.
Result<std::vector<SuggestedBranch>> suggested_branches(config::ProviderSettings provider, const Path& project,
                                                        const WizardQuestion& question, const Languages& languages,
                                                        const Secrets& secrets, const Scope& scope);

}  // namespace korun::wizard
