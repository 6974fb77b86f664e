#include "project/ci_checks.hpp"

#include "project/npm_script.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/yaml.hpp"

namespace korun::project {
namespace {

std::string script_of(const Strings& words) {
  static const Pattern plain(R"(^[\w@%+=:,./*-]+$)");
  Strings quoted;
  for (const auto& word : words) quoted.push_back(plain.found_in(word) ? word : shell_quote(word));
  return join(quoted, " ");
}

std::string tool_of(const std::string& command) {
  static const Pattern with_verb(R"(^(?:go|cargo|make|task|just|npm run|ruff)(?: \+\S+)? [a-z][\w:-]*|^\S+)");
  static const std::map<std::string, std::string> aliases = {
      {"ruff check", "ruff"},     {"ruff-check", "ruff"},   {"ruff-format", "ruff format"},
      {"cargo clippy", "clippy"}, {"cargo fmt", "rustfmt"}, {"go fmt", "gofmt"},
      {"biome-check", "biome"},   {"biome-ci", "biome"},    {"black-jupyter", "black"}};
  const std::string tool((*with_verb.find(command))[0]);
  return aliases.contains(tool) ? aliases.at(tool) : tool;
}

class CiReader {
 public:
  CiReader(const workspace::ProjectFiles& files, Strings& notices) : files_(files), notices_(notices) {}

  std::vector<CiCheck> read() && {
    for (const auto& path : files_.matching("/.github/workflows/*.y*ml")) read_workflow(parsed(path));
    read_gitlab(parsed(".gitlab-ci.yml"));
    read_pre_commit(parsed(".pre-commit-config.yaml"));
    return std::move(checks_);
  }

 private:
  Json parsed(const std::string& path) {
    auto document = parse_yaml(files_.read(path), path);
    if (!document) notices_.push_back(fmt::format("{} does not parse, so its checks are not run", printable(path)));
    return document.value_or(Json());
  }

  void add(CiCheck check) {
    const auto is_same = [&](const CiCheck& each) {
      return each.command == check.command && each.folder == check.folder;
    };
    if (std::ranges::none_of(checks_, is_same)) checks_.push_back(std::move(check));
  }

  void add_command(const std::string& written, const std::string& folder, int depth) {
    static const Pattern launcher(
        R"(^((uv|poetry|pdm|pipenv|hatch) run( --(with|group|extra|python|project) \S+| -\S+)*|uvx|npx( -\S+)*|)"
        R"((pnpm|yarn|bundle) exec|(python[\d.]*|coverage run) -m) )");
    static const Pattern sets_up(
        R"(^(echo|printf|cat|ls|pwd|env|export|set|source|\.|mkdir|cp|mv|rm|ln|tar|unzip|chmod|touch|sleep|exit|true|test|\[+|)"
        R"(sed|awk|grep|tee|find|which|wc|head|tail|cut|tr|jq|git|gh|curl|wget|apt(-get)?|apk|brew|choco|pip[3x]?|uv|conda|)"
        R"(gem|rustup|corepack|codecov|coveralls|twine|pre-commit|prek)( |$)|)"
        R"(^\S+ (install|i|ci|add|sync|get|mod download|config|env|version|publish|login|cache|update|upload|remove|deploy)( |$)|--version|^(python3?|node) -[ce] )");
    static const Pattern tests(
        R"(^(pytest|unittest|coverage|go test|cargo (test|nextest)|ctest|vitest|jest|mocha|rspec|(make|task|meson|rake) test|)"
        R"(\S*mvnw? (.* )?(test|verify|package)|\S*gradlew? (.* )?(test|check|build)|)"
        R"((npm|pnpm|yarn) (run )?test|node .*--test|(python3? )?\S*manage\.py test)( |$))");
    static const Pattern checks(
        R"(lint|\bcheck\b|\bvet\b|fmt|format|^(mypy|pyright|flake8|black|isort|bandit|codespell|typos|)"
        R"(tsc|vue-tsc|knip|xo|prettier|biome|staticcheck|shellcheck|rubocop|ruff|cargo clippy)( |$))");
    const std::string command = launcher.replace_all(launcher.replace_all(written, ""), "");
    if (trim(command).empty() || (sets_up.found_in(command) && !command.starts_with("biome "))) return;
    const bool runs_tests = tests.found_in(command);
    const std::string steps = runs_tests ? command : with_npm_steps(files_.below(folder), command);
    if (steps != command && depth == 0) return add_script(steps, folder, 1);
    const bool is_check = checks.found_in(command) && !command.contains('$');
    add({runs_tests ? CiCheck::Kind::tests
         : is_check ? CiCheck::Kind::check
                    : CiCheck::Kind::other,
         tool_of(command), command, folder});
  }

