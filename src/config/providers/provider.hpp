#pragma once

#include <cstdint>
#include <vector>

#include "config/sections/providers.hpp"
#include "domain/spend.hpp"
#include "util/core/time.hpp"

namespace korun::config {

// Some chat templates drop the calls of earlier replies, or the tools too. Those are then written into the messages.
enum class ToolEncoding { native, calls_as_text, all_as_text };

struct ProviderSettings {
  ProviderType type = ProviderType::ollama;
  std::string base_url;  // as the user wrote it; for Ollama, empty means OLLAMA_HOST or its usual port
  std::string model;     // empty: whichever the server offers
  std::string api_key;
  Duration timeout = ProviderSection::timeout.default_value();  // for the server to send anything
  int context_size = ProviderSection::context_size.default_value();
  std::optional<double> temperature;
  double input_price = 0;  // for a million tokens
  double output_price = 0;
  double cached_price = 0;
  std::string reasoning_effort;  // passed on as it is
  ToolEncoding tool_encoding = ToolEncoding::native;

  // What has been learnt from the server.
  bool resolved = false;  // it has been asked about itself
  bool is_llama_server = false;
  std::int64_t parameters = 0;              // the model's size; zero if it is not told
  int served_context = 0;                   // its real window, where that is not `context_size`
  std::vector<std::string> refused_fields;  // optional parts of a request that it turned down

  int window() const { return served_context > 0 ? served_context : context_size; }
};

}  // namespace korun::config
