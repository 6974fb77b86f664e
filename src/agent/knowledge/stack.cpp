#include "agent/knowledge/stack.hpp"

#include "lang/syntax/grammar.hpp"
#include "lang/syntax/syntax.hpp"
#include "util/formats/toml.hpp"
#include "util/formats/yaml.hpp"

namespace korun::knowledge {
namespace {

constexpr std::string_view language_table =
#include "agent/knowledge/languages.yaml.inc"
    ;
constexpr std::string_view go_guide =
#include "agent/knowledge/guides/go.md.inc"
    ;
constexpr std::string_view python_guide =
#include "agent/knowledge/guides/python.md.inc"
    ;
constexpr std::string_view js_guide =
#include "agent/knowledge/guides/js.md.inc"
    ;

const Json& language_rows() {
  static const Json rows = parse_yaml(language_table, "languages.yaml").value();
  return rows;
}

// Each way to end a Go module's path, such as jackc/pgx and pgx for github.com/jackc/pgx/v5.
void add_go_modules(const std::string& text, std::set<std::string>& packages) {
  static const Pattern required(R"((?m)^\s*(?:require\s+)?([\w.-]+(?:/[\w.~-]+?)+?)(?:/v\d+)?\s+v\d\S*(.*)$)");
  for (const auto& found : required.find_all(text)) {
    if (found[2].contains("indirect")) continue;
    for (std::string_view path = found[1];; path.remove_prefix(path.find('/') + 1)) {
      packages.emplace(path);
      if (!path.contains('/')) break;
    }
  }
}

// A name that nothing but a version, an extra or the end follows.
void add_python_requirement(std::string_view text, std::set<std::string>& packages) {
  static const Pattern required(R"(^\s*([a-z][\w.-]*)\s*(?:[\[(<>=~!;@#]|$))");
  const std::string name = lower(text);
  if (const auto found = required.find(name)) packages.insert(replace_all((*found)[1], "_", "-"));
}

// Requirements stand in lists, or are the keys of a table, under a key that says so.
void add_python_packages(const Json& value, bool lists_packages, std::set<std::string>& packages) {
  static const Pattern listing(R"(dependenc|packages$|^requires$)");
  if (value.is_string() && lists_packages) add_python_requirement(value.get<std::string>(), packages);
  if (!value.is_structured()) return;
  for (const auto& [key, inner] : value.items()) {
    if (value.is_object() && lists_packages && !inner.is_array()) {
      add_python_requirement(key, packages);
    } else {
      add_python_packages(inner, lists_packages || listing.found_in(key), packages);
    }
  }
}

std::set<std::string> packages_in(const Document& manifest) {
  std::set<std::string> packages;
  if (manifest.source == "package.json") {
    const Json package = parse_json(manifest.text, manifest.source).value_or(Json());
    for (const char* key : {"dependencies", "devDependencies", "peerDependencies", "optionalDependencies"}) {
      for (const auto& [name, version] : field(package, key).items()) packages.insert(lower(name));
    }
  } else if (manifest.source.starts_with("go.")) {
    add_go_modules(lower(manifest.text), packages);
  } else if (manifest.source == "pyproject.toml" || manifest.source == "Pipfile") {
    add_python_packages(parse_toml(manifest.text, "").value_or(Json()), false, packages);
  } else if (const auto script = lang::Syntax::parse(manifest.source, manifest.text)) {
    script->root().walk([&](const lang::SyntaxNode& node) {
      if (node.type != "list") return true;
      for (const lang::SyntaxNode* each : node.find(lang::Role::string))
        add_python_requirement(lang::unquoted(each->text), packages);
      return false;
    });
  } else {
    for (const auto line : split_lines(manifest.text)) add_python_requirement(line, packages);
  }
  return packages;
}

bool has_proto_files(const KnowledgeFiles& files) {
  const auto is_proto = [](const std::string& path) { return path.ends_with(".proto"); };
  return std::ranges::any_of(files.names_at("."), is_proto) ||
         std::ranges::any_of(files.find("proto", 2000).value_or(Strings()), is_proto) ||
         std::ranges::any_of(files.find("api", 2000).value_or(Strings()), is_proto);
}

}  // namespace

ProjectLanguage detect_language(const KnowledgeFiles& files, const std::string& named) {
  const auto is_here = [&](const std::string& marker) { return files.has_path(marker); };
  for (const auto& [name, row] : language_rows().items()) {
    if (named.empty() ? std::ranges::none_of(strings_at(row, "markers"), is_here) : name != named) continue;
    const std::map<std::string, std::string_view> guides{{"go", go_guide}, {"python", python_guide}, {"js", js_guide}};
    return {name, text_at(row, "advice"), strings_at(row, "checks"), guides.at(name)};
  }
  return {};
}

std::set<std::string> detect_stack(const KnowledgeFiles& files, const std::string& language) {
  std::set<std::string> stack{language};
  for (const auto& [name, row] : language_rows().items()) {
    std::set<std::string> packages;
    for (const auto& marker : strings_at(row, "markers")) {
      const auto manifest = files.read(marker);
      if (!manifest) continue;
      stack.insert(name);
      packages.merge(packages_in(*manifest));
    }
    for (const auto& [technology, signs] : field(row, "technologies").items()) {
      const auto is_used = [&](const Json& sign) { return packages.contains(sign.get<std::string>()); };
      if (std::ranges::any_of(signs, is_used)) stack.insert(technology);
    }
    stack.merge(packages);
  }
  if (stack.contains("js")) stack.insert("jsts");
  if (has_proto_files(files)) stack.insert("grpc");
  return stack;
}

}  // namespace korun::knowledge
