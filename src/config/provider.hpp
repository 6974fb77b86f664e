#pragma once

#include <cstdint>
#include <vector>

#include "domain/spend.hpp"
#include "util/core/time.hpp"

namespace korun {

struct ProviderSettings {
  enum class Type { ollama, openai, anthropic };
  // Some chat templates drop the calls of earlier replies, or the tools too. Those then travel in the messages' text.
  enum class Carriage { native, calls_as_text, all_as_text };

  Type type = Type::ollama;
  std::string base_url;  // as the user wrote it; for Ollama, empty means OLLAMA_HOST or its usual port
  std::string model;     // empty: whichever the server offers
  std::string api_key;
  Duration timeout = std::chrono::minutes(5);  // for the server to send anything, at any point of a reply
  int context_size = 32768;
  std::optional<double> temperature;
  double input_price = 0;  // for a million tokens
  double output_price = 0;
  double cached_price = 0;
  std::string reasoning_effort;  // passed on as it is
  Carriage tool_carriage = Carriage::native;

  // What has been learnt from the server.
  bool resolved = false;  // it has been asked about itself
  bool is_llama_server = false;
  std::int64_t parameters = 0;              // the model's size; zero if it is not told
  int served_context = 0;                   // its real window, where that is not `context_size`
  std::vector<std::string> refused_fields;  // optional parts of a request that it turned down

  int window() const { return served_context > 0 ? served_context : context_size; }
};

}  // namespace korun
