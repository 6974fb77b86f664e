#pragma once

#include "domain/event.hpp"

namespace korun::verify {

// Work that is tried again at once if its verdict does not let it go ahead. A ticket's attempts outlive the process,
// and go by next_step instead.
struct Tries {
  Requester requester;
  int most = 1;
  // Does the work and judges it. `last` is the verdict on the try before, and is not judged at first.
  std::function<Result<Verdict>(int number, const Verdict& last)> run;
  std::function<bool()> is_hopeless = [] { return false; };
};

// The last verdict. Each one that leads to another try is told as an AgentRefused event.
inline Result<Verdict> try_until_permitted(const Tries& tries, const Context& context) {
  Verdict verdict;
  for (int number = 1;; ++number) {
    verdict = TRY(tries.run(number, verdict));
    const Permit permit = verdict.permit(tries.requester);
    if (permit == Permit::verified || permit == Permit::unverified || verdict.code == VerdictCode::unsuited ||
        number >= tries.most || tries.is_hopeless())
      return verdict;
    context.emit(events::AgentRefused{verdict.reason});
  }
}

}  // namespace korun::verify
