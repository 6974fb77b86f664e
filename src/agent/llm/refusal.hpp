#pragma once

#include "agent/llm/message.hpp"
#include "config/providers/provider.hpp"
#include "util/net/http.hpp"

// Gateways pass on a vendor's words in whatever format they speak, so the wordings here are looked for in all formats.
// Those about a format's own fields are in WireFormat::refusals.
namespace korun::llm {

// The server's address, fit for a message.
std::string shown_address(const config::ProviderSettings& provider);

// Some refusals are about the conversation, not the server: it is too long, or the model's call cannot be parsed.
std::optional<ChatReply::Ending> ending_of_refusal(std::string_view body);

// Notes the window that a refusal for overflow names, if it names one.
void note_window(std::string_view body, config::ProviderSettings& provider);

// True if the server turned down a part of `sent` that korun can do without, and `provider` now avoids it.
bool adapt_to_refusal(const HttpResponse& response, const Json& sent, config::ProviderSettings& provider);

// An answer that is not a reply, as one line with its remedy. Fault::unavailable if asking again may help, and
// Fault::conflict if the signed thinking in the history no longer fits it.
Error error_of_refusal(const HttpResponse& response, const config::ProviderSettings& provider);

// Adds the remedy to an error of send_http.
Error error_of_transport(Error error, const config::ProviderSettings& provider);

}  // namespace korun::llm
