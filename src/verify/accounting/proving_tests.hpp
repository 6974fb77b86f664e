#pragma once

#include "verify/accounting/overfit.hpp"
#include "verify/accounting/ticket_words.hpp"
#include "verify/verdict.hpp"

namespace korun::verify {

// What the source and the failures of a change's tests say.
class ProvingTests {
 public:
  // `ticket` is its text. The references must outlive it.
  ProvingTests(const Evidence& evidence, const Target& proof, const SplitChange& change,
               const workspace::ProjectFiles& changed, std::string_view ticket);

  const TestValues& values() const { return values_; }
  const TicketWords& ticket_words() const { return words_; }
  // False for a test that the change adds, and that has nothing to do with the ticket.
  bool concerns_ticket(const Item& test) const;
  // On the old code they failed only because something did not exist yet.
  bool lacked_only_names() const { return lacked_only_names_; }

 private:
  void read_failure(const Item& item, const workspace::ProjectFiles& changed, bool is_target);

  const Evidence& evidence_;
  TestValues values_;
  TicketWords words_;
  std::map<std::string_view, std::string_view> new_tests_;  // the source of each, by name
  bool lacked_only_names_ = true;
};

}  // namespace korun::verify
