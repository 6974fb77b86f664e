#pragma once

#include <array>
#include <variant>

#include "tickets/ticket.hpp"

namespace korun::tickets {

// A member of Ticket and its place in a sprint file's record. Reading, writing and the index all go by this table.
struct TicketField {
  // How text is made uniform when it is read.
  enum class Spelling { exact, word, time };

  std::string_view block;  // empty for the record's own keys
  std::string_view key;
  std::variant<std::string*, Strings*, int*, Json*, Status*> member;
  Spelling spelling = Spelling::exact;
};

constexpr std::size_t ticket_field_count = 41;
std::array<TicketField, ticket_field_count> fields_of(Ticket& ticket);

// The member as it is written. Empty text is null.
Json value_of(const TicketField& field);
// Leaves the member alone if `value` is null or of no use to it.
void assign(const TicketField& field, const Json& value);

// A number or a boolean as text; empty for null.
std::string scalar_as_text(const Json& value);

}  // namespace korun::tickets
