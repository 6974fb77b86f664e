#pragma once

namespace korun {

// Whether the other end of an accepted TCP connection is an open socket of this user's, on this machine. False wherever
// the kernel does not say so, as for a peer that has closed its end already.
bool is_own_users_connection(int socket);

}  // namespace korun
