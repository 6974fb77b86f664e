#include "ops/observe/mesh.hpp"

#include <unistd.h>

#include <bit>

#include "observe/hub.hpp"
#include "observe/private_files.hpp"
#include "ops/setup/configuring.hpp"
#include "util/core/hash.hpp"

namespace korun::ops {
namespace {

std::string this_host_name() {
  std::array<char, 256> name{};
  gethostname(name.data(), name.size() - 1);
  return name.data();
}

Result<std::string> mesh_key_for(const project::Caller& caller, const std::string& named_file) {
  return observe::read_mesh_key(named_file.empty() ? TRY(MeshHome::of(caller)).key_file : Path(named_file));
}

}  // namespace

Result<MeshHome> MeshHome::of(const project::Caller& caller) {
  const Path project = tickets::find_project(caller.folder).value_or(caller.folder);
  const Json saved = TRY(saved_dashboard_defaults(project));
  const Json& mesh = field(saved, "mesh");
  const auto setting = [&](const char* key, const std::string& usual) {
    return text_at(mesh, key).empty() ? usual : text_at(mesh, key);
  };
  const Path key_file = (project / setting("psk_path", ".koru/keys/mesh.hmac")).lexically_normal();
  // The file may have come with a clone, and `mesh init --force` overwrites what it names.
  if (!is_inside(key_file.parent_path(), project / ".koru/keys"))
    return fail(Fault::bad_input, "mesh.psk_path in .koru/config.json must name a file in .koru/keys");
  return MeshHome{project,
                  key_file,
                  setting("relay_url", MeshMessage().url),
                  setting("peer_id", this_host_name()),
                  field(mesh, "enabled") == true && field(field(saved, "vision"), "enabled") == true,
                  number_at(field(saved, "vision"), "interval_seconds")};
}

Result<Path> make_mesh_key(const project::Caller& caller, bool replace) {
  Path file = TRY(MeshHome::of(caller)).key_file;
  if (replace || !path_exists(file)) {
    Context::of(caller.sink, caller.stop).announce({Effect::Kind::file, "write", {{"paths", {file.string()}}}});
    TRY(observe::write_private_file(file, random_hex(32) + "\n"));
  }
  TRY(observe::read_mesh_key(file));
  return file;
}

Result<> run_mesh_relay(const project::Caller& caller, const RelayRequest& request) {
  const observe::FrameStore store = TRY(MeshHome::of(caller)).store();
  const Context context = Context::of(caller.sink, caller.stop);
  const auto keep_frames = [&](const observe::MeshEnvelope& envelope) {
    const auto kept = envelope.topic == observe::frame_topic ? store.keep(envelope) : Result<>();
    if (!kept) context.notice(kept.error().message);
  };
  // Ever more rarely, so that a stranger cannot fill the log.
  const auto tell_of_drop = [&, count = std::size_t{0}](const std::string& reason) mutable {
    if (std::has_single_bit(++count))
      context.notice(fmt::format("dropped an envelope ({} so far): {}", count, shorten(reason, 200)));
  };
  observe::MeshHub hub(TRY(mesh_key_for(caller, request.key_file)), keep_frames, tell_of_drop);
  const auto server = TRY(WebServer::bind(request.host, request.port));
  if (!server->on_loopback())
    context.notice("envelopes are signed but not encrypted, so this network can read the frames");
  const std::string host = request.host.contains(':') ? fmt::format("[{}]", request.host) : request.host;
  request.on_listening(fmt::format("ws://{}:{}", host, server->port()));
  server->run(hub.site(server->on_loopback()), caller.stop);
  return {};
}

Result<std::vector<observe::MeshEnvelope>> publish_to_mesh(const project::Caller& caller, MeshMessage& message) {
  const std::string key = TRY(mesh_key_for(caller, message.key_file));
  message.envelope.sign(key);
  return observe::publish_envelope(message.url, message.envelope, key, from_seconds(message.listen_seconds),
                                   Context::of(caller.sink, caller.stop));
}

}  // namespace korun::ops
