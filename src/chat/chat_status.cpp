#include "chat/chat_status.hpp"

#include "config/agent_settings.hpp"

namespace korun::chat {

void ChatStatus::note(const Event& event) {
  const auto* usage = event.as<events::AgentUsage>();
  if (const auto* progress = event.as<events::IndexProgress>()) {
    indexed = progress->done;
    to_index = progress->total;
  } else if (usage != nullptr) {
    input += usage->input;
    cached += usage->cached;
    cost += usage->cost;
  }
  // A ticket, a step or a sub-agent has a window of its own.
  if (!event.ticket.empty()) return;
  if (const auto* named = event.as<events::AgentModel>()) model = named->model;
  if (const auto* compacted = event.as<events::AgentCompacted>()) context = compacted->after;
  if (event.is<events::ChatReset>()) window = 0;
  if (usage != nullptr) std::tie(context, window) = std::pair(usage->context, usage->window);
}

Tone tone_of(config::Mode mode) {
  return mode == config::Mode::plan ? Tone::accent : mode == config::Mode::edit ? Tone::good : Tone::special;
}

std::vector<Phrase> status_phrases(const ChatStatus& status) {
  std::vector<Phrase> phrases{{tone_of(status.mode), std::string(config::name_of(status.mode))}};
  if (!status.model.empty()) phrases.push_back({Tone::plain, shorten(journal::one_line(status.model), 32)});
  if (status.window > 0) {
    const double share = static_cast<double>(status.context) / static_cast<double>(status.window);
    phrases.push_back({share >= 0.7 ? Tone::caution : Tone::dim, fmt::format("context {:.0f}%", share * 100)});
  }
  if (status.input > 0)
    phrases.push_back({Tone::dim, fmt::format("cache {:.0f}%", 100 * static_cast<double>(status.cached) /
                                                                   static_cast<double>(status.input))});
  if (status.cost > 0) phrases.push_back({Tone::dim, fmt::format("${:.{}f}", status.cost, status.cost < 0.1 ? 4 : 2)});
  if (status.indexed < status.to_index)
    phrases.push_back({Tone::dim, fmt::format("indexing {}/{}", status.indexed, status.to_index)});
  return phrases;
}

}  // namespace korun::chat
