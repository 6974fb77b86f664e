#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "agent/rpc/message_stream.hpp"

namespace korun {
namespace {

using Framing = rpc::MessageStream::Framing;

Strings messages_in_random_pieces(Framing framing, std::string_view bytes) {
  Strings found;
  rpc::MessageStream stream(framing, [&](const Json& message) { found.push_back(dump_json(message)); });
  while (!bytes.empty()) {
    const auto size = *rc::gen::inRange<std::size_t>(1, std::min<std::size_t>(bytes.size(), 40) + 1);
    RC_ASSERT(stream.feed(bytes.substr(0, size)).has_value());
    bytes.remove_prefix(size);
  }
  stream.finish();
  return found;
}

RC_GTEST_PROP(RpcStream, GivesTheSameMessagesHoweverTheBytesAreSplit, (bool crlf, bool ends_cleanly)) {
  std::string lines = "starting up\n";
  std::string events = ": hello\n\nid: 1\ndata:\n\n";
  Json batch = Json::array();
  Strings expected;
  for (int count = *rc::gen::inRange(1, 5); count > 0; --count) {
    batch.push_back({{"id", count}, {"result", *rc::gen::elementOf(Strings{"żółw", "a\n\ndata: b", "{", ""})}});
    expected.push_back(dump_json(batch.back()));
    lines += batch.back().dump() + "\n";
    events += "event: message\ndata: " + replace_all(batch.back().dump(1), "\n", "\ndata:") + "\n\n";
  }
  const auto sent = [&](std::string_view text) {
    return replace_all(ends_cleanly ? text : trim(text), "\n", crlf ? "\r\n" : "\n");
  };
  RC_ASSERT(messages_in_random_pieces(Framing::lines, sent(lines)) == expected);
  RC_ASSERT(messages_in_random_pieces(Framing::http_body, sent(events)) == expected);
  RC_ASSERT(messages_in_random_pieces(Framing::http_body, sent("\n" + batch.dump(2))) == expected);
}

}  // namespace
}  // namespace korun
