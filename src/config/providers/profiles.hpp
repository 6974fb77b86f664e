#pragma once

#include "config/settings.hpp"

namespace korun::config {

// In KodRun's files a profile with no type is Ollama, at whatever port, and an openai address lacks its /v1.
void apply_kodruns_defaults(Json& layer);
// Before `layer` is laid over `profile`: a key belongs to the server that it was set beside.
void forget_replaced_server(Json& profile, const Json& layer);

// Fills in the providers and keys of `settings` from its merged files, the environment and the flags. `users` is the
// user's own files alone, which say what server KORUN_API_KEY is for.
Result<> read_profiles(const SettingOverrides& overrides, const Json& users, Settings& settings);

}  // namespace korun::config
