#include "tickets/store/archive.hpp"

#include "tickets/fields.hpp"
#include "tickets/timestamp.hpp"

namespace korun::tickets {
namespace {

std::string finishing_time(const Ticket& ticket) {
  for (const auto* time : {&ticket.execution.finished_at, &ticket.updated_at, &ticket.created_at}) {
    if (is_uniform_time(*time)) return *time;
  }
  return iso_time(now());
}

}  // namespace

Result<> archive_finished(Transaction& store) {
  const Json config = TRY(store.config());
  const Json& settings = field(config, "archive");
  if (field(settings, "enabled") == false) return {};
  const auto number = [&](std::string_view key, std::int64_t usual) {
    return static_cast<std::size_t>(
        std::clamp<std::int64_t>(parse_integer(scalar_as_text(field(settings, key))).value_or(usual), 0, 1LL << 40));
  };
  const Strings named = strings_at(settings, "terminal_statuses");
  std::vector<std::pair<std::string, std::string>> finished;
  for (const Status status : {Status::done, Status::canceled}) {
    const auto names_it = [&](const std::string& word) { return parse_status(word) == status; };
    if (!named.empty() && std::ranges::none_of(named, names_it)) continue;
    for (const auto& ticket : TRY(store.list({.status = status})))
      finished.emplace_back(finishing_time(ticket), ticket.id);
  }
  std::ranges::sort(finished);
  const auto [tickets, bytes] = TRY(store.size_of("current"));
  const auto passes = [](std::size_t size, std::size_t limit) { return limit > 0 && size > limit; };
  const bool full =
      passes(tickets, number("max_current_tickets", 100)) || passes(bytes, number("max_current_bytes", 1'000'000));
  const std::size_t kept = std::min(finished.size(), full ? number("retain_terminal_tickets", 20) : SIZE_MAX);
  const std::size_t days = number("retain_terminal_days", INT64_MAX);
  for (std::size_t at = 0; at < finished.size(); ++at) {
    const std::string date = finished[at].first.substr(0, 10);
    const bool stale = days == 0 || days_since(date + "T00:00:00.000000Z").value_or(0) >= static_cast<double>(days);
    if (!stale && at >= finished.size() - kept) continue;
    // A ticket whose id another has in the archive stays where it is.
    auto moved = store.move(finished[at].second, "history-" + date);
    if (!moved && moved.error().fault != Fault::conflict) return moved;
  }
  return {};
}

}  // namespace korun::tickets
