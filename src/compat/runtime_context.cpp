#include "compat/runtime_context.hpp"

#include "tickets/fields.hpp"
#include "util/core/pattern.hpp"
#include "util/formats/toml.hpp"
#include "util/formats/yaml.hpp"

namespace korun::compat {
namespace {

// Null if it is missing.
Result<Json> read_data_file(const Path& file) {
  const auto text = TRY(read_file_if_present(file, std::size_t{16} << 20U));
  if (!text) return Json();
  if (file.extension() != ".json") return parse_yaml(*text, file.native());
  // TestQL prints a banner before its JSON.
  return parse_json(text->substr(std::min(text->find('{'), text->size())), file.native());
}

// The keys of a map, or the names in a list of NAME or NAME=VALUE.
Strings names_of_entries(const Json& entries) {
  Strings names;
  for (const auto& [key, value] : entries.items()) {
    const std::string text = entries.is_object() ? key : tickets::scalar_as_text(value);
    names.push_back(text.substr(0, text.find('=')));
  }
  return names;
}

void add_service(Json& service, const Json& spec, const std::string& file) {
  service["compose_files"].push_back(file);
  for (const auto& port : service["ports"].empty() ? field(spec, "ports") : Json())
    service["ports"].push_back(port.is_object() ? dump_json(port) : tickets::scalar_as_text(port));
  if (spec.contains("image")) service["image"] = spec["image"];
  // A build's arguments may hold keys too.
  if (const Json& build = field(spec, "build"); !build.is_null())
    service["build"] = build.is_object() ? field(build, "context") : build;
  for (const auto& name : names_of_entries(field(spec, "environment"))) service["environment"][name] = "<redacted>";
  for (const auto& name : names_of_entries(field(spec, "depends_on"))) {
    if (!has(service["depends_on"], name)) service["depends_on"].push_back(name);
  }
}

Result<Json> compose_services(const Path& project) {
  static const Pattern compose_file(R"(^(docker-)?compose(\.[\w-]+)?\.ya?ml$)");
  Strings files = names_in(project);
  for (const auto& folder : names_in(project)) {
    for (const auto& name : names_in(project / folder)) files.push_back(Path(folder) / name);
  }
  std::erase_if(files, [](const auto& file) { return !compose_file.found_in(Path(file).filename().native()); });
  std::map<std::string, Json> services;
  for (const auto& file : files) {
    const Json compose = TRY(read_data_file(project / file));
    for (const auto& [name, spec] : field(compose, "services").items()) {
      const Json blank = {{"name", name},
                          {"compose_files", Json::array()},
                          {"ports", Json::array()},
                          {"environment", Json::object()},
                          {"depends_on", Json::array()},
                          {"image", nullptr},
                          {"build", nullptr}};
      add_service(services.try_emplace(name, blank).first->second, spec, file);
    }
  }
  Json list = Json::array();
  for (auto& [name, service] : services) list.push_back(std::move(service));
  return list;
}

Result<Json> task_pipelines(const Path& project) {
  static const Pattern of_interest("koru|test|deploy|quality|pipeline|autoloop|dev|gate");
  const Json file =
      TRY(read_data_file(project / (path_exists(project / "Taskfile.yaml") ? "Taskfile.yaml" : "Taskfile.yml")));
  Json pipelines = Json::array();
  for (const auto& [name, task] : field(file, "tasks").items()) {
    if (of_interest.found_in(name))
      pipelines.push_back({{"name", name},
                           {"description", text_at(task, "desc")},
                           {"interactive", field(task, "interactive") == true}});
  }
  return pipelines;
}

Json python_package(const Path& project) {
  const Json file = parse_toml(read_file(project / "pyproject.toml").value_or(""), "").value_or(Json());
  Json package;
  for (const char* key : {"name", "version", "description"}) package[key] = field(field(file, "project"), key);
  return package;
}

}  // namespace

Result<Json> runtime_context(const project::Caller& caller) {
  const Path project = tickets::find_project(caller.folder).value_or(caller.folder);
  const Json manifest = TRY(read_data_file(project / "package.json"));
  const Json graph = TRY(read_data_file(project / ".testql/topology.json"));
  const Json config = TRY(read_data_file(project / ".koru/runtime-context.json"));
  const Json store = TRY(read_data_file(project / ".planfile/config.yaml"));
  const Json services = TRY(compose_services(project));
  const Json pipelines = TRY(task_pipelines(project));
  const Json python = python_package(project);
  Json node;
  for (const char* key : {"name", "version", "description", "workspaces", "dependencies", "devDependencies"})
    node[key] = field(manifest, key);
  const Json& package = node["name"].is_null() ? python : node;
  Json context = {
      {"generated_at", iso_time(now())},
      {"project_root", project.string()},
      {"config", config.is_null() ? Json::object() : config},
      {"summary",
       {{"project", package["name"].is_null() ? Json(project.filename().string()) : package["name"]},
        {"version", package["version"]},
        {"services", services.size()},
        {"workspaces", node["workspaces"].size()},
        {"pipelines", pipelines.size()},
        {"topology_nodes", field(graph, "nodes").size()}}},
      {"systems", services},
      {"libraries", {{"node", node}, {"python", python}}},
      {"pipelines", pipelines},
      {"topology", {{"node_count", field(graph, "nodes").size()}, {"edge_count", field(graph, "edges").size()}}},
      {"planfile",
       {{"project", field(store, "project")},
        {"prefix", field(store, "prefix")},
        {"next_id", field(store, "next_id")}}}};
  for (const char* section : {"systems", "libraries", "pipelines", "topology"}) {
    if (field(field(config, "enabled"), section) == false) context[section].clear();
  }
  return context;
}

}  // namespace korun::compat
