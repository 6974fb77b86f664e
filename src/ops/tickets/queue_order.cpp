#include "ops/tickets/queue_order.hpp"

#include "ops/tickets/ticket_edits.hpp"
#include "tickets/store/transaction.hpp"

namespace korun::ops {

Result<Shifted> shift_in_queue(const project::Caller& caller, const std::string& id, Shift shift) {
  const tickets::Store store = store_near(caller);
  Shifted outcome;
  TRY(edit_backlog(caller, [&](tickets::Transaction& all) -> Result<> {
    const auto ready = TRY(store.ready(TRY(all.get(id)).sprint, ""));
    const auto own = std::ranges::find(ready, id, &tickets::Ticket::id);
    if (own == ready.end()) return fail(Fault::conflict, "{} is not ready, so it has no place in the queue", id);
    outcome.position = static_cast<std::size_t>(own - ready.begin());
    if (own == (shift == Shift::up ? ready.begin() : ready.end() - 1)) {
      outcome.reason = shift == Shift::up ? "it is first already" : "it is last already";
      return {};
    }
    const auto other = own + (shift == Shift::up ? -1 : 1);
    if (own->priority != other->priority || has(own->labels, "bug") != has(other->labels, "bug") ||
        TRY(store.is_awaited(own->id)) != TRY(store.is_awaited(other->id))) {
      outcome.reason =
          fmt::format("{} is {} urgent; change the priority", other->id, shift == Shift::up ? "more" : "less");
      return {};
    }
    for (const auto& [moved, to] : {std::pair{own, other}, std::pair{other, own}}) {
      TRY(all.update(moved->id, [place = tickets::queue_place_of(*to)](tickets::Ticket& ticket) -> Result<> {
        ticket.source.context["queue_place"] = place;
        return {};
      }));
    }
    outcome = {true, static_cast<std::size_t>(other - ready.begin())};
    return {};
  }));
  return outcome;
}

}  // namespace korun::ops
