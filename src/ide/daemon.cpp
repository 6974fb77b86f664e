#include "ide/daemon.hpp"

#include <set>

#include "domain/control.hpp"
#include "ide/daemon_records.hpp"
#include "ide/keyboard.hpp"
#include "ide/plugin_router.hpp"
#include "ide/plugins.hpp"
#include "ide/side_thread.hpp"
#include "util/core/hash.hpp"
#include "util/os/switch_variable.hpp"

namespace korun::ide {
namespace {

constexpr std::size_t most_plugins = 32;
const Strings plugin_events = {"session.started",  "session.ended", "message.sent",
                               "message.received", "chat.opened",   "status.error"};

struct RunningDrive {
  PeerId asker = 0;  // zero for a handoff
  std::string id;
  DriveRequest request;
  Time deadline;
  Json doubted;  // the reply that stands unless a message.sent comes by then
};

struct ConnectedPlugin {
  Json row;
  std::optional<RunningDrive> drive;
  Time last_prompt;
};

class Daemon {
 public:
  Daemon(const SocketListener& listener, const DaemonSetup& setup, const Context& context)
      : setup_(setup),
        context_(context),
        records_(setup, context),
        board_(listener, {.connected = [this](PeerId peer) { log_peer("client_connected", peer); },
                          .received = std::bind_front(&Daemon::receive, this),
                          .overstepped = [this](PeerId peer, const std::string& reason) { refuse(peer, {}, reason); },
                          .closed = std::bind_front(&Daemon::forget, this)}) {}

  void run() {
    const std::stop_callback wake(context_.stop, [&] { board_.post([] {}); });
    records_.audit("daemon_started", {{"socket", setup_.socket.string()}, {"handoff", bool(setup_.brief)}});
    while (!is_stopping_ && !context_.stop.stop_requested()) board_.turn(expire_drives());
    typing_stop_.request_stop();
    records_.audit("daemon_stopped", Json::object());
  }

 private:
  void log_peer(std::string_view event, PeerId peer) const {
    if (switch_variable("KORU_AUTOPILOT_VERBOSE", false))
      context_.emit(events::AutopilotLog{std::string(event), {{"fd", peer}}});
  }

  void send(PeerId peer, const Json& message) {
    board_.send(peer, ide_frame(message, clients_.contains(peer) ? IdeFraming::counted : IdeFraming::line));
  }

  void acknowledge(PeerId peer, const Json& message, const Json& fields, std::string_view usual_id = "") {
    const Json& id = field(message, "id");
    Json reply = {{"type", "ack"}, {"id", id.is_null() ? Json(usual_id) : id}, {"ok", true}};
    reply.update(fields);
    send(peer, reply);
  }

  void refuse(PeerId peer, const Json& message, const std::string& reason) {
    Json reply = {{"type", "error"}, {"ok", false}, {"message", reason}};
    if (field(message, "id").is_string()) reply["id"] = message["id"];
    send(peer, reply);
  }

  Json plugin_rows() const {
    Json rows = Json::array();
    for (const auto& [peer, plugin] : plugins_) rows.push_back(plugin.row);
    return rows;
  }

  void receive(PeerId peer, const std::string& line) {
    const auto message = parse_ide_message(line);
    if (!message) return refuse(peer, {}, message.error().message);
    const std::string type = text_at(*message, "type");
    if (has(Strings{"ping", "status", "shutdown", "drive"}, type) && !plugins_.contains(peer)) clients_.insert(peer);
    if (type == "ping") return acknowledge(peer, *message, {{"pong", true}}, type);
    if (type == "status") return acknowledge(peer, *message, records_.status(plugin_rows()));
    if (type == "drive") return start_drive(peer, *message);
    if (type == "hello") return greet(peer, *message);
    if (type == "shutdown") {
      records_.audit("shutdown", {{"source", "socket"}});
      is_stopping_ = true;
      return acknowledge(peer, *message, {{"stopping", true}}, type);
    }
    if (!has(plugin_events, type) && !has(Strings{"ack", "error", "console_log", "ticket", "chat.send"}, type))
      return refuse(peer, {}, fmt::format("unknown type '{}'", shorten(type, 60)));
    if (type == "chat.send" || !plugins_.contains(peer))
      return refuse(peer, *message,
                    fmt::format("unhandled type '{}': it is not for a daemon, or comes before hello", type));
    ConnectedPlugin& plugin = plugins_.at(peer);
    if (type == "console_log") return records_.console_log(plugin.row, *message);
    if (type == "ticket") return tell_ticket(peer, *message);
    if (type == "ack" || type == "error") return take_ack(plugin, *message);
    take_event(peer, plugin, *message);
  }

