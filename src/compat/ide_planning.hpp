#pragma once

#include "project/project.hpp"

// What a model needs to reason about driving an editor, in koru's keys. `ide` may be "all".
namespace korun::compat {

enum class CatalogueForm { by_category, as_list };

Result<Json> planning_catalogue(const std::string& ide, CatalogueForm form);
Json ide_scenario_schema();
// The catalogue, the schema and the policy; and all of them as Markdown, under `text`.
Result<Json> ide_strategy_prompt(const std::string& ide, CatalogueForm form);
// {ok, errors, warnings, normalized}.
Json check_ide_scenario(const Json& scenario);

// How the project's last prompts to an editor ended, the oldest first.
Result<Strings> recent_drive_lines(const project::Caller& caller, std::size_t limit);

}  // namespace korun::compat
