#include <span>

#include "ops/tickets/ticket_formats.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/csv.hpp"

namespace korun::ops {
namespace {

std::size_t filled_cells(const Strings& cells) {
  return static_cast<std::size_t>(std::ranges::count_if(cells, [](const auto& cell) { return !trim(cell).empty(); }));
}

bool names_title(const Strings& cells) {
  return std::ranges::any_of(cells, [](const auto& cell) { return ticket_key_for(cell).key == "name"; });
}

// The header and the rows under it. Only lines of a cell or two, such as a caption, may stand above the header.
Result<std::vector<CsvRow>> rows_from_header(std::string_view text) {
  constexpr std::size_t most_above = 10;
  const auto lines = split_lines(text);
  std::size_t most_cells = 0;
  for (std::size_t at = 0; at < std::min(lines.size(), most_above) && most_cells <= 2; ++at) {
    for (const char separator : {',', ';', '\t'}) {
      const auto rows = parse_csv(lines[at], separator).value_or(std::vector<CsvRow>());
      if (rows.empty()) continue;
      const auto start = static_cast<std::size_t>(lines[at].data() - text.data());
      if (names_title(rows[0].cells)) return parse_csv(text.substr(start), separator, at + 1);
      most_cells = std::max(most_cells, filled_cells(rows[0].cells));
    }
  }
  return fail("it is not JSON or a checklist, nor CSV with a header that names a title, name or summary column");
}

// The ticket's key for each column; empty where it has none, or a better column has that key.
Strings column_keys(const Strings& header) {
  static const Pattern identity(R"((?i)^\s*(id|key|issue[ _]key|task[ _]id|number|#)\s*$)");
  // In a table, "name" beside "title" is a person's.
  const auto rank_of = [](const TicketKey& each) { return each.key == "name" && each.rank == 0 ? 7 : each.rank * 2; };
  Strings keys;
  for (const auto& name : header) {
    const TicketKey own = ticket_key_for(name);
    const auto is_better = [&](const std::string& other) {
      return ticket_key_for(other).key == own.key && rank_of(ticket_key_for(other)) < rank_of(own);
    };
    std::string key = std::ranges::any_of(header, is_better) ? "" : own.key;
    if (identity.found_in(name)) key = "id";
    if (has(Strings{"url", "verify"}, lower(trim(name)))) key = lower(trim(name));
    keys.push_back(std::move(key));
  }
  return keys;
}

void add_cell(Json& record, const std::string& key, const std::string& column, const std::string& cell) {
  static const Pattern item(R"([^,;\n]+)");
  if (key == "labels" || key == "files" || key == "blocked_by") {
    for (const auto& found : item.find_all(cell)) {
      if (!trim(found[0]).empty()) record[key].push_back(trim(found[0]));
    }
  } else if (key == "acceptance_criteria") {
    for (const auto line : split_lines(cell)) record[key].push_back(line);
  } else if (key == "verify") {
    record["source"]["context"][key] = cell;
  } else if (!key.empty() && !record.contains(key)) {
    record[key] = cell;
  } else {
    Json& kept = record["source"]["context"]["columns"][column];
    kept = kept.is_null() ? cell : kept.get<std::string>() + "\n" + cell;
  }
}

Result<Json> records_of_rows(const std::vector<CsvRow>& rows) {
  const Strings& header = rows.front().cells;
  const Strings keys = column_keys(header);
  Json records = Json::array();
  for (const auto& [line, cells] : std::span(rows).subspan(1)) {
    if (filled_cells(cells) == 0 || cells == header) continue;
    Json& record = records.emplace_back(Json::object());
    for (std::size_t at = 0; at < cells.size(); ++at) {
      if (trim(cells[at]).empty()) continue;
      if (at >= header.size())
        return fail("line {} has more cells than the header; put a cell that holds the separator in quotes", line);
      const std::string column = trim(header[at]).empty() ? std::to_string(at + 1) : std::string(trim(header[at]));
      add_cell(record, keys[at], column, std::string(trim(cells[at])));
    }
    if (!record.contains("name")) return fail("line {} has no title", line);
  }
  return records;
}

}  // namespace

Result<Json> table_records(std::string_view text, const std::string& name) {
  const auto rows = rows_from_header(text);
  auto records = rows ? records_of_rows(*rows) : std::unexpected(rows.error());
  if (records) return records;
  return fail(Fault::bad_input, "nothing was imported from {}: {}", name, records.error().message);
}

}  // namespace korun::ops
