#include "faces/http/socket_commands.hpp"

#include "util/core/pattern.hpp"
#include "util/formats/sent_json.hpp"
#include "util/formats/url.hpp"

namespace korun::http {
namespace {

constexpr const char* ticket_commands_help =
    "create ticket \"NAME\" [priority=P] [sprint=S] [labels=a,b] [description=D]\n"
    "list tickets [sprint=S] [status=S] [priority=P]\n"
    "show ticket ID\n"
    "update ticket ID KEY=VALUE ...\n"
    "move ticket ID to SPRINT\n"
    "start ticket ID, done ticket ID, delete ticket ID\n"
    "block ticket ID [reason=R]";

struct TicketVerb {
  std::string_view spellings;
  const char* method;
  const char* path;  // {} stands for the id
};

constexpr auto ticket_verbs = std::to_array<TicketVerb>({{"create add new", "POST", "/tickets"},
                                                         {"list ls query find search", "GET", "/tickets"},
                                                         {"show get display", "GET", "/tickets/{}"},
                                                         {"update set edit patch", "PATCH", "/tickets/{}"},
                                                         {"move mv", "POST", "/tickets/{}/move"},
                                                         {"delete remove del rm", "DELETE", "/tickets/{}"},
                                                         {"done finish complete", "POST", "/tickets/{}/done"},
                                                         {"start begin", "POST", "/tickets/{}/start"},
                                                         {"block", "POST", "/tickets/{}/block"}});

Result<Json> read_ticket_command(const std::string& line) {
  static const Pattern word(R"re((?:(\w+)=)?(?:"([^"]*)"|'([^']*)'|(\S+)))re");
  Json command = {{"verb", nullptr}, {"object_type", nullptr}, {"target", nullptr}, {"params", Json::object()}};
  bool after_to = false;
  const auto words = word.find_all(line);
  if (words.size() > most_sent_keys)
    return fail("a command may have {} words; put long text in quotes", most_sent_keys);
  for (const auto& found : words) {
    const std::string key = lower(found[1]);
    const std::string value = fmt::format("{}{}{}", found[2], found[3], found[4]);
    const std::string bare = key.empty() ? lower(found[4]) : "";
    if (!key.empty() || after_to) {
      command["params"][key.empty() ? "sprint" : key] = value;
    } else if (command["verb"].is_null()) {
      command["verb"] = bare;
    } else if (has(split("ticket tickets issue issues task tasks", ' '), bare) && command["object_type"].is_null()) {
      command["object_type"] = "ticket";
    } else if (!has(split("to where and --force", ' '), bare)) {
      command["target"] = command["target"].is_null() ? value : text_at(command, "target") + " " + value;
    }
    after_to = bare == "to";
  }
  command["raw"] = line;
  return command;
}

Result<Json> run_through_route(const Json& command, const Routes& routes, const project::Caller& caller,
                               bool has_token) {
  const auto* verb = std::ranges::find_if(
      ticket_verbs, [&](const TicketVerb& each) { return has(split(each.spellings, ' '), text_at(command, "verb")); });
  const std::string target = text_at(command, "target");
  const bool lists = verb != ticket_verbs.end() && verb->spellings.starts_with("list");
  if (verb == ticket_verbs.end() || lists != target.empty())
    return fail("korun knows only commands on tickets, and this is not one. Send 'help' for their forms.");
  WebRequest request{.method = verb->method};
  read_target(replace_all(verb->path, "{}", percent_encoded(target)), request);
  for (const auto& [key, value] : command["params"].items()) request.query[key] = value.get<std::string>();
  if (verb->spellings.starts_with("create")) request.query["name"] = target;
  if (verb->spellings.starts_with("move")) request.query["to_sprint"] = request.query["sprint"];
  const Route& route = *find_route(routes, request);
  if (route.needs_token(true) && !has_token) return fail("a change needs the token: connect to /ws?token=TOKEN");
  const WebResponse reply = TRY(call_route(route, request, caller, has_token));
  Json data = parse_json(reply.body, "").value_or(Json());
  if (reply.status >= 400) return fail("{}", text_at(data, "error"));
  return data;
}

}  // namespace

Json run_ticket_command(std::string_view frame, const Routes& routes, const project::Caller& caller, bool has_token) {
  const Json wrapped = parse_sent_json(frame, "").value_or(Json());
  const auto read = read_ticket_command(wrapped.contains("command") ? text_at(wrapped, "command") : std::string(frame));
  if (!read)
    return {{"ok", false}, {"command", nullptr}, {"data", nullptr}, {"error", read.error().message}, {"message", ""}};
  const Json& command = *read;
  const bool helps = command["verb"] == "help";
  const auto data = helps ? Result<Json>() : run_through_route(command, routes, caller, has_token);
  const std::string message = helps              ? ticket_commands_help
                              : !data            ? ""
                              : data->is_array() ? fmt::format("Found {} ticket(s)", data->size())
                                                 : "Done";
  return {{"ok", data.has_value()},
          {"command", command},
          {"data", data.value_or(Json())},
          {"error", data ? Json() : Json(data.error().message)},
          {"message", message}};
}

}  // namespace korun::http
