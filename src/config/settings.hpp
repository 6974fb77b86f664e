#pragma once

#include <map>

#include "config/providers/provider.hpp"
#include "config/sections/lanes.hpp"
#include "config/sections/work.hpp"
#include "util/formats/json.hpp"
#include "util/os/files.hpp"

namespace korun::config {

// What a sandboxed command may reach beyond its slot.
struct Access {
  bool network = false;
  std::vector<int> ports;  // of this machine's loopback
  Strings read;            // paths, read-only
  Strings env;             // names of variables to pass in

  void add(const Access& more) {
    network = network || more.network;
    append(ports, more.ports);
    append(read, more.read);
    append(env, more.env);
  }
};

// For a section that declares those four keys.
template <class Section>
Access read_access(const Json& settings) {
  return {Section::network.in(settings), Section::ports.in(settings), Section::read.in(settings),
          Section::env.in(settings)};
}

// With `run` it defines a gate; without, it adjusts the detected gate of that name.
struct GateSettings {
  std::string name;
  bool off = false;
  std::string run;
  std::string report;
  std::optional<Duration> timeout;
  Strings hidden;
  Access access;
};

struct LaneSettings {
  std::string name;
  Strings command;
  Duration timeout = LaneSection::timeout.default_value();
  Access access;
  // The rest is for a lane that is a known agent, or speaks ACP.
  std::string agent;  // the known agent, if that is not the lane's own name
  Strings acp;        // the command that starts it
  Strings arguments;  // more, for the known agent
  std::optional<Duration> silence;
  bool offline = false;  // `network` is set to false
};

// Commands that check the project itself after tickets were closed.
struct PostVerifySettings {
  Strings commands;     // none if it is off
  bool blocks = false;  // a failure blocks the tickets; else it reopens them
  std::size_t output_limit = 0;
  Duration outside_window{};  // tickets that others closed this recently are checked too
};

// The most that one sandboxed command may take, in bytes. Zero stands for the default.
struct Limits {
  double disk = 0;
  double memory = 0;
};

// The keys are declared in config/sections/. A key needs no field here: code can read it from `merged`.
struct Settings {
  std::optional<ProviderSettings> provider;            // the profile that does the work
  std::optional<ProviderSettings> thinking_provider;   // the one that plans
  std::optional<ProviderSettings> extractor_provider;  // if one is named
  std::map<std::string, ProviderSettings> profiles;
  Strings keys;  // of every profile
  std::vector<GateSettings> gates;
  std::vector<LaneSettings> lanes;
  Strings ladder;  // empty for the default
  int max_attempts = WorkSection::max_attempts.default_value();
  int jobs = WorkSection::jobs.default_value();
  int candidates = WorkSection::candidates.default_value();
  Land land = WorkSection::land.default_value();
  Accept accept = WorkSection::accept.default_value();
  Strings carry;
  Strings writable;
  Spend ticket_budget;
  Spend run_budget;
  double keep_bytes = WorkSection::keep.default_value();
  bool sandbox = true;
  Limits limits;
  Duration stale_after{};  // zero for never
  PostVerifySettings post_verify;

  Json merged = Json::object();     // every layer, checked, for the parts that read sections of their own
  Json sensitive = Json::object();  // dotted key to value, for what the project's own files set and trust must cover
  Strings notices;
};

// KodRun's flags.
struct SettingOverrides {
  std::string config_file;  // read in place of KodRun's files
  std::string model;
  std::string ollama_url;
};

// Defaults, then the user's files, the project's files, the environment and the flags.
Result<Settings> load_settings(const Path& project, const SettingOverrides& overrides = {});

}  // namespace korun::config
