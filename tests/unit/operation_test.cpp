#include <gmock/gmock.h>

#include <set>

#include "compat/operation_list.hpp"
#include "ops/operation_request.hpp"

namespace korun {
namespace {

using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;

// Gives back what it was given.
struct EchoArguments {
  std::string id;
  std::string mode = "slow";
  int count = 3;
  bool loud = false;
  Strings tags;
  std::optional<std::string> note;
  ops::JsonObject extra;
  int memory = 0;

  ops::Parameters parameters() {
    return {{.name = "id", .member = &id, .flags = "id", .required = true, .alias = "ticket"},
            {"mode", &mode, "--mode", "How", {"slow", "fast"}},
            {.name = "count", .member = &count, .minimum = 1, .maximum = 9},
            {"loud", &loud, "--loud"},
            {"tags", &tags},
            {"note", &note},
            {"extra", &extra},
            {.name = "memory", .member = &memory, .no_effect = "it is fixed"}};
  }

  Result<ops::OperationResult> run(const ops::OperationCall& /*call*/) const {
    return ops::OperationResult{fmt::format("{} {} {} {} [{}] {} {}", id, mode, count, loud, join(tags, ","),
                                            note ? "'" + *note + "'" : "-", dump_json(extra.value))};
  }
};

const ops::Operation echo{
    .name = "echo", .make_arguments = ops::arguments_of<EchoArguments>, .formats = {"text", "json"}};

// The result as JSON text, or the error's message.
std::string outcome(const ops::Operation& operation, const ops::Endpoint& endpoint, const char* given,
                    const Sink& sink = {}) {
  ops::OperationRequest request(operation, endpoint);
  if (const auto read = request.read_json(Json::parse(given)); !read) return read.error().message;
  const auto result = request.run({{.sink = sink}});
  return result ? dump_json(result->json) : result.error().message;
}

TEST(Operation, ArgumentsAreCheckedAndDefaultsFilledIn) {
  const std::vector<std::pair<const char*, const char*>> cases = {
      {R"({"id": "A"})", "A slow 3 false [] - null"},
      {R"({"id": "A", "mode": "fast", "count": 9, "loud": true, "tags": ["x", "y"]})", "A fast 9 true [x,y] - null"},
      {R"({"id": "A", "note": "", "extra": {}})", "A slow 3 false [] '' {}"},
      {R"({"id": "A", "note": null, "mode": null, "other": null})", "A slow 3 false [] - null"},
      {R"({"id": "A", "count": 2.0})", "A slow 2 "},
      {R"(null)", "t lacks id"},
      {R"({"id": null})", "t lacks id"},
      {R"(["A"])", "must be an object"},
      {R"({"id": 7})", R"(t.id must be of the type "string")"},
      {R"({"id": "A", "mode": "FAST"})", R"(t.mode must be one of ["slow","fast"])"},
      {R"({"id": "A", "count": 0})", "t.count must be at least 1"},
      {R"({"id": "A", "count": 1e30})", "t.count must be at most 9"},
      {R"({"id": "A", "count": 1.5})", R"(t.count must be of the type "integer")"},
      {R"({"id": "A", "loud": "yes"})", R"(t.loud must be of the type "boolean")"},
      {R"({"id": "A", "tags": "x"})", R"(t.tags must be of the type "array")"},
      {R"({"id": "A", "tags": ["x", 1]})", R"(t.tags[2] must be of the type "string")"},
      {R"({"id": "A", "extra": []})", R"(t.extra must be of the type "object")"},
      {R"({"id": "A", "colour": 1})", "t has no 'colour'; it takes id, mode, count"},
      {R"({"ticket": "A"})", "t lacks id\nt has no 'ticket'"}};
  for (const auto& [given, expected] : cases)
    EXPECT_THAT(outcome(echo, ops::on_mcp("t"), given), HasSubstr(expected)) << given;
}

TEST(Operation, AnEndpointAdaptsTheArgumentsAndTheResult) {
  const std::vector<std::tuple<ops::EndpointOptions, const char*, const char*>> cases = {
      {{}, R"({"ticket": "A", "mode": " FAST"})", "A fast 3"},
      {{}, R"({"id": "A", "ticket": "B", "mode": ""})", "A slow 3"},
      {{}, R"({"id": "A", "colour": 1})", "has no 'colour'"},
      {{.ignores_unknown_keys = true}, R"({"id": "A", "colour": 1})", "A slow 3"},
      {{.defaults = {{"count", 5}}}, R"({"id": "A"})", "A slow 5"},
      {{.defaults = {{"count", 5}}}, R"({"id": "A", "count": 6})", "A slow 6"},
      {{.omits = {"count"}}, R"({"id": "A", "count": 6})", "has no 'count'"},
      {{.defaults = {{"count", 5}}, .omits = {"count"}, .ignores_unknown_keys = true},
       R"({"id": "A", "count": 6})",
       "A slow 5"},
      {{.renames = {{"id", "key"}}}, R"({"key": "A"})", "A slow 3"},
      {{.renames = {{"id", "key"}}}, R"({"id": "A"})", "lacks key"},
      {{.wrapper = "echo"}, R"({"id": "A"})", R"({"ok":true,"echo":"A slow 3)"},
      {{.omits = {"id"}, .body_parameter = "extra"}, R"({"a": 1})", R"(- {\"a\":1})"},
      {{.omits = {"id"}, .body_parameter = "extra"}, R"({"extra": {"a": 1}})", R"(- {\"a\":1})"}};
  for (const auto& [options, given, expected] : cases)
    EXPECT_THAT(outcome(echo, ops::on_api("t", "run", options), given), HasSubstr(expected)) << given;
}

TEST(Operation, ACommandTakesTheParametersThatHaveFlagsAndAFormat) {
  const ops::Endpoint command = ops::on_cli(ops::Subject::help, "echo");
  const ops::OperationRequest request(echo, command);
  Strings options;
  for (const auto& each : request.parameters()) options.push_back(each.flags + ": " + ops::help_with_default(each));
  EXPECT_THAT(options, ElementsAre("id: ", "--mode: How (default: slow)",
                                   "--loud: ", "--format: How to print it (default: text)"));
}

TEST(Operation, AnArgumentWithNoEffectGetsANotice) {
  Strings notices;
  const Sink sink = [&](const Event& event) { notices.push_back(event.as<events::Notice>()->text); };
  outcome(echo, ops::on_mcp("t"), R"({"id": "A"})", sink);
  outcome(echo, ops::on_mcp("t"), R"({"id": "A", "memory": 0})", sink);
  EXPECT_THAT(notices, ElementsAre("memory has no effect: it is fixed"));
}

TEST(Operation, WhatNeedsAPersonIsRefusedToAnAgentEvenIfItIsDeclaredAsATool) {
  ops::Operation decision = echo;
  decision.impact = ops::Impact::needs_person;
  EXPECT_THAT(outcome(decision, ops::on_mcp("t"), R"({"id": "A"})"), HasSubstr("for a person to decide"));
  EXPECT_THAT(outcome(decision, ops::on_http("POST", "/t"), R"({"id": "A"})"), HasSubstr("A slow 3"));
}

TEST(Operation, EveryDeclarationIsConsistent) {
  std::set<std::string> names;
  std::set<std::tuple<ops::Face, std::string, std::string>> places;
  for (const auto& operation : compat::all_operations()) {
    SCOPED_TRACE(operation.name);
    EXPECT_TRUE(names.insert(operation.name).second);
    EXPECT_FALSE(operation.help.empty() || operation.endpoints.empty());
    const ops::OperationArguments arguments = operation.make_arguments();
    Strings known;
    for (const auto& parameter : arguments.parameters) known.push_back(parameter.name);
    EXPECT_EQ(std::set(known.begin(), known.end()).size(), known.size());
    for (const auto& endpoint : operation.endpoints) {
      SCOPED_TRACE(endpoint.name);
      EXPECT_TRUE(places.emplace(endpoint.face, endpoint.method, endpoint.name).second);
      EXPECT_FALSE(endpoint.face == ops::Face::mcp && operation.impact == ops::Impact::needs_person);
      EXPECT_FALSE(endpoint.method == "GET" && operation.impact != ops::Impact::reads);
      Strings named = endpoint.options.omits;
      for (const auto& each : endpoint.options.defaults.items()) named.push_back(each.key());
      for (const auto& [name, key] : endpoint.options.renames) named.push_back(name);
      for (const auto& name : named) EXPECT_THAT(known, Contains(name));
    }
  }
}

}  // namespace
}  // namespace korun
