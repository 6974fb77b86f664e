#include "wizard/sources.hpp"

#include "config/places.hpp"
#include "util/core/hash.hpp"
#include "util/formats/jsonc.hpp"
#include "util/formats/url.hpp"
#include "util/formats/yaml.hpp"
#include "util/net/http.hpp"

namespace korun::wizard {
namespace {

constexpr std::size_t max_tree_bytes = std::size_t{1} << 20U;
constexpr int most_tree_redirects = 3;

const Json& template_table() {
  static const Json table = *parse_yaml(
#include "wizard/templates.yaml.inc"
      , "templates.yaml");
  return table;
}

// Adds the topic's ticket to `tickets`, and gives the option that leads to it.
Json topic_option(const std::string& id, const std::string& area, Json& tickets) {
  static const Json topics = *parse_yaml(
#include "wizard/topics.yaml.inc"
      , "topics.yaml");
  const auto text = [&](std::size_t place) {
    return Json{{"en", topics.at(id).at("en").at(place)}, {"pl", topics.at(id).at("pl").at(place)}};
  };
  tickets[id] = {{"title", text(0)}, {"body", text(2)}, {"labels", Strings{area}}, {"priority", "normal"}};
  return {{"id", id}, {"label", text(0)}, {"help", text(1)}, {"ticket", id}};
}

Result<Json> template_document(const std::string& name) {
  const Json& table = template_table();
  const Json& row = field(table["templates"], lower(name));
  if (row.is_null())
    return fail(Fault::bad_input, "there is no template '{}'; `korun wizard --list-templates` names them", name);
  Json nodes = Json::object();
  Json tickets = Json::object();
  for (const auto& [node, ids] : row["nodes"].items()) {
    Json options = Json::array();
    for (const std::string id : ids) {
      if (row["nodes"].contains(id)) {
        const Json& area = table["areas"].at(id);
        options.push_back({{"id", id}, {"label", area["label"]}, {"help", area["help"]}, {"next", id}});
      } else {
        options.push_back(topic_option(id, node == "root" ? lower(name) : node, tickets));
      }
    }
    nodes[node] = {{"prompt", table[node == "root" ? "prompt" : "area_prompt"]}, {"options", options}};
  }
  return Json{{"version", 1},
              {"schema", "koru.wizard.strategies/v1"},
              {"root", "root"},
              {"language_default", Languages::of_locale()},
              {"quick_default", {{"path", row["quick"]}}},
              {"nodes", nodes},
              {"tickets", tickets}};
}

Result<Json> valid_tree(const std::string& text, const std::string& name) {
  Json document = TRY(parse_jsonc(text, name));
  TRY(WizardTree::read(document, name, ""));
  return document;
}

Result<std::string> download_tree(Url url, const Scope& scope) {
  for (int redirects = 0; redirects <= most_tree_redirects; ++redirects) {
    if (url.scheme != "https") return fail("a remote tree must come over https, and {} does not", url.shown());
    HttpResponse reply = TRY(
        send_http({.url = url.text(), .body_limit = max_tree_bytes, .total_timeout = std::chrono::seconds(30)}, scope));
    if (reply.succeeded()) return std::move(reply.body);
    if (reply.status / 100 != 3) return fail("{} answered with status {}", url.shown(), reply.status);
    url = TRY(url.follow(reply.header("location")));
  }
  return fail("{} redirects more than {} times", url.shown(), most_tree_redirects);
}

Result<Json> remote_document(const TreeSource& source, const Scope& scope) {
  const Url url = TRY(Url::parse(source.strategies));
  if (url.scheme == "https" && !source.allow_remote)
    return fail("a tree writes what an agent is told. If you trust {}, add --allow-remote", url.shown());
  const Path copy = config::user_cache_folder() / "wizard" / (sha256_hex(url.text()).substr(0, 16) + ".json");
  std::error_code absent;
  const auto fetched = std::filesystem::last_write_time(copy, absent);
  const bool is_fresh = !absent && std::chrono::file_clock::now() - fetched < std::chrono::days(1);
  Json document = is_fresh ? valid_tree(read_file(copy, max_tree_bytes).value_or(""), "").value_or(Json()) : Json();
  if (document.is_null()) {
    const std::string text = TRY(download_tree(url, scope));
    document = TRY(valid_tree(text, url.shown()));
    scope.announce({Effect::Kind::file, "write", {{"paths", {copy.string()}}}});
    TRY(write_file(copy, text, Durability::cached));
  }
  document.erase("defaults");
  for (auto& ticket : document["tickets"]) ticket.erase("next_steps");
  return document;
}

Result<Json> any_document(const TreeSource& source, const Scope& scope) {
  if (source.strategies.empty())
    return template_document(source.template_name.empty() ? "default" : source.template_name);
  if (!source.template_name.empty()) return fail("give --template or --strategies, not both");
  if (source.strategies.contains("://")) return remote_document(source, scope);
  return valid_tree(TRY(read_file(source.strategies, max_tree_bytes)), source.strategies);
}

}  // namespace

std::vector<std::pair<std::string, std::string>> wizard_templates(const Languages& languages) {
  std::vector<std::pair<std::string, std::string>> templates;
  for (const auto& [name, row] : template_table()["templates"].items())
    templates.emplace_back(name, languages.all(row["description"]));
  return templates;
}

Result<Json> tree_document(const TreeSource& source, const Scope& scope) {
  auto document = any_document(source, scope);
  if (!document && document.error().fault != Fault::cancelled) document.error().fault = Fault::bad_input;
  return document;
}

}  // namespace korun::wizard
