// What a model needs to plan a scenario of an editor's commands.
#include "compat/ide_planning.hpp"
#include "compat/operation_list.hpp"

namespace korun {
namespace {

struct CatalogueArguments {
  std::string ide = "all";
  bool by_category = true;

  Parameters parameters() {
    return {{"ide", &ide, "", "An editor's id, or all"},
            {"for_llm", &by_category, "", "Group the commands by category"}};
  }

  CatalogueForm form() const { return by_category ? CatalogueForm::by_category : CatalogueForm::as_list; }

  Result<OperationResult> run(const OperationCall& /*call*/) const {
    Json catalogue = TRY(planning_catalogue(ide, form()));
    return OperationResult{std::move(catalogue)};
  }
};

struct StrategyPromptArguments {
  CatalogueArguments catalogue;
  bool with_text = true;

  Parameters parameters() {
    Parameters all = catalogue.parameters();
    all.push_back({"include_text", &with_text, "", "Also give all of it as Markdown"});
    return all;
  }

  Result<OperationResult> run(const OperationCall& /*call*/) const {
    Json prompt = TRY(ide_strategy_prompt(catalogue.ide, catalogue.form()));
    if (!with_text) prompt.erase("text");
    return OperationResult{std::move(prompt)};
  }
};

struct ScenarioSchemaArguments {
  static Parameters parameters() { return {}; }
  static Result<OperationResult> run(const OperationCall& /*call*/) { return OperationResult{ide_scenario_schema()}; }
};

struct ScenarioCheckArguments {
  JsonObject scenario;

  Parameters parameters() { return {{"scenario", &scenario, "", "The scenario", {}, true}}; }

  Result<OperationResult> run(const OperationCall& /*call*/) const {
    const Json validation = check_ide_scenario(scenario.value);
    return OperationResult{{{"ok", validation["ok"]}, {"validation", validation}}};
  }
};

}  // namespace

Operations ide_planning_operations() {
  const Json as_list = {{"for_llm", false}};
  return {{.name = "ide.catalogue",
           .help = "The commands that korun's extension tries in each editor",
           .make_arguments = arguments_of<CatalogueArguments>,
           .impact = Impact::reads,
           .endpoints = {on_http("GET", "/api/ide/commands", {.defaults = as_list}),
                         on_http("GET", "/api/v1/ide/commands", {.defaults = as_list, .wrapper = "catalog"}),
                         on_mcp("koru_ide_command_catalog", {.wrapper = "catalog"}),
                         on_api("ide.commands", "read",
                                {.defaults = as_list, .wrapper = "catalog", .ignores_unknown_keys = true}),
                         on_api("ide.commands", "llm", {.wrapper = "catalog", .ignores_unknown_keys = true})}},
          {.name = "ide.scenario_schema",
           .help = "The JSON Schema of a scenario, which is a plan made of an editor's commands",
           .make_arguments = arguments_of<ScenarioSchemaArguments>,
           .impact = Impact::reads,
           .endpoints = {on_http("GET", "/api/ide/scenario-schema"),
                         on_http("GET", "/api/v1/ide/scenario-schema", {.wrapper = "schema"}),
                         on_mcp("koru_ide_command_scenario_schema", {.wrapper = "schema"}),
                         on_api("ide.scenario_schema", "read", {.wrapper = "schema", .ignores_unknown_keys = true})}},
          {.name = "ide.strategy_prompt",
           .help = "A prompt that asks a model for a scenario of an editor's commands",
           .make_arguments = arguments_of<StrategyPromptArguments>,
           .impact = Impact::reads,
           .endpoints = {on_http("GET", "/api/ide/strategy-prompt"),
                         on_mcp("koru_strategy_prompt", {.wrapper = "prompt"})}},
          {.name = "ide.scenario_check",
           .help = "Check a scenario against the schema and the catalogue",
           .make_arguments = arguments_of<ScenarioCheckArguments>,
           .impact = Impact::reads,
           .endpoints = {on_mcp("koru_validate_ide_command_scenario"),
                         on_api("ide.scenario_validate", "validate", {.body_parameter = "scenario"})}}};
}

}  // namespace korun
