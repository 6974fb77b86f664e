#pragma once

#include "domain/event.hpp"
#include "util/secrets/secrets.hpp"

namespace korun {

std::string_view kind_of(const Event& event);
Json event_data_to_json(const Event& event);
// Empty for a kind that this korun does not know.
std::optional<events::Any> event_data_from_json(std::string_view kind, const Json& data);
void mask_secrets(Event& event, const Secrets& secrets);

// An agent's own, or the chat's.
bool is_from_agent(const Event& event);
bool is_from_worker(const Event& event);
// All but the agent's, and those of progress.
bool is_journalled(const Event& event);

}  // namespace korun
