#include "verify/project_env.hpp"

#include "config/tool_settings.hpp"
#include "lang/blame.hpp"

namespace korun::verify {

std::shared_ptr<GateMemory::Known> GateMemory::find(const std::string& key) {
  const std::scoped_lock lock(mutex_);
  const auto found = std::ranges::find(known_, key, &Known::key);
  if (found == known_.end()) {
    known_.push_front(std::make_shared<Known>(key));
  } else {
    known_.splice(known_.begin(), known_, found);
  }
  if (known_.size() > capacity_) known_.pop_back();
  return known_.front();
}

Result<Report> GateMemory::recall(const std::string& key, const std::function<Result<Report>()>& run) {
  const auto known = find(key);
  const std::scoped_lock lock(known->running);
  if (!known->report) known->report = TRY(run());
  return *known->report;
}

void GateMemory::remember(const std::string& key, const Report& report) {
  const auto known = find(key);
  const std::scoped_lock lock(known->running);
  if (report.ending == Report::Ending::finished) known->report = report;
}

void GateMemory::make_room_for(std::size_t gates) {
  const std::scoped_lock lock(mutex_);
  capacity_ = std::max(capacity_, gates * 8);
}

std::optional<std::string> GateMemory::lack_of(const std::string& gate, const Item& item) const {
  const std::scoped_lock lock(mutex_);
  const auto found = lacks_.find(dump_json({gate, item.id, lang::headline_of(item)}));
  return found == lacks_.end() ? std::nullopt : std::optional(found->second);
}

void GateMemory::note_lack(const std::string& gate, const Item& item) {
  constexpr std::size_t most = 20'000;
  const std::scoped_lock lock(mutex_);
  if (lacks_.size() == most) lacks_.clear();
  lacks_[dump_json({gate, item.id, lang::headline_of(item)})] = item.lacks;
}

Flaky GateMemory::flaky() const {
  const std::scoped_lock lock(mutex_);
  return flaky_;
}

std::set<std::string> GateMemory::by_products() const {
  const std::scoped_lock lock(mutex_);
  return by_products_;
}

void GateMemory::add_by_product(const std::string& path) {
  const std::scoped_lock lock(mutex_);
  by_products_.insert(path);
}

void GateMemory::add_flaky(const Flaky& more) {
  const std::scoped_lock lock(mutex_);
  flaky_.insert(more.begin(), more.end());
}

Result<Globs> unseen_files(const config::Settings& settings, const config::Policy& policy) {
  return Globs(config::forbidden_globs(policy, TRY(config::read_tool_settings(settings.merged))));
}

}  // namespace korun::verify
