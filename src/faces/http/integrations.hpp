#pragma once

#include "project/project.hpp"

// koru's integrations: operations by name, with a JSON object in and out.
namespace korun::http {

// {id, title, methods, cli_equivalent} for each.
Json list_integrations();
// The method "run" stands for an integration's first.
Result<Json> invoke_integration(const project::Caller& caller, const std::string& id, const std::string& method,
                                Json body);

}  // namespace korun::http