  void greet(PeerId peer, const Json& hello) {
    const auto row = plugin_row(hello, peer);
    if (!row) return refuse(peer, hello, row.error().message);
    const ExtensionPackage expected = ExtensionPackage::find();
    std::string fault;
    if (wants_strict_version(false)) fault = expected.mismatch(text_at(*row, "version"), text_at(*row, "buildSha"));
    if (number_at(*row, "protocolVersion") < 1)
      fault = "the plugin must give a protocolVersion of 1 or later; update it";
    if (plugins_.size() >= most_plugins) fault = fmt::format("{} plugins are connected already", most_plugins);
    if (!fault.empty()) {
      records_.rejection(*row, expected, fault);
      refuse(peer, hello, fault);
      return board_.hang_up(peer);
    }
    for (const auto& [other, older] : plugins_) {
      if (other != peer && !older.drive && supersedes(*row, older.row)) board_.hang_up(other);
    }
    clients_.erase(peer);
    plugins_[peer].row = *row;
    board_.set_standing(peer, PluginRouter::Standing::resident);
    records_.audit(
        "plugin_connected",
        {{"ide", field(*row, "ide")}, {"version", field(*row, "version")}, {"build_sha", field(*row, "buildSha")}});
    acknowledge(peer, hello, {{"role", "plugin"}});
  }

  void forget(PeerId peer) {
    log_peer("client_disconnected", peer);
    clients_.erase(peer);
    if (typing_for_ == peer) typing_stop_.request_stop();
    auto gone = plugins_.extract(peer);
    if (gone && gone.mapped().drive)
      finish(gone.mapped(), failed_drive("no_ack", "the plugin hung up before it answered"));
  }

  void answer(const RunningDrive& drive, Json reply) {
    Json fields = drive_audit_fields(reply, drive.request.ide, drive.request.text.size(), drive.request.submit);
    fields["corr"] = drive.id;
    records_.audit("drive", fields);
    reply["id"] = drive.id;
    send(drive.asker, reply);
    board_.set_standing(drive.asker, PluginRouter::Standing::idle);
  }

  void start_drive(PeerId peer, const Json& message) {
    const auto request = DriveRequest::from_message(message);
    if (!request) return refuse(peer, message, request.error().message);
    RunningDrive drive{peer, message.contains("id") ? text_at(message, "id") : "drive-" + random_hex(4), *request};
    board_.set_standing(peer, PluginRouter::Standing::waiting);
    const Path project = request->project.empty() ? setup_.project : real_path(request->project);
    const Json chosen = choose_plugin(plugin_rows(), request->ide, project);
    if (!chosen.is_null()) {
      const std::string fault = request->strict_version ? ExtensionPackage::find().mismatch(text_at(chosen, "version"),
                                                                                            text_at(chosen, "buildSha"))
                                                        : "";
      if (!fault.empty()) return answer(drive, failed_drive("version_mismatch", fault));
      if (!hand_to_plugin(chosen["fd"], drive))
        answer(drive, failed_drive("busy", "the plugin is busy with another prompt; try again"));
      return;
    }
    const std::string none =
        fmt::format("no connected autopilot plugin for ide={} has {} open", request->ide, project.string());
    if (request->require_plugin)
      return answer(drive, failed_drive("no_plugin", none + ". `korun autopilot manage` says why."));
    type_prompt(drive, none);
  }

  bool hand_to_plugin(PeerId peer, RunningDrive drive) {
    const auto found = plugins_.find(peer);
    if (found == plugins_.end() || found->second.drive) return false;
    Json message = {{"text", drive.request.text}, {"submit", drive.request.submit}};
    if (!drive.request.strategy_hint.empty()) message["strategy_hint"] = drive.request.strategy_hint;
    Json command = control_command(Surface::ide_chat, "chat.send", message);
    command["target"] = found->second.row["ide"];
    context_.emit(events::ControlCommand{command});
    message.update({{"type", "chat.send"}, {"id", drive.id}});
    send(peer, message);
    drive.request.strict_ack = drive.request.strict_ack || wants_strict_ack(false);
    drive.deadline = now() + drive_timeout();
    found->second.drive = std::move(drive);
    found->second.last_prompt = now();
    return true;
  }

  // `why` says what became of the plugin's way.
  void type_prompt(const RunningDrive& drive, const std::string& why, const Json& more = Json::object()) {
    if (typing_for_) return answer(drive, failed_drive("busy", "another prompt is being typed; try again"));
    typing_for_ = drive.asker;
    typing_stop_ = {};
    typist_.take([this, drive, why, more, context = context_.until(typing_stop_.get_token())] {
      Json reply = type_into_ide(drive.request, {}, context);
      if (reply["ok"] != true) reply["message"] = fmt::format("{}, and {}", why, text_at(reply, "message"));
      reply.update(more);
      board_.post([this, drive, reply] {
        typing_for_.reset();
        answer(drive, reply);
      });
    });
  }

  void finish(ConnectedPlugin& plugin, Json reply) {
    reply.update({{"backend", "plugin"},
                  {"ide", plugin.row["ide"]},
                  {"plugin_version", field(plugin.row, "version")},
                  {"plugin_protocol_version", plugin.row["protocolVersion"]}});
    answer(*std::exchange(plugin.drive, std::nullopt), std::move(reply));
  }