  void add_script(const std::string& script, std::string folder, int depth = 0) {
    static const Pattern expression(R"((?s)\$\{\{.*?\}\})");
    const auto enter = [&](const std::string& place) {
      folder = (Path(folder) / place / "").lexically_normal();
      if (!files_.has_folder(folder.substr(0, folder.size() - 1))) folder.clear();
    };
    if (!folder.empty()) enter(".");
    for (const auto& command : read_shell(expression.replace_all(script, "$EXPRESSION")).commands) {
      if (command.program() == "cd") {
        enter(command.words.back());
      } else if (!command.words.empty()) {
        add_command(script_of(command.words), folder, depth);
      }
    }
  }

  void read_workflow(const Json& workflow) {
    static const Pattern on_a_change(
        R"re("(pull_request|merge_group|workflow_call)"|"push"(?:[,\]]|$|:null|:\{[^}]*"(?:branches|paths)))re");
    static const Pattern checking_action(
        R"(^[^@]*?([\w.-]*(?:lint|ruff|black|mypy|biome|spell|typos|shellcheck|codeql|zizmor)[\w.-]*))");
    static const Pattern action_words(R"(^(?:setup|action)-|-action$)");
    if (!on_a_change.found_in(dump_json(field(workflow, "on")))) return;
    const auto folder_of = [](const Json& owner) {
      return text_at(field(field(owner, "defaults"), "run"), "working-directory");
    };
    for (const auto& job : field(workflow, "jobs")) {
      const std::string called = text_at(job, "uses");
      if (!called.empty() && !called.starts_with("./"))
        add({CiCheck::Kind::other, "", "the workflow " + Path(called.substr(0, called.find('@'))).filename().native()});
      for (const auto& step : field(job, "steps")) {
        Strings folders;
        add_missing(folders, {text_at(step, "working-directory"), folder_of(job), folder_of(workflow)});
        add_script(text_at(step, "run"), folders.empty() ? "" : folders.front());
        const std::string action = text_at(step, "uses");
        const auto found = checking_action.find(std::string_view(action).substr(action.find('/') + 1));
        if (found && !action.contains("/setup-")) add_unrunnable(action_words.replace_all((*found)[1], ""));
      }
    }
  }

  void read_gitlab(const Json& pipeline) {
    for (const auto& job : pipeline) {
      if (!field(job, "environment").is_null() || text_at(job, "stage") == "deploy") continue;
      const Json& script = field(job, "script");
      add_script(script.is_string() ? script.get<std::string>() : join(strings_at(job, "script"), "\n"), "");
    }
  }

  // pre-commit would fetch a hook's program, and give it the files that are staged.
  void read_pre_commit(const Json& settings) {
    for (const auto& repository : field(settings, "repos")) {
      for (const auto& hook : field(repository, "hooks")) {
        const bool is_local = text_at(repository, "repo") == "local";
        const std::size_t before = checks_.size();
        if (is_local) add_script(text_at(hook, "entry"), "");
        if (!is_local) add_unrunnable(text_at(hook, "id"));
        for (auto& check : std::span(checks_).subspan(before)) {
          if (check.kind == CiCheck::Kind::check && field(hook, "pass_filenames") != false)
            check.kind = CiCheck::Kind::other;
        }
      }
    }
  }

  void add_unrunnable(const std::string& name) {
    if (!trim(name).empty()) add({CiCheck::Kind::other, tool_of(std::string(trim(name))), name});
  }

  const workspace::ProjectFiles& files_;
  Strings& notices_;
  std::vector<CiCheck> checks_;
};

}  // namespace

std::vector<CiCheck> read_ci_checks(const workspace::ProjectFiles& files, Strings& notices) {
  return CiReader(files, notices).read();
}

}  // namespace korun::project
