#include "lang/toolchain.hpp"

#include "lang/row_reader.hpp"
#include "util/formats/yaml.hpp"

namespace korun::lang {
namespace {

constexpr std::string_view toolchain_table =
#include "lang/toolchains.yaml.inc"
    ;

std::vector<Condition> read_conditions(RowReader& read, const char* key) {
  static const Pattern form(R"(^(?:(\$|own:|ci:)(.+)|(\S+)(?: ~ (.+)| has (\S+))?)$)");
  std::vector<Condition> conditions;
  for (const auto& text : read.list(key)) {
    using enum Condition::Subject;
    const auto parts = form.find(text).value_or(Pattern::Groups(6));
    const auto subject = parts[1].empty()    ? file
                         : parts[1] == "$"   ? program
                         : parts[1] == "ci:" ? ci_tool
                                             : own_program;
    Condition& condition = conditions.emplace_back(subject, std::string(parts[subject == file ? 3 : 2]));
    condition.key = parts[5];
    if (!parts[4].empty()) {
      if (auto pattern = Pattern::compile(parts[4])) condition.text = *std::move(pattern);
    }
    if (parts[0].empty() || (!parts[3].empty() && !Globs::check(parts[3])) || (!parts[4].empty() && !condition.text))
      read.complain(key, "has a mistake in: " + text);
  }
  return conditions;
}

Conditions read_applies(RowReader& read) { return {read_conditions(read, "when"), read_conditions(read, "unless")}; }

EnvironmentRow read_environment(RowReader& read) { return {read_applies(read), read.pairs("set")}; }

NestingRow read_nesting(RowReader& read) {
  return {read_conditions(read, "markers"),          read.flag("in_tests"), read_conditions(read, "when"),
          read_conditions(read, "unless_above"),     read.text("members"),  read_conditions(read, "always"),
          read.rows("environment", read_environment)};
}

GateRow read_gate(RowReader& read) {
  GateRow row{.gate = {.name = read.required("name"),
                       .kind = read.text(read.has("kind") ? "kind" : "name"),
                       .tool = read.required("tool"),
                       .run = read.required("run"),
                       .by_hand = read.text("by_hand"),
                       .report = read.choice<ReportFormat>("report"),
                       .focus = read.choice<Focus>("focus"),
                       .by_hand_whole = read.flag("by_hand_whole"),
                       .compiles = read.flag("compiles"),
                       .no_tests_code = read.number("no_tests_code"),
                       .red_tests_code = read.number("red_tests_code"),
                       .skip = read.globs("skip"),
                       .fix = read.text("fix"),
                       .only_new = read.flag("only_new"),
                       .evasions = read.pattern("evasions").value_or(Pattern())},
              .applies = read_applies(read),
              .program = read.text("program"),
              .own_program = read.flag("own_program"),
              .recurses = read.flag("recurses"),
              .alone = read.flag("alone"),
              .last_resort = read.flag("last_resort"),
              .on_request = read.flag("on_request"),
              .step = read.pattern("step"),
              .drop = read.pattern("drop").value_or(Pattern())};
  if (auto suppressions = read.pattern("suppressions")) row.gate.suppressions = {*std::move(suppressions)};
  return row;
}

ToolRow::Parameter read_parameter(RowReader& read) {
  return {read.required("name"), read.text("default"), read.text("flag"), read.flag("required")};
}

ToolRow read_tool(RowReader& read) {
  return {read.required("name"),
          read.required("description"),
          read.has("same_as") ? "" : read.required("run"),
          read.text("same_as"),
          read.rows("parameters", read_parameter),
          read.flag("reads"),
          read.flag("network")};
}

SetupRow read_setup(RowReader& read) {
  return {read.required("run"), read.required("install"), read.text("folder"),      read.glob_list("inputs"),
          read.list("read"),    read.list("variables"),   read.pairs("environment")};
}

SyntaxCheckRow read_syntax_check(RowReader& read) { return {read.globs("files"), read.required("run")}; }

RegionRule read_region(RowReader& read) {
  RegionRule rule{.globs = read.glob_list("files"), .holds = read.choice<RegionRule::Holds>("holds")};
  rule.files = Globs(rule.globs);
  using enum RegionRule::Finds;
  for (const auto& [key, finds] : {std::pair("keys", keys),
                                   {"test_code", test_code},
                                   {"prose", prose},
                                   {"commands", commands},
                                   {"start", lines}}) {
    if (!read.has(key)) continue;
    if (std::exchange(rule.finds, finds) != whole_file) read.complain(key, "is a second way to find its regions");
    rule.pattern = *read.pattern(key);
  }
  if (rule.finds == lines && !read.has("end")) read.complain("end", "is missing");
  if (rule.finds == lines) rule.end = read.pattern("end").value_or(Pattern());
  return rule;
}

Toolchain read_toolchain(const std::string& name, RowReader& read) {
  Toolchain toolchain{.name = name,
                      .markers = read_conditions(read, "markers"),
                      .weak_markers = read_conditions(read, "weak_markers"),
                      .is_language = read.has("sources"),
                      .has_interpreter = read.flag("has_interpreter"),
                      .nesting = read.row("nested", read_nesting).value_or(NestingRow()),
                      .builds_in = read.text("builds_in"),
                      .sources = read.globs("sources"),
                      .other_sources = read.globs("other_sources"),
                      .foreign = read.globs("foreign"),
                      .samples = read.globs("samples"),
                      .tests = read.globs("tests"),
                      .data = read.globs("data"),
                      .fixtures = read.globs("fixtures"),
                      .settings = read.globs("settings"),
                      .filters = read.globs("filters"),
                      .unsandboxed = read.globs("unsandboxed"),
                      .scratch = read.globs("scratch"),
                      .prose = read.globs("prose"),
                      .binding_prose = read.globs("binding_prose"),
                      .type_stubs = read.globs("type_stubs"),
                      .locks = read.globs("locks"),
                      .declarations = read.globs("declarations"),
                      .provides = read.text("provides"),
                      .written = read.glob_list("written"),
                      .program_folders = read.list("program_folders"),
                      .regions = read.rows("regions", read_region),
                      .manifests = read.rows("manifests", read_region),
                      .tampering = read.pattern("tampering").value_or(Pattern()),
                      .loads = read.pattern("loads"),
                      .checking_step = read.pattern("checking_step").value_or(Pattern()),
                      .not_downloaded = read.pattern("not_downloaded").value_or(Pattern()),
                      .environment = read.rows("environment", read_environment),
                      .gates = read.rows("gates", read_gate),
                      .tools = read.rows("tools", read_tool),
                      .setup = read.row("setup", read_setup),
                      .syntax = read.row("syntax", read_syntax_check)};
  toolchain.needs.dependency_folders = read.glob_list("dependency_folders");
  toolchain.needs.kept_by_builds = read.list("kept_by_builds");
  toolchain.needs.generated = read.glob_list("generated");
  toolchain.needs.litter = read.glob_list("litter");
  toolchain.needs.rebuilt = read.glob_list("rebuilt");
  toolchain.needs.tool_roots = read.list("tool_roots");
  toolchain.needs.passed_variables = read.list("variables");
  if (!toolchain.manifests.empty() && !toolchain.setup) read.complain("setup", "is missing, although it has manifests");
  return toolchain;
}

}  // namespace

Strings Toolchain::manifest_globs() const {
  Strings globs;
  for (const auto& rule : manifests) append(globs, rule.globs);
  return globs;
}

Result<std::vector<Toolchain>> read_toolchains(std::string_view yaml) {
  const Json table = TRY(parse_yaml(yaml, "toolchains.yaml"));
  std::vector<Toolchain> toolchains;
  for (const auto& [name, row] : table.items()) {
    RowReader read(row, name);
    toolchains.push_back(read_toolchain(name, read));
    TRY(read.finish());
  }
  return toolchains;
}

const std::vector<Toolchain>& all_toolchains() {
  static const auto all = read_toolchains(toolchain_table);
  if (!all) throw std::logic_error(all.error().message);
  return *all;
}

workspace::Needs toolchain_needs() {
  workspace::Needs all;
  for (const auto& toolchain : all_toolchains()) {
    for (const auto list : {&workspace::Needs::dependency_folders, &workspace::Needs::kept_by_builds,
                            &workspace::Needs::generated, &workspace::Needs::litter, &workspace::Needs::rebuilt,
                            &workspace::Needs::tool_roots, &workspace::Needs::passed_variables})
      append(all.*list, toolchain.needs.*list);
  }
  return all;
}

}  // namespace korun::lang