  void take_ack(ConnectedPlugin& plugin, const Json& ack) {
    if (!plugin.drive || text_at(ack, "id") != plugin.drive->id) return;
    const DriveRequest& request = plugin.drive->request;
    Json reply = judge_plugin_ack(ack, request, plugin.row["ide"]);
    if (request.strict_ack && reply["verification"] == "submit_unverified") {
      plugin.drive->doubted = std::move(reply);
      plugin.drive->deadline = now() + std::chrono::seconds(2);
      return;
    }
    // Only if it never found the chat: keys would land on a half-typed message, or on a copy of the prompt.
    const bool found_no_chat = reply["ok"] != true && field(ack, "opened") == false && !may_have_arrived(reply);
    if (!found_no_chat || request.require_plugin || !keyboard_backend()) return finish(plugin, std::move(reply));
    RunningDrive drive = *std::exchange(plugin.drive, std::nullopt);
    drive.request.ide = ide_id(text_at(plugin.row, "ide")).value_or("auto");
    drive.request.needs_click = true;
    type_prompt(drive, "the plugin could not open the chat", {{"os_fallback", "used"}});
  }

  // Gives the time at which the next one runs out.
  std::optional<Time> expire_drives() {
    std::optional<Time> next;
    for (auto& [peer, plugin] : plugins_) {
      if (plugin.drive && plugin.drive->deadline <= now()) {
        const Json& doubted = plugin.drive->doubted;
        finish(plugin, doubted.is_null() ? failed_drive("no_ack", "the plugin did not answer in time; look at the chat")
                                         : doubted);
      }
      if (plugin.drive) next = std::min(next.value_or(Time::max()), plugin.drive->deadline);
    }
    return next;
  }

  void take_event(PeerId peer, ConnectedPlugin& plugin, const Json& event) {
    records_.plugin_event(plugin.row, event);
    if (event["type"] == "message.sent" && plugin.drive &&
        (!plugin.drive->request.strict_ack || !plugin.drive->doubted.is_null()))
      finish(plugin, reply_by_event());
    if (event["type"] != "session.ended" || !setup_.brief)
      return acknowledge(peer, event, {{"event", event["type"]}}, "session-event");
    const auto skip = [&](const char* reason) {
      acknowledge(peer, event, {{"event", event["type"]}, {"handoff", "skipped"}, {"reason", reason}}, "session-event");
    };
    if (!may_have_open(plugin.row, setup_.project)) return skip("the window has another project open");
    if (now() < plugin.last_prompt + setup_.handoff_cooldown) return skip("cooldown");
    const bool is_taken = reader_.take([this, peer, event, ide = text_at(plugin.row, "ide")] {
      board_.post([this, peer, event, ide, brief = setup_.brief()] { hand_off(peer, ide, event, brief); });
    });
    if (!is_taken) skip("busy");
  }

  void hand_off(PeerId peer, const std::string& ide, const Json& event, const Result<std::string>& brief) {
    const std::string text = shorten(brief.value_or(""), largest_ide_prompt);
    const bool is_sent = brief && hand_to_plugin(peer, {.id = "handoff-" + random_hex(4),
                                                        .request = {.text = text, .require_plugin = true}});
    records_.audit("handoff", {{"ide", ide},
                               {"chat", shorten(text_at(event, "chat"), 200)},
                               {"reason", shorten(text_at(event, "reason"), 200)},
                               {"chars", text.size()},
                               {"ok", is_sent}});
    Json fields = {{"event", event["type"]}, {"handoff", is_sent ? "sent" : brief ? "skipped" : "error"}};
    fields.update(is_sent ? Json{{"chars", text.size()}} : Json{{"reason", brief ? "busy" : brief.error().message}});
    acknowledge(peer, event, fields, "session-event");
  }

  void tell_ticket(PeerId peer, const Json& question) {
    const bool is_taken =
        reader_.take([this, peer, question, folders = strings_at(plugins_.at(peer).row, "workspaceFolders")] {
          Json ticket = Json::object();
          for (const auto& folder : folders) ticket = ticket.empty() ? setup_.ticket_in(folder) : ticket;
          board_.post([this, peer, question, ticket] { acknowledge(peer, question, ticket); });
        });
    if (!is_taken) refuse(peer, question, "too many questions are waiting");
  }

  const DaemonSetup& setup_;
  const Context& context_;
  DaemonRecords records_;
  PluginRouter board_;
  std::set<PeerId> clients_;
  std::map<PeerId, ConnectedPlugin> plugins_;
  bool is_stopping_ = false;
  std::optional<PeerId> typing_for_;
  std::stop_source typing_stop_;
  // Last, so that they end before what they use.
  SideThread typist_;
  SideThread reader_;
};

}  // namespace

void serve_autopilot(const SocketListener& listener, const DaemonSetup& setup, const Context& context) {
  Daemon(listener, setup, context).run();
}

}  // namespace korun::ide
