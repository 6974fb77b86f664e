#include "ops/tickets/ticket_table.hpp"

#include <array>
#include <map>
#include <numeric>

#include "ops/text_layout.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t ticket_columns = 6;
constexpr std::size_t ticket_column_gap = 2;
using TicketRow = std::array<std::string, ticket_columns>;
using TicketWidths = std::array<std::size_t, ticket_columns>;

std::string ticket_cell(std::string_view text) { return shorten(journal::one_line(text), 200); }

// Takes from Name, Labels and Source, whichever is widest; the name counts as half its width.
void narrow_columns(TicketWidths& widths, std::size_t width) {
  constexpr std::size_t name = 3;
  constexpr std::size_t narrowest = 8;
  const auto claim = [&](std::size_t column) { return column == name ? widths[column] / 2 : widths[column]; };
  while (std::accumulate(widths.begin(), widths.end(), ticket_column_gap * (ticket_columns - 1)) > width) {
    const std::size_t widest = std::ranges::max({name + 2, name + 1, name}, {}, claim);
    if (claim(widest) <= narrowest) return;
    --widths[widest];
  }
}

std::string ticket_counts(const std::vector<tickets::Ticket>& tickets) {
  std::map<tickets::Status, std::size_t> counts;
  for (const auto& ticket : tickets) ++counts[ticket.status];
  Strings parts;
  for (const auto& [status, count] : counts) parts.push_back(fmt::format("{} {}", count, tickets::name_of(status)));
  return fmt::format("{}: {}", count_of(tickets.size(), "ticket"), join(parts, ", "));
}

}  // namespace

std::string ticket_table(const std::vector<tickets::Ticket>& tickets, std::size_t width) {
  if (tickets.empty()) return "No tickets found.\n";
  std::vector<TicketRow> rows = {{"ID", "Status", "Priority", "Name", "Labels", "Source"}};
  for (const auto& ticket : tickets) {
    const std::string_view status =
        ticket.unknown_status.empty() ? tickets::name_of(ticket.status) : ticket.unknown_status;
    rows.push_back({ticket_cell(ticket.id), ticket_cell(status), ticket_cell(ticket.priority), ticket_cell(ticket.name),
                    ticket_cell(join(ticket.labels, ", ")), ticket_cell(ticket.source.tool)});
  }
  TicketWidths widths{};
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < ticket_columns; ++at) widths[at] = std::max(widths[at], display_width(row[at]));
  }
  if (width > 0) narrow_columns(widths, width);
  std::string table;
  for (const auto& row : rows) {
    for (std::size_t at = 0; at < ticket_columns; ++at) {
      const std::string cell = cut_to_width(row[at], widths[at]);
      table.append(cell).append(widths[at] + ticket_column_gap - display_width(cell), ' ');
    }
    table.erase(table.find_last_not_of(' ') + 1) += '\n';
  }
  return table + '\n' + ticket_counts(tickets) + '\n';
}

}  // namespace korun::ops
