#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/observe/mesh.hpp"
#include "ops/observe/vision.hpp"
#include "util/core/hash.hpp"

namespace korun::cli {
namespace {

Option key_file_option(std::string* file) {
  return {"--key-file", file, "The shared key (default: .koru/keys/mesh.hmac)"};
}

CommandSpec mesh_init_action() {
  const auto force = std::make_shared<bool>();
  const auto run = [force](const Invocation& invocation) -> Result<int> {
    const Path file = TRY(ops::make_mesh_key({invocation.folder, invocation.stop}, *force));
    write_out(fmt::format("korun mesh: key ready at {}\n", journal::one_line(file.string())));
    return 0;
  };
  return {"init", "Make the key that peers share", {{"--force", force.get(), "Replace the key that is there"}}, run};
}

CommandSpec mesh_relay_action() {
  const auto given = std::make_shared<ops::RelayRequest>();
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    Console console(invocation);
    given->on_listening = [&](const std::string& url) {
      console.say(fmt::format("korun mesh: relay at {}\n", journal::one_line(url)));
    };
    TRY(ops::run_mesh_relay(console.caller(), *given));
    return 0;
  };
  return {"relay",
          "Pass signed envelopes between peers, and keep their frames for the grid",
          {{"--host", &given->host, "The address to listen on (default: 127.0.0.1)"},
           {"--port", &given->port, "The port (default: 9876)"},
           key_file_option(&given->key_file)},
          run};
}

CommandSpec mesh_publish_action() {
  const auto given = std::make_shared<ops::MeshMessage>();
  observe::MeshEnvelope& envelope = given->envelope;
  envelope.mime = "text/plain";
  const auto run = [given](const Invocation& invocation) -> Result<int> {
    const auto heard = ops::publish_to_mesh({invocation.folder, invocation.stop}, *given);
    // As in koru, every failure exits with 2.
    if (!heard)
      return fail(invocation.stop.stop_requested() ? Fault::cancelled : Fault::bad_input, "{}", heard.error().message);
    write_out(journal::one_line(
                  fmt::format("korun mesh: published topic={} id={}", given->envelope.topic, given->envelope.id)) +
              "\n");
    for (const auto& each : *heard)
      write_out(
          fmt::format("  relayed from={} topic={}\n", journal::one_line(each.from), journal::one_line(each.topic)));
    return 0;
  };
  return {"publish",
          "Send one signed envelope, and list those that arrive meanwhile",
          {{.names = "--from-peer", .value = &envelope.from, .help = "The sender's name", .required = true},
           {.names = "--topic", .value = &envelope.topic, .help = "What it is about", .required = true},
           {"--to-peer", &envelope.to, "The peer that is to get it (default: *, for all)"},
           {"--mime", &envelope.mime, "The payload's type (default: text/plain)"},
           {"--payload", &envelope.payload, "The text to send"},
           {"--url", &given->url, "The relay (default: ws://127.0.0.1:9876)"},
           {"--listen-seconds", &given->listen_seconds, "How long to listen afterwards (default: 2)"},
           key_file_option(&given->key_file)},
          run};
}

struct VisionArguments {
  ops::VisionRequest request;
  int monitor = 0;
  bool publishes = false;
};

Result<int> run_vision(const VisionArguments& given, const Invocation& invocation, bool repeats) {
  Console console(invocation);
  ops::VisionRequest request = given.request;
  if (has(invocation.flags, "--monitor")) request.monitor = given.monitor;
  if (has(invocation.flags, "--publish-mesh") || has(invocation.flags, "--no-publish-mesh"))
    request.publishes = given.publishes;
  // As in koru, only the agent publishes because the project's file says so.
  if (!repeats && !request.publishes) request.publishes = !request.mesh_url.empty();
  request.on_frame = [&](const observe::ScreenFrame& frame) {
    console.say(fmt::format("korun vision: {} frame={} monitor={} {}x{} bytes={}\n", iso_time(now()),
                            sha256_hex(frame.png).substr(0, 16), frame.number, frame.width, frame.height,
                            frame.png.size()));
  };
  if (repeats)
    console.say("korun vision: captured " + count_of(TRY(ops::capture_repeatedly(console.caller(), request)), "frame") +
                "\n");
  if (!repeats) TRY(ops::capture_once(console.caller(), request));
  return 0;
}

}  // namespace

CommandSpec mesh_command() {
  return {.name = "mesh",
          .help = "Pass signed messages and screen frames between machines",
          .subcommands = {mesh_init_action(), mesh_relay_action(), mesh_publish_action()}};
}

CommandSpec vision_command() {
  const auto given = std::make_shared<VisionArguments>();
  ops::VisionRequest& request = given->request;
  const std::vector<Option> once = {
      {"--monitor", &given->monitor, "Only this monitor, counted from 0 (default: each)"},
      {"--publish-mesh,!--no-publish-mesh", &given->publishes, "Send the frames to a relay, or keep them here"},
      {"--mesh-url", &request.mesh_url, "Send them to this relay (default: ws://127.0.0.1:9876)"},
      {"--peer-id", &request.peer, "This machine's name in the grid (default: its host name)"},
      key_file_option(&request.key_file)};
  std::vector<Option> repeated = once;
  append(repeated, {{"--interval", &request.interval_seconds, "Seconds between captures (default and least: 30)"},
                    {"--max-frames", &request.max_frames, "Stop after this many"}});
  const auto running = [given](bool repeats) {
    return [given, repeats](const Invocation& invocation) { return run_vision(*given, invocation, repeats); };
  };
  return {.name = "vision",
          .help = "Capture the screen for the dashboard's grid",
          .subcommands = {{"capture", "Capture it once", once, running(false)},
                          {"agent", "Capture it again and again", repeated, running(true)}}};
}

}  // namespace korun::cli
