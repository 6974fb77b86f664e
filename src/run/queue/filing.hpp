#pragma once

#include "land/run_env.hpp"
#include "run/scan/suggestions.hpp"

namespace korun::queue {

constexpr std::string_view scan_source = "koru-scan";

struct Filing {
  std::vector<scan::Suggestion> fresh;  // no ticket covers them yet
  std::vector<scan::Suggestion> known;
  std::vector<tickets::Ticket> filed;  // the first of the fresh ones
  std::size_t remaining() const { return fresh.size() - filed.size(); }
};

// Files at most `limit` of the suggestions that no ticket covers. A closed ticket covers its target no longer, unless
// it was canceled by a person or its change waits on a branch.
Result<Filing> file_suggestions(const land::RunEnv& run_env, const std::vector<scan::Suggestion>& suggestions,
                                std::size_t limit, const std::string& source, const Scope& scope);
// The same, given the branches of korun's that are not merged.
Result<Filing> file_suggestions(const tickets::Store& store, const std::vector<scan::Suggestion>& suggestions,
                                std::size_t limit, const std::string& source, const Strings& unmerged);

// Closes the tickets that wait for a person although their target is green in `reports`, and gives their ids.
Result<Strings> close_fixed(const land::RunEnv& run_env, const Reports& reports);

// Reads the flaky tests that open tickets name into the project's memory, and files a ticket for each new one there.
Result<std::vector<tickets::Ticket>> exchange_flaky_tests(const land::RunEnv& run_env);

// A ticket for lanes, shaped as koru's `task` shapes one.
tickets::Ticket lane_ticket(const std::string& title, const std::string& description, const std::string& source);

}  // namespace korun::queue
