#include "run/queue/budget.hpp"

#include "util/os/record.hpp"

namespace korun::queue {

std::string_view reached_limit(const Spend& spent, const Spend& budget) {
  if (budget.seconds > 0 && spent.seconds >= budget.seconds) return "time";
  if (budget.tokens > 0 && spent.tokens >= budget.tokens) return "token";
  return budget.cost > 0 && spent.cost >= budget.cost ? "cost" : "";
}

Result<std::string_view> RunBudget::add(Spend more) {
  constexpr int version = 1;
  constexpr double lifetime_seconds = 12 * 3600;
  if (budget_.seconds == 0 && budget_.tokens == 0 && budget_.cost == 0) return "";
  const std::scoped_lock clock(mutex_);
  const FileLock lock = TRY(FileLock::acquire(file_.string() + ".lock"));
  const double time = std::chrono::duration<double>(now().time_since_epoch()).count();
  const Json record = TRY(read_record(file_, version));
  Spend spent = time - number_at(record, "updated") < lifetime_seconds ? spend_from_json(record) : Spend();
  // Merely finding the budget spent must not put off the day when it is fresh.
  if (!reached_limit(spent, budget_).empty() && more.tokens == 0 && more.cost == 0)
    return reached_limit(spent, budget_);
  more.seconds = to_seconds(std::exchange(since_last_, {}).elapsed());
  spent += more;
  Json fields = spend_to_json(spent);
  fields["updated"] = time;
  TRY(write_record(file_, version, fields));
  return reached_limit(spent, budget_);
}

Meter::Meter(const Claim& claim, const Spend& earlier, const Spend& budget, RunBudget& run)
    : claim_(claim), earlier_(earlier), budget_(budget), run_(run), ticker_([this](const std::stop_token& stop) {
        while (sleep_for(Duration(1000), stop)) add({});
      }) {}

void Meter::start_clock() {
  const std::scoped_lock lock(mutex_);
  if (!watch_) watch_.emplace();
}

void Meter::add(const Spend& more) {
  const std::scoped_lock lock(mutex_);
  used_ += more;
  Spend ticket = earlier_;
  ticket += total();
  const auto run_limit = run_.add(more);
  // What cannot be counted must not go on.
  const bool counted = claim_.note_spend(total()).has_value() && run_limit.has_value();
  if (!counted || !run_limit->empty() || !reached_limit(ticket, budget_).empty()) spent_.request_stop();
}

Spend Meter::total() const {
  const std::scoped_lock lock(mutex_);
  return {watch_ ? to_seconds(watch_->elapsed()) : 0, used_.tokens, used_.cost};
}

}  // namespace korun::queue
