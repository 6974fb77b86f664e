#include "util/formats/csv.hpp"

namespace korun {
namespace {

void skip_spaces(std::string_view& text) { text.remove_prefix(std::min(text.find_first_not_of(' '), text.size())); }

// Leaves `text` at the separator or line end that follows the cell.
Result<std::string> take_csv_cell(std::string_view& text, char separator) {
  const std::string ends = {separator, '\n'};
  skip_spaces(text);
  if (!text.starts_with('"')) {
    std::string cell(text.substr(0, text.find_first_of(ends)));
    text.remove_prefix(cell.size());
    return cell;
  }
  std::size_t close = text.find('"', 1);
  while (close != std::string_view::npos && text.substr(close).starts_with("\"\"")) close = text.find('"', close + 2);
  if (close == std::string_view::npos) return fail("a quote is not closed");
  std::string cell = replace_all(text.substr(1, close - 1), "\"\"", "\"");
  text.remove_prefix(close + 1);
  skip_spaces(text);
  if (!text.empty() && !ends.contains(text[0]))
    return fail("text follows a closing quote; write a quote in a cell twice");
  return cell;
}

}  // namespace

Result<std::vector<CsvRow>> parse_csv(std::string_view text, char separator, std::size_t first_line) {
  std::vector<CsvRow> rows;
  for (std::size_t line = first_line; !text.empty(); ++line) {
    CsvRow& row = rows.emplace_back(CsvRow{line});
    for (bool more = true; more; text.remove_prefix(text.empty() ? 0 : 1)) {
      auto cell = take_csv_cell(text, separator);
      if (!cell) return fail(Fault::bad_input, "line {}: {}", line, cell.error().message);
      line += static_cast<std::size_t>(std::ranges::count(*cell, '\n'));
      row.cells.push_back(*std::move(cell));
      more = text.starts_with(separator);
    }
  }
  return rows;
}

}  // namespace korun
