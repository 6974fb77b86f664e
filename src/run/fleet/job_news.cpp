#include "run/fleet/job_news.hpp"

#include "domain/event_codec.hpp"
#include "util/core/hash.hpp"

namespace korun::fleet {
namespace {

constexpr std::size_t most_reported_events = 2000;

bool is_for_the_journal(const Event& event) { return event.is<events::ControlCommand, events::Notice>(); }

}  // namespace

JobTeller::JobTeller(const Broker& broker, std::string subject, std::string worker, Secrets secrets)
    : broker_(broker),
      subject_(std::move(subject)),
      worker_(std::move(worker)),
      run_(random_hex(6)),
      secrets_(std::move(secrets)) {}

Json JobTeller::state() const {
  return {{"worker", worker_}, {"run", run_}, {"tokens", spend_.tokens}, {"cost", spend_.cost}};
}

void JobTeller::tell(Event event) {
  mask_secrets(event, secrets_);
  Json told = {{"kind", kind_of(event)}, {"data", event_data_to_json(event)}};
  const std::scoped_lock lock(mutex_);
  if (is_for_the_journal(event) && journal_.size() < most_reported_events) {
    told["number"] = journal_.size();
    journal_.push_back(told);
  }
  Json news = state();
  news["events"] = Json::array({told});
  broker_.tell(subject_, dump_json(news));
}

void JobTeller::add(const Spend& more) {
  {
    const std::scoped_lock lock(mutex_);
    spend_ += more;
  }
  tell_state();
}

void JobTeller::tell_state() {
  const std::scoped_lock lock(mutex_);
  broker_.tell(subject_, dump_json(state()));
}

Json JobTeller::summary() const {
  const std::scoped_lock lock(mutex_);
  Json all = state();
  all["events"] = journal_;
  return all;
}

void JobNews::hear(const Json& news) {
  const std::string worker = shorten(printable(first_line(text_at(news, "worker"))), 100);
  if (worker.empty()) return;
  const auto [place, is_new] = runs_.try_emplace(text_at(news, "run"));
  if (is_new) context_.emit(events::AttemptTaken{worker});
  if (is_new) allowance_.on_taken();
  Run& run = place->second;
  const Spend more{.tokens = to_count(number_at(news, "tokens")) - run.spend.tokens,
                   .cost = std::clamp(number_at(news, "cost"), 0.0, 1e9) - run.spend.cost};
  if (more.tokens >= 0 && more.cost >= 0 && (more.tokens > 0 || more.cost > 0)) {
    run.spend += more;
    allowance_.on_spend(more);
  }
  for (const auto& event : field(news, "events")) pass_on(event, worker, run);
}

void JobNews::pass_on(const Json& told, const std::string& worker, Run& run) {
  auto data = event_data_from_json(text_at(told, "kind"), field(told, "data"));
  if (!data || !field(told, "data").is_object()) return;
  Event event{*std::move(data)};
  if (!is_for_the_journal(event) && !event.is<events::Progress>() && !is_from_agent(event)) return;
  // After a gap, the rest is taken from the report, so that the journal keeps their order.
  if (told.contains("number") && number_at(told, "number") != run.next_in_journal) return;
  if (told.contains("number")) ++run.next_in_journal;
  if (auto* command = event.as<events::ControlCommand>())
    command->record.update({{"replayable", false}, {"worker", worker}});
  context_.emit(std::move(event.data));
}

}  // namespace korun::fleet
