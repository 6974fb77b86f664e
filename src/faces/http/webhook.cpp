#include "faces/http/webhook.hpp"

#include "config/version.hpp"
#include "faces/http/event_feed.hpp"
#include "faces/http/metrics.hpp"
#include "ops/tickets/ticket_edits.hpp"
#include "util/core/hash.hpp"

namespace korun::http {
namespace {

constexpr std::size_t largest_hub_event = std::size_t{64} << 10U;

class AlertIntake {
 public:
  explicit AlertIntake(ops::AlertRules rules) : rules_(std::move(rules)) {}

  Result<WebResponse> take_from_alertmanager(const RouteCall& call) {
    const Json results = TRY(take(call.caller, TRY(ops::read_alertmanager_payload(call.input))));
    return compact_reply({{"received", results.size()}, {"results", results}});
  }

  Result<WebResponse> take_from_probe(const RouteCall& call) {
    const Json result = TRY(take(call.caller, {ops::read_probe_payload(call.input)}))[0];
    return json_reply({{"failures", field(call.input, "failures").size()},
                       {"result", result["strategy"]},
                       {"ticket", result["ticket"]}});
  }

  WebResponse history(const RouteCall& /*call*/) const {
    std::vector<Json> entries = history_.latest();
    std::ranges::reverse(entries);
    for (auto& entry : entries) entry["ts"] = entry["created_at"];
    return json_reply(entries);
  }

  Result<WebResponse> health(const RouteCall& call) const {
    const std::size_t allowance = TRY(ops::alert_allowance(call.caller, rules_));
    return json_reply({{"ok", true},
                       {"status", "ok"},
                       {"version", config::korun_version()},
                       {"dry_run", false},
                       {"rate_budget", allowance},
                       {"llm_autofix_enabled", false}});
  }

  std::string metrics() const {
    MetricFamily alerts("korun_alerts_total", "Alerts received, by what came of them.");
    const std::scoped_lock lock(mutex_);
    for (const auto& [outcome, count] : counts_) alerts.add({{"outcome", outcome}}, count);
    return alerts.text();
  }

 private:
  Result<Json> take(const project::Caller& caller, const std::vector<ops::Alert>& alerts) {
    const auto outcomes = TRY(ops::take_alerts(caller, alerts, rules_));
    const std::scoped_lock lock(mutex_);
    Json results = Json::array();
    for (std::size_t at = 0; at < alerts.size(); ++at) {
      const auto& [outcome, ticket] = outcomes[at];
      ++counts_[outcome];
      if (outcome == "created") is_limited_ = false;
      if (outcome == "rate_limited" && !std::exchange(is_limited_, true)) {
        const std::string text = fmt::format("alerts have made {} this hour, so others wait for their next repeat",
                                             count_of(rules_.tickets_per_hour, "ticket"));
        caller.sink({events::Notice{text}});
      }
      history_.publish({{"action", "annotate"},
                        {"outcome", outcome},
                        {"component", shorten(alerts[at].component, 200)},
                        {"detail", shorten(alerts[at].name, 200)},
                        {"dry_run", false}});
      results.push_back({{"strategy", {{"action", "annotate"}, {"outcome", outcome}}},
                         {"ticket", ticket.empty() ? Json{{"skipped", outcome}}
                                                   : Json{{"outcome", outcome}, {"ticket_id", ticket}}}});
    }
    return results;
  }

  ops::AlertRules rules_;
  EventFeed history_{50};
  mutable std::mutex mutex_;  // guards the rest
  std::map<std::string, double> counts_;
  bool is_limited_ = false;
};

Result<WebResponse> list_tickets_for_lanes(const RouteCall& call) {
  constexpr std::size_t most = 25;
  const tickets::Store store = ops::store_near(call.caller);
  tickets::TicketFilter filter{.status = tickets::Status::open, .labels = {"llm-ready"}};
  const auto tickets = TRY(store.list(filter));
  for (const auto& each : tickets | std::views::take(most)) filter.ids.push_back(each.id);
  const Json records = TRY(store.list_records(filter));
  return json_reply({{"enabled", true}, {"count", tickets.size()}, {"tickets", records}});
}

Result<WebResponse> keep_hub_event(EventFeed& hub, const RouteCall& call) {
  if (call.request.body.size() > largest_hub_event) return error_reply(413, "an event may have 64 KiB");
  const std::string id = random_hex(16);
  hub.publish({{"id", id}, {"received_at", iso_time(now())}, {"payload", call.input}});
  return json_reply({{"id", id}});
}

WebResponse list_hub_events(const EventFeed& hub, const RouteCall& /*call*/) {
  std::string lines;
  for (const auto& event : hub.latest()) lines += dump_json(event) + "\n";
  return text_reply(std::move(lines), "application/x-ndjson");
}

}  // namespace

Result<> serve_webhook(const project::Caller& caller, const WebhookOptions& options) {
  using Type = RouteParameter::Type;
  const project::Caller served{TRY(project::Project::open_initialised(caller))->folder, caller.stop, caller.sink};
  TRY(ops::store_near(served).list({.sprint = options.rules.sprint}));
  RouteServer server = TRY(RouteServer::open(options.listen));
  AlertIntake intake(options.rules);
  EventFeed hub(options.kept_events);
  const Routes routes = {
      {"POST",
       "/alertmanager",
       "Take Alertmanager's webhook",
       {{"alerts", Type::list, true}},
       std::bind_front(&AlertIntake::take_from_alertmanager, &intake),
       Route::Token::never},
      {"POST",
       "/probe-failure",
       "Take a probe's result; with no failures, it is resolved",
       {{"source"}, {"total", Type::integer}, {"failures", Type::list, true}},
       std::bind_front(&AlertIntake::take_from_probe, &intake),
       Route::Token::never},
      {"GET", "/healthz", "How many tickets alerts may still make", {}, std::bind_front(&AlertIntake::health, &intake)},
      {"GET", "/health", "The same", {}, std::bind_front(&AlertIntake::health, &intake)},
      {"GET", "/history", "The last 50 alerts, the newest first", {}, std::bind_front(&AlertIntake::history, &intake)},
      {"GET", "/tickets", "The first 25 open tickets labelled llm-ready", {}, list_tickets_for_lanes},
      {"POST", "/event", "Keep any JSON object in memory", {}, std::bind_front(keep_hub_event, std::ref(hub))},
      {"GET", "/events", "Those objects, one to a line", {}, std::bind_front(list_hub_events, std::ref(hub))}};
  options.on_listening(server.address());
  const auto metrics = [&]() -> Result<std::string> { return TRY(project_metrics(served)) + intake.metrics(); };
  server.run({.routes = routes, .metrics = metrics, .limits = {.body = std::size_t{8} << 20U, .connections = 64}},
             served);
  return {};
}

}  // namespace korun::http
