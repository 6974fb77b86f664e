#pragma once

#include "agent/llm/message.hpp"
#include "agent/llm/probe.hpp"
#include "util/formats/url.hpp"

namespace korun::llm {

// A reply as far as its stream has come.
struct PartialReply {
  struct Call {
    ToolCall call;
    std::optional<double> index;
    std::string argument_text;
  };

  ChatReply reply;
  std::vector<Call> calls;
  bool finished = false;  // the server said that the reply is whole
};

struct ChatFormat {
  std::string_view path;
  Json (*body)(const config::ProviderSettings& provider, const ChatRequest& request);
  void (*read_event)(const Json& event, PartialReply& partial);
  // Optional. Removes from a reply's echo what this server will not be sent, as that would count against the window.
  void (*trim_echo)(const config::ProviderSettings& provider, Json& echo) = nullptr;
  bool may_truncate = false;      // a server may drop a part of a long prompt, and only its count of tokens shows it
  double cache_write_factor = 1;  // what writing to its cache costs, as a multiple of the price of input
};

struct DiscoveryFormat {
  // Empty if the server has no list.
  Result<std::optional<std::vector<OfferedModel>>> (*models)(const ServerProbe& probe);
  // As resolve_provider.
  Result<config::ProviderSettings> (*resolve)(const ServerProbe& probe);
  // After a reply from a provider that was not resolved: asks the server what a reply does not tell.
  void (*learn)(config::ProviderSettings& provider, const Scope& scope);
  // Whether this status means only that the server has no such page.
  bool (*is_missing_page)(int status);
};

// A server that may be running on this machine without being named in the settings.
struct LocalServerFormat {
  std::string (*address)();
  // A model of that server to work with. Empty if it has none, or something else is listening there.
  std::optional<config::ProviderSettings> (*find_model)(const ServerProbe& probe);
};

struct EmbeddingFormat {
  std::string_view path;
  // The list of numbers for each text, in the order of the texts.
  std::vector<Json> (*vectors)(const Json& answer);
};

// A part of a request that a server may refuse, and that korun can then do without.
struct KnownRefusal {
  // Goes into `refused_fields`. A field of this name is left out from then on, and ChatFormat::body may change more.
  const char* name;
  // A regular expression for the server's words. Without one, any mention of the field counts.
  const char* wording = nullptr;
  bool only_if_sent = wording == nullptr;  // it counts only if the request had a field of that name
};

// What a server that refused a request says about sending it again.
struct RetryAdvice {
  std::optional<bool> should_retry;
  std::optional<Duration> delay;
};

// From the headers x-should-retry, retry-after-ms and retry-after.
RetryAdvice retry_advice_in_headers(const HttpResponse& response);
HttpHeaders bearer_header(const Url& url, const std::string& key);

// All that differs between one family of model servers and another. No code outside formats/ asks which family it has.
struct WireFormat {
  std::string_view title;                       // in messages
  std::string_view server_name = "its server";  // completes "check that ... runs"
  // The address that the paths are added to.
  Result<Url> (*base)(const std::string& written);
  HttpHeaders (*headers)(const Url& url, const std::string& key) = bearer_header;
  ChatFormat chat;
  DiscoveryFormat discovery;
  std::optional<LocalServerFormat> local_server;
  std::optional<EmbeddingFormat> embeddings;
  // Optional. Has the server download the provider's model.
  Result<> (*pull)(const config::ProviderSettings& provider, const PullListener& on_progress,
                   const Scope& scope) = nullptr;
  std::vector<KnownRefusal> refusals;  // the first that fits counts
  RetryAdvice (*retry_advice)(const HttpResponse& response) = retry_advice_in_headers;
};

// A file in formats/ defines this for each type. A type without one does not link.
template <config::ProviderType Type>
WireFormat make_wire_format();

const WireFormat& wire_of(config::ProviderType type);
inline const WireFormat& wire_of(const config::ProviderSettings& provider) { return wire_of(provider.type); }

// A POST if it has a body.
HttpRequest model_request(const config::ProviderSettings& provider, const Url& url, HttpHeaders headers,
                          const Json& body);
// The same, with the key, for `path` under the provider's base address.
Result<HttpRequest> provider_request(const config::ProviderSettings& provider, std::string_view path,
                                     const Json& body = {});

std::int64_t token_count(const Json& object, std::string_view key);
inline std::int64_t estimated_tokens(std::int64_t bytes) { return (bytes + 3) / 4; }

}  // namespace korun::llm
