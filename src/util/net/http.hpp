#pragma once

#include <map>

#include "util/core/scope.hpp"
#include "util/core/time.hpp"

namespace korun {

using HttpHeaders = std::map<std::string, std::string>;

struct HttpRequest {
  std::string method = "GET";
  std::string url;
  HttpHeaders headers;
  std::string body;
  Duration connect_timeout = std::chrono::seconds(10);
  Duration stall_timeout = std::chrono::minutes(1);  // for the server to send anything, at any point
  std::size_t body_limit = std::size_t{16} << 20U;   // of the response, streamed or not
  // Takes each piece of a 2xx body in place of HttpResponse::body. Returning false hangs up, which is no error.
  std::function<bool(std::string_view)> on_body;
  // More tries after a failure that may pass, a little later each time. Not for use with `on_body`.
  int retries = 0;
  // Whether it may reach the server twice. If not, it is tried again only when it is known not to have been acted on.
  bool repeatable = true;
  Duration total_timeout{};  // zero for none
  // Connects only to a public address, whatever the name resolves to, and so uses no proxy. Else Fault::bad_input.
  bool public_only = false;
};

struct HttpResponse {
  int status = 0;
  HttpHeaders headers;  // names in lower case
  std::string body;

  bool succeeded() const { return status / 100 == 2; }
  std::string header(const std::string& name) const;  // empty if absent
};

// Any status is a response, and a redirect is never followed, so a key goes only where it was sent. Each thread reuses
// its connections. Fault::unavailable if the server cannot be reached, stalls or hangs up; Fault::cancelled on a stop.
Result<HttpResponse> send_http(const HttpRequest& request, const Scope& scope);

// How long a Retry-After value, in seconds or as a date, asks to wait.
std::optional<Duration> parse_retry_after(const std::string& value);

}  // namespace korun
