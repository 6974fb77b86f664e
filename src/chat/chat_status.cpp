#include "chat/chat_status.hpp"

#include "config/agent_settings.hpp"

namespace korun {

void ChatStatus::note(const Event& event) {
  const Json& data = event.data;
  if (event.kind == "index.progress") {
    indexed = number_at(data, "done");
    to_index = number_at(data, "total");
  } else if (event.kind == "agent.usage") {
    input += number_at(data, "input");
    cached += number_at(data, "cached");
    cost += number_at(data, "cost");
  }
  // A ticket, a step or a sub-agent has a window of its own.
  if (!event.ticket.empty()) return;
  if (event.kind == "agent.model") model = text_at(data, "model");
  if (event.kind == "agent.compacted") context = number_at(data, "after");
  if (event.kind == "agent.reset") window = 0;
  if (event.kind != "agent.usage") return;
  context = number_at(data, "context");
  window = number_at(data, "window");
}

Tone tone_of(Mode mode) { return mode == Mode::plan ? Tone::accent : mode == Mode::edit ? Tone::good : Tone::special; }

std::vector<Phrase> status_phrases(const ChatStatus& status) {
  std::vector<Phrase> phrases{{tone_of(status.mode), std::string(name_of(status.mode))}};
  if (!status.model.empty()) phrases.push_back({Tone::plain, shorten(one_line(status.model), 32)});
  if (status.window > 0) {
    const double share = status.context / status.window;
    phrases.push_back({share >= 0.7 ? Tone::caution : Tone::dim, fmt::format("context {:.0f}%", share * 100)});
  }
  if (status.input > 0)
    phrases.push_back({Tone::dim, fmt::format("cache {:.0f}%", status.cached / status.input * 100)});
  if (status.cost > 0) phrases.push_back({Tone::dim, fmt::format("${:.{}f}", status.cost, status.cost < 0.1 ? 4 : 2)});
  if (status.indexed < status.to_index)
    phrases.push_back({Tone::dim, fmt::format("indexing {:.0f}/{:.0f}", status.indexed, status.to_index)});
  return phrases;
}

}  // namespace korun
