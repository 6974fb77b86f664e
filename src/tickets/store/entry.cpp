#include "tickets/store/entry.hpp"

#include <bit>

#include "tickets/fields.hpp"

namespace korun::tickets {
namespace {

// Seven bits a byte, the lowest first; the eighth says that more follow.
void put_number(std::string& out, std::size_t number) {
  for (; number >= 0x80U; number >>= 7U) out += static_cast<char>(number | 0x80U);
  out += static_cast<char>(number);
}

void put_text(std::string& out, std::string_view text) {
  put_number(out, text.size());
  out += text;
}

std::size_t take_number(std::string_view& bytes) {
  std::size_t number = 0;
  for (unsigned shift = 0; !bytes.empty() && shift < 64; shift += 7) {
    const auto byte = static_cast<unsigned char>(bytes[0]);
    bytes.remove_prefix(1);
    number |= std::size_t{byte & 0x7FU} << shift;
    if (byte < 0x80U) break;
  }
  return number;
}

std::string_view take_text(std::string_view& bytes) {
  const std::size_t size = take_number(bytes);
  const std::string_view text = bytes.substr(0, size);
  bytes.remove_prefix(text.size());
  return text;
}

// Not JSON text, which has no way to spell an infinite number.
void put_json(std::string& out, const Json& value) {
  put_number(out, static_cast<std::size_t>(value.type()));
  if (value.is_string()) put_text(out, value.get_ref<const std::string&>());
  if (value.is_boolean()) put_number(out, value.get<bool>() ? 1 : 0);
  if (value.is_number_integer()) put_number(out, value.get<std::size_t>());
  if (value.is_number_float()) put_number(out, std::bit_cast<std::size_t>(value.get<double>()));
  if (!value.is_structured()) return;
  put_number(out, value.size());
  for (auto each = value.begin(); each != value.end(); ++each) {
    if (value.is_object()) put_text(out, each.key());
    put_json(out, *each);
  }
}

Json take_json(std::string_view& bytes) {
  using Type = Json::value_t;
  const auto type = static_cast<Type>(take_number(bytes));
  if (type == Type::null) return nullptr;
  if (type == Type::string) return take_text(bytes);
  const std::size_t number = take_number(bytes);
  if (type == Type::boolean) return number != 0;
  if (type == Type::number_unsigned) return number;
  if (type == Type::number_integer) return static_cast<std::int64_t>(number);
  if (type == Type::number_float) return std::bit_cast<double>(number);
  Json value(type);
  if (type == Type::object) value.get_ref<Json::object_t&>().reserve(number);
  for (std::size_t left = number; left > 0; --left) {
    if (type == Type::array) {
      value.push_back(take_json(bytes));
    } else {
      const std::string_view key = take_text(bytes);
      value.get_ref<Json::object_t&>().emplace_back(key, take_json(bytes));
    }
  }
  return value;
}

std::string packed_standing(const Ticket& ticket) {
  const std::string place = queue_place_of(ticket);
  std::string out;
  for (const auto* text : {&ticket.priority, &ticket.execution.queue, &ticket.execution.state,
                           &ticket.execution.lease_expires_at, &place}) {
    put_text(out, *text);
  }
  for (const auto* list : {&ticket.labels, &ticket.blocked_by}) {
    put_number(out, list->size());
    for (const auto& item : *list) put_text(out, item);
  }
  return out;
}

}  // namespace

void read_standing(const SprintEntry& entry, TicketStanding& standing) {
  std::string_view bytes = entry.packed;
  bytes = take_text(bytes);
  for (auto* text :
       {&standing.priority, &standing.queue, &standing.state, &standing.lease_expires_at, &standing.place}) {
    *text = take_text(bytes);
  }
  for (auto* list : {&standing.labels, &standing.blocked_by}) {
    list->clear();
    for (auto left = take_number(bytes); left > 0; --left) list->push_back(take_text(bytes));
  }
}

SprintEntry make_entry(Ticket ticket, std::size_t begin, std::size_t end) {
  std::string out;
  put_text(out, packed_standing(ticket));
  for (const auto& each : fields_of(ticket)) {
    if (const auto* text = std::get_if<std::string*>(&each.member)) put_text(out, **text);
    if (const auto* number = std::get_if<int*>(&each.member)) put_number(out, static_cast<std::size_t>(**number));
    if (const auto* value = std::get_if<Json*>(&each.member)) put_json(out, **value);
    if (const auto* list = std::get_if<Strings*>(&each.member)) {
      put_number(out, (*list)->size());
      for (const auto& item : **list) put_text(out, item);
    }
  }
  put_text(out, ticket.unknown_status);
  return {std::move(ticket.id), ticket.status, begin, end, std::move(out)};
}

Ticket ticket_of(const SprintEntry& entry) {
  Ticket ticket{.status = entry.status};
  std::string_view bytes = entry.packed;
  take_text(bytes);
  for (const auto& each : fields_of(ticket)) {
    if (const auto* text = std::get_if<std::string*>(&each.member)) **text = take_text(bytes);
    if (const auto* number = std::get_if<int*>(&each.member)) **number = static_cast<int>(take_number(bytes));
    if (const auto* value = std::get_if<Json*>(&each.member)) **value = take_json(bytes);
    if (const auto* list = std::get_if<Strings*>(&each.member)) {
      for (auto left = take_number(bytes); left > 0; --left) (*list)->emplace_back(take_text(bytes));
    }
  }
  ticket.unknown_status = take_text(bytes);
  return ticket;
}

std::string pack_entries(const std::vector<SprintEntry>& entries) {
  std::string out;
  for (const auto& entry : entries) {
    put_text(out, entry.id);
    for (const auto number : {static_cast<std::size_t>(entry.status), entry.begin, entry.end}) put_number(out, number);
    put_text(out, entry.packed);
  }
  return out;
}

std::vector<SprintEntry> unpack_entries(std::string_view bytes) {
  std::vector<SprintEntry> entries;
  while (!bytes.empty()) {
    SprintEntry& entry = entries.emplace_back();
    entry.id = take_text(bytes);
    entry.status = static_cast<Status>(take_number(bytes));
    entry.begin = take_number(bytes);
    entry.end = take_number(bytes);
    entry.packed = take_text(bytes);
  }
  return entries;
}

}  // namespace korun::tickets
