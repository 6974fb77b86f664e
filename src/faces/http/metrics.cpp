#include "faces/http/metrics.hpp"

#include "ops/changes/show.hpp"
#include "ops/tickets/ticket_edits.hpp"

namespace korun::http {

MetricFamily::MetricFamily(std::string name, std::string_view help)
    : name_(std::move(name)),
      text_(fmt::format("# HELP {0} {1}\n# TYPE {0} {2}\n", name_, help,
                        name_.ends_with("_total") ? "counter" : "gauge")) {}

void MetricFamily::add(const std::map<std::string, std::string>& labels, double value) {
  Strings pairs;
  for (const auto& [label, text] : labels) {
    const std::string escaped = replace_all(replace_all(printable(text), "\\", "\\\\"), "\"", "\\\"");
    pairs.push_back(fmt::format("{}=\"{}\"", label, replace_all(escaped, "\n", "\\n")));
  }
  text_ += fmt::format("{}{} {}\n", name_, pairs.empty() ? "" : "{" + join(pairs, ",") + "}", value);
}

void RequestMetrics::count(const Route* route, int status, std::chrono::duration<double> took) {
  const std::scoped_lock lock(mutex_);
  auto& [requests, seconds] = tallies_[{route, status}];
  requests += 1;
  seconds += took.count();
}

std::string RequestMetrics::text() const {
  MetricFamily requests("korun_http_requests_total", "Requests answered or refused.");
  MetricFamily seconds("korun_http_request_seconds_total", "Time spent answering them.");
  const std::scoped_lock lock(mutex_);
  for (const auto& [kind, tally] : tallies_) {
    const auto& [route, status] = kind;
    const std::map<std::string, std::string> labels = {
        {"route", route != nullptr ? route->method + " " + route->path : "none"}, {"code", std::to_string(status)}};
    requests.add(labels, tally.first);
    seconds.add(labels, tally.second);
  }
  return requests.text() + seconds.text();
}

Result<std::string> project_metrics(const project::Caller& caller) {
  std::map<tickets::Status, int> counts;
  for (const auto& ticket : TRY(ops::store_near(caller).list({.sprint = "all"}))) ++counts[ticket.status];
  MetricFamily tickets("korun_tickets", "Tickets of all sprints.");
  for (const tickets::Status status : {tickets::Status::open, tickets::Status::in_progress, tickets::Status::review,
                                       tickets::Status::done, tickets::Status::blocked, tickets::Status::canceled})
    tickets.add({{"status", std::string(tickets::name_of(status))}}, counts[status]);
  // Gauges, as they fall when tickets are deleted or changes undone.
  MetricFamily attempts("korun_lane_attempts", "Attempts on the stored tickets.");
  MetricFamily verified("korun_lane_verified", "Changes that landed on their own proof.");
  MetricFamily refusals("korun_lane_refusals", "Refused attempts.");
  MetricFamily tokens("korun_lane_tokens", "Tokens spent.");
  MetricFamily cost("korun_lane_cost", "Cost, in the currency of the model's prices.");
  for (const auto& lane : TRY(ops::report_on_lanes(caller))) {
    const std::map<std::string, std::string> labels = {{"lane", lane.lane}, {"model", lane.model}};
    attempts.add(labels, lane.attempts);
    verified.add(labels, lane.verified);
    tokens.add(labels, static_cast<double>(lane.spend.tokens));
    cost.add(labels, lane.spend.cost);
    for (const auto& [code, count] : lane.refusals)
      refusals.add({{"lane", lane.lane}, {"model", lane.model}, {"code", code}}, count);
  }
  return tickets.text() + attempts.text() + verified.text() + refusals.text() + tokens.text() + cost.text();
}

}  // namespace korun::http
