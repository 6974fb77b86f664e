#pragma once

#include "agent/llm/catalogue.hpp"
#include "project/project.hpp"

namespace korun::ops {

struct ModelServer {
  std::string address;
  std::string type;
  std::vector<llm::OfferedModel> models;
  std::map<std::string, Strings> profiles;  // by the model that they name
  std::string problem;                      // why it could not be asked
};

// The servers that the settings name, and Ollama and llama-server if they run on this machine. It never stops for
// trust: where the project's files name a server that is not trusted, only the local ones are asked.
Result<std::vector<ModelServer>> list_model_servers(const project::Caller& caller);

struct ModelCheck {
  std::string model;
  std::string address;
  int window = 0;
  llm::Calling calling = llm::Calling::never;
  Duration took{};
};

// `name` is a profile, or a model on the agent's server; empty for the model that the agent would use.
Result<ModelCheck> check_model(const project::Caller& caller, const std::string& name);

// Through the first Ollama that the settings name, else the one on this machine. Gives its address. Emits progress.
Result<std::string> pull_model(const project::Caller& caller, const std::string& name);

}  // namespace korun::ops
