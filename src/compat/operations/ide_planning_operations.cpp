// What a model needs to plan a scenario of an editor's commands.
#include "compat/ide_planning.hpp"
#include "compat/operation_list.hpp"

namespace korun::compat {
namespace {

struct CatalogueArguments {
  std::string ide = "all";
  bool by_category = true;

  ops::Parameters parameters() {
    return {{"ide", &ide, "", "An editor's id, or all"},
            {"for_llm", &by_category, "", "Group the commands by category"}};
  }

  CatalogueForm form() const { return by_category ? CatalogueForm::by_category : CatalogueForm::as_list; }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    Json catalogue = TRY(planning_catalogue(ide, form()));
    return ops::OperationResult{std::move(catalogue)};
  }
};

struct StrategyPromptArguments {
  CatalogueArguments catalogue;
  bool with_text = true;

  ops::Parameters parameters() {
    ops::Parameters all = catalogue.parameters();
    all.push_back({"include_text", &with_text, "", "Also give all of it as Markdown"});
    return all;
  }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    Json prompt = TRY(ide_strategy_prompt(catalogue.ide, catalogue.form()));
    if (!with_text) prompt.erase("text");
    return ops::OperationResult{std::move(prompt)};
  }
};

struct ScenarioSchemaArguments {
  static ops::Parameters parameters() { return {}; }
  static Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) {
    return ops::OperationResult{ide_scenario_schema()};
  }
};

struct ScenarioCheckArguments {
  ops::JsonObject scenario;

  ops::Parameters parameters() { return {{"scenario", &scenario, "", "The scenario", {}, true}}; }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    const Json validation = check_ide_scenario(scenario.value);
    return ops::OperationResult{{{"ok", validation["ok"]}, {"validation", validation}}};
  }
};

}  // namespace

ops::Operations ide_planning_operations() {
  const Json as_list = {{"for_llm", false}};
  return {
      {.name = "ide.catalogue",
       .help = "The commands that korun's extension tries in each editor",
       .make_arguments = ops::arguments_of<CatalogueArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {ops::on_http("GET", "/api/ide/commands", {.defaults = as_list}),
                     ops::on_http("GET", "/api/v1/ide/commands", {.defaults = as_list, .wrapper = "catalog"}),
                     ops::on_mcp("koru_ide_command_catalog", {.wrapper = "catalog"}),
                     ops::on_api("ide.commands", "read",
                                 {.defaults = as_list, .wrapper = "catalog", .ignores_unknown_keys = true}),
                     ops::on_api("ide.commands", "llm", {.wrapper = "catalog", .ignores_unknown_keys = true})}},
      {.name = "ide.scenario_schema",
       .help = "The JSON Schema of a scenario, which is a plan made of an editor's commands",
       .make_arguments = ops::arguments_of<ScenarioSchemaArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {ops::on_http("GET", "/api/ide/scenario-schema"),
                     ops::on_http("GET", "/api/v1/ide/scenario-schema", {.wrapper = "schema"}),
                     ops::on_mcp("koru_ide_command_scenario_schema", {.wrapper = "schema"}),
                     ops::on_api("ide.scenario_schema", "read", {.wrapper = "schema", .ignores_unknown_keys = true})}},
      {.name = "ide.strategy_prompt",
       .help = "A prompt that asks a model for a scenario of an editor's commands",
       .make_arguments = ops::arguments_of<StrategyPromptArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {ops::on_http("GET", "/api/ide/strategy-prompt"),
                     ops::on_mcp("koru_strategy_prompt", {.wrapper = "prompt"})}},
      {.name = "ide.scenario_check",
       .help = "Check a scenario against the schema and the catalogue",
       .make_arguments = ops::arguments_of<ScenarioCheckArguments>,
       .impact = ops::Impact::reads,
       .endpoints = {ops::on_mcp("koru_validate_ide_command_scenario"),
                     ops::on_api("ide.scenario_validate", "validate", {.body_parameter = "scenario"})}}};
}

}  // namespace korun::compat
