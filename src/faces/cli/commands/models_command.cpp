#include <array>

#include "faces/cli/commands/commands.hpp"
#include "faces/cli/console.hpp"
#include "faces/cli/terminal.hpp"
#include "ops/setup/models.hpp"

namespace korun::cli {
namespace {

struct ModelsArguments {
  std::string format = "text";
  std::string name;
};

Strings profiles_naming(const ops::ModelServer& server, const std::string& model) {
  Strings names;
  for (const auto& [named, profiles] : server.profiles) {
    if (named == model || named + ":latest" == model) append(names, profiles);
  }
  return names;
}

Json model_server_json(const ops::ModelServer& server) {
  Json entry{{"address", server.address}, {"type", server.type}, {"reachable", server.problem.empty()}};
  if (!server.problem.empty()) entry["problem"] = server.problem;
  entry["models"] = Json::array();
  for (const auto& model : server.models) {
    entry["models"].push_back({{"name", model.name},
                               {"bytes", model.bytes > 0 ? Json(model.bytes) : Json()},
                               {"cloud", model.hosted},
                               {"profiles", profiles_naming(server, model.name)}});
  }
  return entry;
}

std::string model_server_text(const ops::ModelServer& server) {
  std::vector<Strings> rows;
  for (const auto& model : server.models) {
    const std::string size = model.bytes > 0 ? fmt::format("{:.1f} GB", static_cast<double>(model.bytes) / 1e9) : "";
    const std::string profiles = journal::one_line(join(profiles_naming(server, model.name), ", "));
    rows.push_back({journal::one_line(model.name), paint(Tone::dim, model.hosted ? "cloud" : size),
                    paint(Tone::accent, profiles.empty() ? "" : "profile " + profiles)});
  }
  if (rows.empty())
    rows.push_back({server.problem.empty() ? "lists no model" : paint(Tone::bad, journal::one_line(server.problem))});
  return fmt::format("{} ({})\n{}", paint(Tone::strong, journal::one_line(server.address)), server.type,
                     ops::columns(rows, "  "));
}

Result<int> run_models_list(const ModelsArguments& given, const Invocation& invocation) {
  const auto servers = TRY(ops::list_model_servers(Console(invocation, stderr).caller()));
  Json all = Json::array();
  std::string text;
  for (const auto& server : servers) {
    all.push_back(model_server_json(server));
    text += model_server_text(server);
  }
  if (servers.empty()) text = "No model server was found. Start Ollama or llama-server, or set KORUN_BASE_URL.\n";
  given.format == "json" ? write_json({{"servers", all}}) : write_out(text);
  return 0;
}

Result<int> run_models_check(const ModelsArguments& given, const Invocation& invocation) {
  constexpr std::array<std::pair<const char*, const char*>, 4> findings{{
      {"native", "calls tools"},
      {"text", "calls tools, as text that korun reads"},
      {"forced", "calls a tool only when it is forced to, so expect little of it"},
      {"never", "did not call the tool; choose another model, such as qwen3"},
  }};
  const ops::ModelCheck check = TRY(ops::check_model(Console(invocation, stderr).caller(), given.name));
  const auto& [code, words] = findings.at(static_cast<std::size_t>(check.calling));
  if (given.format == "json") {
    write_json({{"model", check.model},
                {"address", check.address},
                {"window", check.window},
                {"calls", code},
                {"seconds", to_seconds(check.took)}});
  } else {
    write_out(fmt::format("{} {}\n  {}, a window of {} tokens, {}\n",
                          paint(Tone::strong, journal::one_line(check.model)), words, journal::one_line(check.address),
                          check.window, format_duration(check.took)));
  }
  return check.calling == llm::Calling::never ? 1 : 0;
}

Result<int> run_models_pull(const ModelsArguments& given, const Invocation& invocation) {
  const std::string address = TRY(ops::pull_model(Console(invocation, stderr).caller(), given.name));
  if (given.format == "json") {
    write_json({{"model", given.name}, {"address", address}});
  } else {
    write_out(
        journal::one_line(fmt::format("Ollama at {0} has {1}. Next: korun models check {1}", address, given.name)) +
        "\n");
  }
  return 0;
}

}  // namespace

CommandSpec models_command() {
  const auto given = std::make_shared<ModelsArguments>();
  const auto running = [given](auto run) {
    return [given, run](const Invocation& invocation) { return run(*given, invocation); };
  };
  const Option format{"--format", &given->format, "How to print it (default: text)", {"text", "json"}};
  const Option checked{"name", &given->name, "A profile or a model (default: the agent's)"};
  const Option pulled{.names = "name", .value = &given->name, .help = "The model, such as qwen3", .required = true};
  return {
      .name = "models",
      .help = "List the models within reach, check one, or pull one",
      .subcommands = {{"list", "List the servers that answer, and their models", {format}, running(run_models_list)},
                      {"check", "See whether a model can call tools", {checked, format}, running(run_models_check)},
                      {"pull", "Download a model through Ollama", {pulled, format}, running(run_models_pull)}},
      .default_subcommand = "list"};
}

}  // namespace korun::cli
