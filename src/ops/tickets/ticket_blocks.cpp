#include "ops/tickets/ticket_blocks.hpp"

#include "tickets/fields.hpp"

namespace korun::ops {

Parameters TicketBlocks::parameters() {
  Parameters all;
  for (const char* name : {"executor", "execution", "inputs", "outputs", "source"})
    all.push_back({name, &blocks_[name], "", "Keys of this block of planfile's record"});
  return all;
}

Json TicketBlocks::given() const {
  Json all = Json::object();
  for (const auto& [name, block] : blocks_) {
    if (!block.value.is_null()) all[name] = block.value;
  }
  return all;
}

Result<> TicketBlocks::merge_into(tickets::Ticket& ticket) const {
  const auto fields = tickets::fields_of(ticket);
  for (const auto& block : blocks_) {
    for (const auto& entry : block.second.value.items()) {
      const auto* place = std::ranges::find_if(fields, [&](const tickets::TicketField& each) {
        return each.block == block.first && each.key == entry.key();
      });
      if (place == fields.end())
        return fail(Fault::bad_input, "{}.{} cannot be changed here; edit the sprint file", block.first, entry.key());
      if (entry.value().is_null()) continue;
      if (const auto* list = std::get_if<Strings*>(&place->member)) (*list)->clear();
      tickets::assign(*place, entry.value());
    }
  }
  return {};
}

}  // namespace korun::ops
