#pragma once

#include <boost/asio/post.hpp>
#include <boost/asio/thread_pool.hpp>
#include <boost/beast/core.hpp>
#include <boost/beast/http.hpp>
#include <boost/beast/websocket.hpp>

// For this folder alone: Beast takes long to compile.
namespace korun {

namespace asio = boost::asio;
namespace beast = boost::beast;

using Tcp = asio::ip::tcp;
using NetError = boost::system::error_code;
// Without compression, which would double the time to compile.
using BeastSocket = beast::websocket::stream<beast::tcp_stream, false>;

}  // namespace korun
