#include "lang/toolchain.hpp"

#include "util/formats/yaml.hpp"
#include "workspace/stamps.hpp"

namespace korun {
namespace {

constexpr std::string_view toolchain_table =
#include "lang/toolchains.yaml.inc"
    ;

Toolchain compile_row(const std::string& name, const Json& row) {
  const auto globs = [&](const char* key) { return Globs(strings_at(row, key)); };
  // A long pattern is folded over lines after a bar, which leaves a space there.
  const auto pattern = [&](const char* key) {
    return row.contains(key) ? Pattern(replace_all(text_at(row, key), "| ", "|")) : Pattern();
  };
  const auto rules = [&](const char* key) {
    std::vector<RegionRule> all;
    for (const auto& each : field(row, key)) all.push_back(RegionRule::from(each));
    return all;
  };
  return {name,
          row,
          globs("sources"),
          globs("tests"),
          globs("settings"),
          globs("filters"),
          globs("unsandboxed"),
          rules("regions"),
          rules("manifests"),
          pattern("definition"),
          pattern("scope"),
          pattern("assertion"),
          pattern("tampering"),
          pattern("loads")};
}

}  // namespace

const std::vector<Toolchain>& all_toolchains() {
  static const std::vector<Toolchain> all = [] {
    const auto table = parse_yaml(toolchain_table, "toolchains.yaml");
    if (!table) throw std::logic_error(table.error().message);
    std::vector<Toolchain> rows;
    for (const auto& [name, row] : table->items()) rows.push_back(compile_row(name, row));
    return rows;
  }();
  return all;
}

Needs toolchain_needs() {
  Needs needs;
  for (const auto& toolchain : all_toolchains()) {
    append(needs.dependency_folders, strings_at(toolchain.row, "dependency_folders"));
    append(needs.generated, strings_at(toolchain.row, "generated"));
    append(needs.litter, strings_at(toolchain.row, "litter"));
    append(needs.rebuilt, strings_at(toolchain.row, "rebuilt"));
    append(needs.tool_roots, strings_at(toolchain.row, "tool_roots"));
    append(needs.passed_variables, strings_at(toolchain.row, "variables"));
  }
  return needs;
}

Result<> write_support_files(const Path& folder) {
  const std::initializer_list<std::pair<const char*, const char*>> files = {{
                                                                                "node_reporter.mjs",
#include "lang/node_reporter.mjs.inc"
                                                                            },
                                                                            {
                                                                                "mocha_reporter.cjs",
#include "lang/mocha_reporter.cjs.inc"
                                                                            },
                                                                            {
                                                                                "install_requirements.py",
#include "lang/install_requirements.py.inc"
                                                                            },
                                                                            {
                                                                                "check_syntax.py",
#include "lang/check_syntax.py.inc"
                                                                            }};
  for (const auto& [name, text] : files) {
    TRY(remove_tree(folder / name));
    TRY(create_content(folder / name, {FileMode::plain, text}));
  }
  return {};
}

}  // namespace korun
