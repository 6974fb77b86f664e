#include "compat/ide_planning.hpp"

#include "ide/ide_table.hpp"
#include "journal/query.hpp"
#include "journal/trace.hpp"
#include "ops/ide/ide_control.hpp"
#include "run/lanes/excerpts.hpp"
#include "util/formats/json_schema.hpp"
#include "util/formats/yaml.hpp"

namespace korun::compat {
namespace {

constexpr std::string_view ide_planning_text =
#include "compat/ide_planning.yaml.inc"
    ;

const Json& ide_planning(std::string_view key) {
  static const Json table = parse_yaml(ide_planning_text, "ide_planning.yaml").value();
  return field(table, key);
}

void check_scenario_step(const Json& step, const ide::IdeRow& ide, const std::string& name, Json& report) {
  const std::string action = text_at(step, "action");
  const std::string command = text_at(step, "command");
  const auto tell = [&](const char* kind, std::string_view text) {
    report[kind].push_back(fmt::format("{} {}", name, text));
  };
  if (command.empty()) {
    if (action != "wait" && action != "diagnostics") tell("errors", "needs a command");
    return;
  }
  if (has(ide_planning("risky"), Json(command))) {
    return tell(trim(text_at(step, "risk_override_reason")).empty() ? "errors" : "warnings",
                "may open a new chat or hide the open one, which takes a risk_override_reason");
  }
  for (const auto& [own, korus] : ide_planning("actions").items()) {
    if (korus == action && has(strings_at(ide.commands, own), command)) return;
  }
  tell("warnings", fmt::format("has a command that the catalogue does not list for {} in {}", action, ide.id));
}

}  // namespace

Result<Json> planning_catalogue(const std::string& ide, CatalogueForm form) {
  const bool grouped = form == CatalogueForm::by_category;
  const Json known = TRY(ops::ide_command_catalogue(ide));
  Json ides = Json::object();
  for (const auto& [id, steps] : known.items()) {
    const bool takes_extension = !ide::find_ide(id)->programs.empty();
    Json commands = grouped ? Json::object() : Json::array();
    for (const auto& [own, korus] : ide_planning("actions").items()) {
      for (const auto& command : strings_at(steps, own)) {
        Json row = {{"id", command}, {"kind", takes_extension ? "vscode_command" : id + "_action"}};
        if (!grouped) row["category"] = korus;
        (grouped ? commands[korus.get<std::string>()] : commands).push_back(row);
      }
    }
    ides[id] = {{"family", takes_extension ? "vscode" : id}, {grouped ? "categories" : "commands", commands}};
  }
  return Json{{"schema", grouped ? "koru.ide_command_catalog.compact.v1" : "koru.ide_command_catalog.v1"},
              {"policy", ide_planning("policy")},
              {"ides", ides}};
}

Json ide_scenario_schema() {
  Json schema = ide_planning("schema");
  for (const auto& row : ide::all_ides()) schema["properties"]["ide"]["enum"].push_back(row.id);
  return schema;
}

Result<Json> ide_strategy_prompt(const std::string& ide, CatalogueForm form) {
  const Json catalogue = TRY(planning_catalogue(ide, form));
  const Json schema = ide_scenario_schema();
  const std::string text =
      fmt::format("{}\n\nThe schema:\n{}\nThe commands, and the policy:\n{}", ide_planning("task").get<std::string>(),
                  lanes::fenced(dump_json(schema), "json"), lanes::fenced(dump_json(catalogue), "json"));
  return Json{{"schema", "koru.ide_strategy_prompt.v1"},
              {"ide", catalogue["ides"].size() == 1 ? catalogue["ides"].begin().key() : "all"},
              {"supported_ides", schema["properties"]["ide"]["enum"]},
              {"policy", ide_planning("policy")},
              {"scenario_schema", schema},
              {"command_catalog", catalogue},
              {"text", text}};
}

Json check_ide_scenario(const Json& scenario) {
  Json normalized = {
      {"schema", "koru.ide_command_scenario.v1"}, {"mode", "plan"}, {"requires_runtime_verification", true}};
  if (scenario.is_object()) normalized.update(scenario);
  const ide::IdeRow* ide = ide::find_ide(text_at(scenario, "ide"));
  if (ide != nullptr) normalized["ide"] = ide->id;
  Json report = {{"errors", schema_violations(ide_scenario_schema(), normalized, "scenario")},
                 {"warnings", Json::array()}};
  const Json steps = report["errors"].empty() && ide != nullptr ? normalized["steps"] : Json::array();
  for (std::size_t at = 0; at < steps.size(); ++at)
    check_scenario_step(steps[at], *ide, fmt::format("scenario.steps[{}]", at + 1), report);
  if (text_at(scenario, "mode") == "execute") report["warnings"].push_back(ide_planning("policy")["llm_contract"]);
  report["ok"] = report["errors"].empty();
  report["normalized"] = normalized;
  return report;
}

Result<Strings> recent_drive_lines(const project::Caller& caller, std::size_t limit) {
  const Path project = tickets::find_project(caller.folder).value_or(caller.folder);
  std::vector<Json> drives;
  for (const auto kind : {events::DriveVerified::kind, events::DriveFailed::kind})
    append(drives, TRY(journal::read_journal(project, {.kind = std::string(kind), .limit = limit})));
  std::ranges::sort(drives, {}, [](const Json& each) { return number_at(each, "sequence"); });
  Strings lines;
  for (const auto& each : std::span(drives).last(std::min(limit, drives.size())))
    lines.push_back(journal::to_compact(journal::TraceRecord::of(each)));
  return lines;
}

}  // namespace korun::compat
