#include <thread>

#include "agent/rpc/message_stream.hpp"
#include "agent/rpc/transport.hpp"

namespace korun::rpc {
namespace {

void forget_session(HttpHeaders& headers) {
  headers.erase("mcp-session-id");
  headers.erase("mcp-protocol-version");
}

class McpHttpTransport : public RpcTransport {
 public:
  McpHttpTransport(std::string url, HttpHeaders headers, HeadersOfCall headers_of_call, RpcPeer& peer)
      : url_(std::move(url)), headers_(std::move(headers)), headers_of_call_(std::move(headers_of_call)), peer_(peer) {}

  ~McpHttpTransport() override {
    if (!headers_.contains("mcp-session-id")) return;
    // A server that is not told ends the session later by itself.
    std::ignore =
        send_http({.method = "DELETE", .url = url_, .headers = headers_, .total_timeout = std::chrono::seconds(1)}, {});
  }

  Result<> send(const Json& message, Duration timeout, const Scope& scope) override {
    Json answer;
    const bool is_call = message.contains("method") && message.contains("id");
    MessageStream stream(MessageStream::Framing::http_body, [&](const Json& each) {
      if (each.contains("method")) {
        // The reply is a request of its own, which a thread cannot make from inside another.
        std::jthread([&] { peer_.receive(each); }).join();
      } else if (is_call && (field(each, "id") == message["id"] || each.contains("error"))) {
        answer = each;
      }
    });
    Result<> fed;
    const auto take = [&](std::string_view bytes) {
      fed = stream.feed(bytes);
      return fed && answer.is_null();
    };
    const HttpHeaders headers = headers_for(message);
    const HttpResponse response = TRY(send_http({.method = "POST",
                                                 .url = url_,
                                                 .headers = headers,
                                                 .body = dump_json(message),
                                                 .stall_timeout = timeout,
                                                 .on_body = take,
                                                 .repeatable = text_at(message, "method") != "tools/call",
                                                 .total_timeout = timeout},
                                                scope));
    if (response.status == 404 && headers.contains("mcp-session-id"))
      return fail(Fault::conflict, "it has ended the session (status 404); see its log");
    TRY(fed);
    TRY(stream.feed(response.body));
    stream.finish();
    if (answer.is_null() && response.succeeded() && !is_call) return {};
    if (answer.is_null() || (!response.succeeded() && !field(answer, "error").contains("message")))
      return fail("it answered with the status {}{}", response.status,
                  response.succeeded() ? ", but with no result" : "");
    if (message["method"] == "initialize" && answer.contains("result")) remember_session(response, answer);
    answer["id"] = message["id"];
    peer_.receive(answer);
    return {};
  }

 private:
  HttpHeaders headers_for(const Json& message) const {
    const std::scoped_lock lock(mutex_);
    HttpHeaders headers = headers_;
    headers["content-type"] = "application/json";
    headers["accept"] = "application/json, text/event-stream";
    if (text_at(message, "method") == "initialize") forget_session(headers);
    const Json& params = field(message, "params");
    if (const std::string version = text_at(field(params, "_meta"), mcp_version_key); !version.empty()) {
      headers["mcp-protocol-version"] = version;
      headers["mcp-method"] = text_at(message, "method");
      if (params.contains("name")) {
        headers["mcp-name"] = text_at(params, "name");
        headers.merge(headers_of_call_(text_at(params, "name"), field(params, "arguments")));
      }
    }
    return headers;
  }

  void remember_session(const HttpResponse& response, const Json& answer) {
    const std::scoped_lock lock(mutex_);
    forget_session(headers_);
    for (const auto& [name, value] :
         {std::pair{"mcp-session-id", response.header("mcp-session-id")},
          std::pair{"mcp-protocol-version", text_at(field(answer, "result"), "protocolVersion")}}) {
      if (!value.empty()) headers_[name] = value;
    }
  }

  std::string url_;
  mutable std::mutex mutex_;
  HttpHeaders headers_;  // under mutex_
  HeadersOfCall headers_of_call_;
  RpcPeer& peer_;
};

}  // namespace

std::unique_ptr<RpcTransport> mcp_http_transport(std::string url, HttpHeaders headers, HeadersOfCall headers_of_call,
                                                 RpcPeer& peer) {
  return std::make_unique<McpHttpTransport>(std::move(url), std::move(headers), std::move(headers_of_call), peer);
}

}  // namespace korun::rpc
