#include "tickets/store/sprint.hpp"

#include "tickets/record.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/yaml_document.hpp"

namespace korun::tickets {
namespace {

// Tickets stand under `tickets` or `sprint.tickets`. A file that two tools wrote can have both, in that order.
std::vector<Json*> records_in(Json& root) {
  std::vector<Json*> records;
  for (Json* holder : {&root, field(root, "sprint").is_object() ? &root["sprint"] : nullptr}) {
    if (holder == nullptr || !field(*holder, "tickets").is_object()) continue;
    for (auto& record : (*holder)["tickets"]) records.push_back(&record);
  }
  return records;
}

// The parent itself stands in for a value that came through an alias.
const YamlPlace& place_of(const YamlPlace& parent, std::string_view key) {
  const auto found = std::ranges::find(parent.children, key, &YamlPlace::key);
  return found == parent.children.end() ? parent : *found;
}

std::unexpected<Error> misplaced(const Sprint& sprint, const YamlPlace& place, std::string_view problem) {
  const std::size_t line = line_number_at(sprint.text, place.key.empty() ? place.begin : place.key_begin);
  return fail(Fault::bad_input, "{}:{}: {}", sprint.path.string(), line, problem);
}

// Takes in the blank lines and indented comments that follow, as a literal block at the ticket's end would.
std::size_t end_of_lines(std::string_view text, const YamlPlace& place) {
  const std::size_t indent = place.key_begin - line_start_at(text, place.key_begin);
  std::size_t end = line_start_from(text, place.end);
  for (;;) {
    const std::size_t next = text.find_first_not_of(" \t\r\n", end);
    if (next == std::string_view::npos) return text.size();
    const std::size_t line = line_start_at(text, next);
    if (next - line <= indent) return line;
    end = line_start_from(text, next + 1);
  }
}

// The id of a ticket that stands directly in `map`; empty if there is none.
std::string_view ticket_among(const Json& map) {
  if (!map.is_object()) return "";
  for (const auto& [key, value] : map.get_ref<const Json::object_t&>()) {
    if (!value.is_object() || !key.contains('-') || !parse_integer(key.substr(key.rfind('-') + 1))) continue;
    if (value.contains("id") || value.contains("name") || value.contains("title")) return key;
  }
  return "";
}

Result<> refuse_stray_tickets(const Sprint& sprint, const Json& holder, const YamlPlace& place) {
  if (const auto id = ticket_among(holder); !id.empty()) {
    return misplaced(sprint, place_of(place, id), fmt::format("{} is outside 'tickets'; indent it", id));
  }
  for (const auto& [key, value] : holder.get_ref<const Json::object_t&>()) {
    if (key == "sprint" || key == "tickets" || ticket_among(value).empty()) continue;
    return misplaced(sprint, place_of(place, key), fmt::format("'{}' holds tickets; name it 'tickets'", key));
  }
  return {};
}

// `self_contained` says that no ticket's lines depend on the rest of the file, and that more may be added after them.
Result<> add_entries(Sprint& sprint, const Json& holder, const YamlPlace& holder_place, bool self_contained) {
  TRY(refuse_stray_tickets(sprint, holder, holder_place));
  const Json& tickets = field(holder, "tickets");
  const YamlPlace& place = place_of(holder_place, "tickets");
  if (tickets.empty()) return {};
  if (!tickets.is_object()) return misplaced(sprint, place, "'tickets' must map each id to its ticket");
  const bool in_lines = self_contained && place.form == YamlPlace::Form::block_map && !place.merges;
  for (std::size_t at = 0; const auto& [id, record] : tickets.get_ref<const Json::object_t&>()) {
    const YamlPlace& own = at < place.children.size() ? place.children[at++] : place;
    if (!record.is_object()) {
      return misplaced(sprint, own, fmt::format("{} must be a ticket, with keys such as 'name' indented below it", id));
    }
    if (const auto inner = ticket_among(record); !inner.empty()) {
      return misplaced(sprint, own, fmt::format("{} is inside {}; indent it less", inner, id));
    }
    const std::size_t begin = line_start_at(sprint.text, own.key_begin);
    const bool alone = in_lines && sprint.text.find_first_not_of(' ', begin) == own.key_begin;
    sprint.entries.push_back(make_entry(ticket_from(record, id, sprint.name), alone ? begin : 0,
                                        alone ? end_of_lines(sprint.text, own) : 0));
  }
  return {};
}

}  // namespace

bool is_archive(std::string_view sprint) { return sprint.starts_with("history-") || sprint.starts_with("archive-"); }

std::string empty_sprint_text(const std::string& name, std::string title) {
  if (title.empty() && name.starts_with("history-")) title = "History " + name.substr(name.find('-') + 1);
  if (title.empty()) title = name == "current" ? "Sprint 1" : name == "backlog" ? "Backlog" : name;
  const Json header = {
      {"id", name}, {"name", title}, {"status", is_archive(name) ? "archived" : "active"}, {"tickets", Json::object()}};
  return emit_yaml(Json::object({{"sprint", header}}));
}

std::string_view lines_of(const Sprint& sprint, const SprintEntry& entry) {
  return std::string_view(sprint.text).substr(entry.begin, entry.end - entry.begin);
}

Result<> parse_sprint(Sprint& sprint) {
  sprint.entries.clear();
  const YamlDocument document = TRY(parse_yaml_document(sprint.text, sprint.path.string(), 3));
  const Json& root = document.value;
  if (root.is_null()) return {};
  const Json& header = field(root, "sprint");
  if (!root.is_object() || header.is_array()) {
    return misplaced(sprint, document.place, "a sprint file must be a map with 'sprint' and, below it, 'tickets'");
  }
  // YAML ends a line at these too, so that a ticket's lines could hold what is not its own.
  static const Pattern other_line_end(R"(\r[^\n]|\xC2\x85|\xE2\x80[\xA8\xA9])");
  const bool self_contained = document.aliases.empty() && !other_line_end.found_in(sprint.text);
  TRY(add_entries(sprint, root, document.place, self_contained && !header.is_object()));
  if (!header.is_object()) return {};
  for (const auto& entry : sprint.entries) {
    if (!field(header, "tickets").contains(entry.id)) continue;
    return misplaced(sprint, place_of(place_of(document.place, "tickets"), entry.id),
                     fmt::format("{} is also under 'sprint'; rename or remove one", entry.id));
  }
  return add_entries(sprint, header, place_of(document.place, "sprint"), self_contained);
}

Result<std::vector<Json>> read_records(const Sprint& sprint, const std::vector<std::size_t>& positions) {
  std::vector<Json> records;
  Json root;
  std::vector<Json*> all;
  for (const std::size_t position : positions) {
    const SprintEntry& entry = sprint.entries[position];
    if (entry.end > 0) {
      records.push_back(std::move(TRY(parse_yaml(lines_of(sprint, entry), sprint.path.string()))[entry.id]));
      continue;
    }
    if (all.empty()) {
      root = TRY(parse_yaml(sprint.text, sprint.path.string()));
      all = records_in(root);
    }
    records.push_back(*all[position]);
  }
  return records;
}

}  // namespace korun::tickets
