#pragma once

#include "util/server/message.hpp"

namespace korun::http {

// Who may talk to a server.
struct ServerAccess {
  std::string token;
  bool on_loopback = true;
  Strings host_names;  // in lower case; besides localhost and addresses
  // As good as the token, but only from the server's own user. It may stand in a command line, which all can read.
  std::string owners_token;

  // As a bearer token, or as `token` in the query.
  bool is_shown_token(const WebRequest& request) const;
  // Why a request is taken for one that another site made a browser send; empty if it is not.
  std::string foreign_sign(const WebRequest& request) const;
};

}  // namespace korun::http
