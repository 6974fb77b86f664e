#pragma once

#include "util/server/beast.hpp"
#include "util/server/web_server.hpp"

namespace korun {

// Completes the handshake of an admitted request, and passes messages until either end leaves. The handlers run in
// `workers`.
void serve_socket(beast::tcp_stream stream, beast::http::request<beast::http::string_body> handshake,
                  WebRequest request, const WebSite& site, asio::thread_pool& workers, std::shared_ptr<void> place);

}  // namespace korun
