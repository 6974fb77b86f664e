#include "util/net/http.hpp"

#include <curl/curl.h>

#include "util/formats/url.hpp"
#include "util/net/address.hpp"
#include "util/os/environment.hpp"
#include "util/secrets/secrets.hpp"

namespace korun {
namespace {

constexpr std::size_t largest_announced_body = 2048;

using CurlHandle = std::unique_ptr<CURL, void (*)(CURL*)>;
using CurlHeaders = std::unique_ptr<curl_slist, void (*)(curl_slist*)>;

struct Transfer {
  const HttpRequest& request;
  HttpResponse response;
  std::size_t received = 0;
  Stopwatch silence;
  bool hung_up = false;
  bool sent = false;
  bool met_private_address = false;
};

// The multi handle holds the open connections.
CURLM* connections_of_this_thread() {
  [[maybe_unused]] static const CURLcode initialised = curl_global_init(CURL_GLOBAL_DEFAULT);
  thread_local const std::unique_ptr<CURLM, CURLMcode (*)(CURLM*)> multi(curl_multi_init(), curl_multi_cleanup);
  return multi.get();
}

std::size_t take_header_line(char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  auto& transfer = *static_cast<Transfer*>(target);
  const std::string_view line(bytes, size);
  transfer.silence = {};
  if (line.starts_with("HTTP/")) {
    transfer.response = {static_cast<int>(parse_integer(line.substr(line.find(' ') + 1, 3)).value_or(0))};
  } else if (const auto colon = line.find(':'); colon != std::string_view::npos) {
    transfer.response.headers[lower(line.substr(0, colon))] = trim(line.substr(colon + 1));
  }
  transfer.received += size;
  return transfer.received > transfer.request.body_limit ? 0 : size;
}

std::size_t take_body_piece(char* bytes, std::size_t /*one*/, std::size_t size, void* target) {
  auto& transfer = *static_cast<Transfer*>(target);
  transfer.silence = {};
  transfer.received += size;
  if (transfer.received > transfer.request.body_limit) return 0;
  if (transfer.request.on_body && transfer.response.succeeded()) {
    transfer.hung_up = !transfer.request.on_body({bytes, size});
  } else {
    transfer.response.body.append(bytes, size);
  }
  return transfer.hung_up ? 0 : size;
}

curl_socket_t open_public_socket(void* target, curlsocktype /*purpose*/, curl_sockaddr* address) {
  if (is_public_address(&address->addr))
    return socket(address->family, address->socktype | SOCK_CLOEXEC, address->protocol);
  static_cast<Transfer*>(target)->met_private_address = true;
  return CURL_SOCKET_BAD;
}

Effect effect_of_request(const HttpRequest& request, const Url& url) {
  Json headers = Json::object();
  for (const auto& [name, value] : request.headers) headers[name] = is_secret_name(name) ? "<redacted>" : value;
  const auto size = request.body.size();
  const std::string body =
      size > largest_announced_body ? fmt::format("[{} bytes]", size) : without_credentials(request.body);
  return {Effect::Kind::http,
          request.method + " " + url.path,
          {{"url", url.shown()}, {"headers", headers}, {"body", body}}};
}

Result<CurlHeaders> header_list(const HttpHeaders& headers) {
  // An empty Expect keeps curl from waiting for leave to send a large body.
  CurlHeaders list(curl_slist_append(nullptr, "Expect:"), curl_slist_free_all);
  for (const auto& [name, value] : headers) {
    const std::string line = fmt::format("{}: {}", name, value);
    if (line.find_first_of("\r\n") != std::string::npos) {
      return fail(Fault::bad_input, "the header {} holds a line break", first_line(name));
    }
    curl_slist_append(list.get(), line.c_str());
  }
  return list;
}

CurlHandle handle_for(Transfer& transfer, const Url& url, const CurlHeaders& headers) {
  const HttpRequest& request = transfer.request;
  CurlHandle handle(curl_easy_init(), curl_easy_cleanup);
  CURL* curl = handle.get();
  curl_easy_setopt(curl, CURLOPT_URL, url.text().c_str());
  curl_easy_setopt(curl, CURLOPT_CUSTOMREQUEST, request.method.c_str());
  curl_easy_setopt(curl, CURLOPT_NOBODY, static_cast<long>(request.method == "HEAD"));
  if (!request.body.empty() || request.method == "POST" || request.method == "PUT") {
    curl_easy_setopt(curl, CURLOPT_POSTFIELDSIZE_LARGE, static_cast<curl_off_t>(request.body.size()));
    curl_easy_setopt(curl, CURLOPT_POSTFIELDS, request.body.data());
  }
  curl_easy_setopt(curl, CURLOPT_HTTPHEADER, headers.get());
  curl_easy_setopt(curl, CURLOPT_USERAGENT, "korun");
  if (const std::string roots = variable("SSL_CERT_FILE"); !roots.empty())
    curl_easy_setopt(curl, CURLOPT_CAINFO, roots.c_str());
  if (url.is_loopback() || request.public_only) curl_easy_setopt(curl, CURLOPT_PROXY, "");
  curl_easy_setopt(curl, CURLOPT_CONNECTTIMEOUT_MS, static_cast<long>(request.connect_timeout.count()));
  // curl sends a request again by itself when a reused connection dies under it.
  curl_easy_setopt(curl, CURLOPT_FRESH_CONNECT, static_cast<long>(!request.repeatable || request.public_only));
  curl_easy_setopt(curl, CURLOPT_TIMEOUT_MS, static_cast<long>(request.total_timeout.count()));
  if (request.public_only) {
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETFUNCTION, open_public_socket);
    curl_easy_setopt(curl, CURLOPT_OPENSOCKETDATA, &transfer);
  }
  curl_easy_setopt(curl, CURLOPT_NOSIGNAL, 1L);
  curl_easy_setopt(curl, CURLOPT_QUICK_EXIT, 1L);  // a stop does not wait for a name lookup
  curl_easy_setopt(curl, CURLOPT_SUPPRESS_CONNECT_HEADERS, 1L);
  curl_easy_setopt(curl, CURLOPT_HEADERFUNCTION, take_header_line);
  curl_easy_setopt(curl, CURLOPT_HEADERDATA, &transfer);
  curl_easy_setopt(curl, CURLOPT_WRITEFUNCTION, take_body_piece);
  curl_easy_setopt(curl, CURLOPT_WRITEDATA, &transfer);
  return handle;
}

// Empty if the transfer was stopped or stalled before its end.
std::optional<CURLcode> drive_transfer(CURLM* multi, const Transfer& transfer, const std::stop_token& stop) {
  const std::stop_callback wake(stop, [multi] { curl_multi_wakeup(multi); });
  while (!stop.stop_requested()) {
    int count = 0;
    if (curl_multi_perform(multi, &count) != CURLM_OK) return CURLE_FAILED_INIT;
    if (const CURLMsg* done = curl_multi_info_read(multi, &count)) return done->data.result;
    const Duration left = transfer.request.stall_timeout - transfer.silence.elapsed();
    if (left <= Duration::zero()) break;
    curl_multi_poll(multi, nullptr, 0, static_cast<int>(std::min(left, Duration(60'000)).count()), nullptr);
  }
  return std::nullopt;
}

Result<HttpResponse> send_once(Transfer& transfer, const Scope& scope) {
  const HttpRequest& request = transfer.request;
  CURLM* multi = connections_of_this_thread();
  const Url url = TRY(Url::parse(request.url));
  const CurlHeaders headers = TRY(header_list(request.headers));
  scope.announce(effect_of_request(request, url));

  const CurlHandle handle = handle_for(transfer, url, headers);
  curl_multi_add_handle(multi, handle.get());
  const auto code = drive_transfer(multi, transfer, scope.stop);
  long request_size = 0;
  curl_easy_getinfo(handle.get(), CURLINFO_REQUEST_SIZE, &request_size);
  transfer.sent = request_size > 0;
  curl_multi_remove_handle(multi, handle.get());

  if (code == CURLE_OK || transfer.hung_up) return std::move(transfer.response);
  if (scope.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
  if (transfer.met_private_address && !transfer.sent)
    return fail(Fault::bad_input, "{} is at a private address", url.shown());
  if (!code) {
    return fail(Fault::unavailable, "{} sent nothing for {}", url.shown(), format_duration(request.stall_timeout));
  }
  if (transfer.received > request.body_limit) {
    return fail("the answer of {} is larger than the limit of {} KiB", url.shown(), request.body_limit >> 10U);
  }
  const Fault fault = code == CURLE_PEER_FAILED_VERIFICATION ? Fault::bad_input : Fault::unavailable;
  return fail(fault, "{} {}: {}", transfer.received > 0 ? "lost the connection to" : "cannot reach", url.shown(),
              curl_easy_strerror(*code));
}

bool may_pass(const Result<HttpResponse>& response, const Transfer& transfer) {
  const bool repeatable = transfer.request.repeatable;
  if (!response) return response.error().fault == Fault::unavailable && (repeatable || !transfer.sent);
  return response->status == 429 || (repeatable && has(std::array{408, 502, 503, 504}, response->status));
}

}  // namespace

std::string HttpResponse::header(const std::string& name) const {
  const auto found = headers.find(name);
  return found == headers.end() ? "" : found->second;
}

Result<HttpResponse> send_http(const HttpRequest& request, const Scope& scope) {
  constexpr Duration longest_pause = std::chrono::minutes(2);
  for (int tries = 0;; ++tries) {
    Transfer transfer{request};
    auto response = send_once(transfer, scope);
    if (tries == request.retries || !may_pass(response, transfer)) return response;
    const auto asked = response ? parse_retry_after(response->header("retry-after")) : std::nullopt;
    const Duration pause = asked.value_or(Duration(250) * (1U << (2U * static_cast<unsigned>(tries))));
    if (pause > longest_pause) return response;
    if (!sleep_for(pause, scope.stop)) return fail(Fault::cancelled, "stopped");
  }
}

std::optional<Duration> parse_retry_after(const std::string& value) {
  constexpr std::int64_t a_year = std::int64_t{365} * 24 * 3600;
  auto seconds = parse_integer(value.substr(0, value.find('.')));
  if (!seconds) {
    const std::time_t date = curl_getdate(value.c_str(), nullptr);
    if (date < 0) return std::nullopt;
    seconds = date - std::chrono::system_clock::to_time_t(now());
  }
  return std::chrono::seconds(std::clamp<std::int64_t>(*seconds, 0, a_year));
}

}  // namespace korun
