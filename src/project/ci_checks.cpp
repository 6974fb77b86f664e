#include "project/ci_checks.hpp"

#include "project/npm_script.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/yaml.hpp"

namespace korun::project {
namespace {

std::string script_of(const Strings& words) {
  // A command with a variable in it is only shown.
  static const Pattern plain(R"(^[\w@%+=:,./*-]+$|\$)");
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

bool is_case_pattern(const SimpleCommand& command) { return command.words.front().contains('*'); }

std::string without_launchers(const std::string& command) {
  static const Pattern launchers(
      R"(^(((uv|poetry|pdm|pipenv|hatch) run( --(with|group|extra|python|project) \S+| -\S+)*|uvx|npx( -\S+)*|)"
      R"((pnpm|yarn|bundle) exec|(python[\d.]*|coverage run)( -[XW] \S+| -\S+)*? -[A-Z]*m|xvfb-run( -\S+)*) )+)");
  // Hatch also runs scripts of its own, named after their environment.
  static const Pattern hatch_script(R"(^hatch run (\+|\S+:))");
  return hatch_script.found_in(command) ? command : launchers.replace_all(command, "");
}

// None for a command that only sets up, reports or publishes.
std::optional<CiCheck::Kind> kind_of(const std::string& command) {
  static const Pattern of_the_system(
      R"(^(echo|printf|cat|ls|pwd|env|printenv|export|set|unset|source|\.|pushd|popd|trap|wait|kill|read|sleep|exit|true|)"
      R"(test|'\[+'|mkdir|mktemp|cp|mv|rm|ln|install|tar|g?zip|unzip|chmod|chown|touch|sed|awk|grep|tee|find|which|wc|head|tail|cut|)"
      R"(tr|sort|base64|date|uname|nproc|basename|dirname|jq|git|gh|curl|wget|systemctl|service)( |$))");
  static const Pattern installs_or_reports(
      R"(^(apt(-get)?|dpkg|apk|dnf|yum|brew|choco|pip[3x]?|uv|conda|gem|rustup|corepack|ccache|codecov|coveralls|lcov|)"
      R"(genhtml|build|twine|semantic-release|pre-commit|prek)( |$)|^yarn( -\S+)*$|playwright install|--version|)"
      R"(^\S+ -[vV]$|^(python3?|node) -[ce] |)"
      R"(^\S+ (install|i|ci|add|sync|get|mod download|config|env|version|publish|login|cache|update|upload|remove|deploy)( |$))");
  static const Pattern check_in_disguise(R"(^biome |^git diff .*--(exit-code|quiet))");
  static const Pattern tests(
      R"(^(pytest|unittest|coverage|go test|cargo (test|nextest)|ctest|vitest|jest|mocha|nyc|c8|rspec|(make|task|meson) test|rake$|rake (test|spec)|)"
      R"(\S*mvnw? (.* )?(test|verify|package)|\S*gradlew? (.* )?(test|check|build)|)"
      R"((npm|pnpm|yarn) (run )?test|node .*--test|(python3? )?\S*manage\.py test)( |$))");
  static const Pattern builds_the_tests(R"(^(cmake|cargo build|meson (setup|compile))( |$)|^(make|ninja)( -\S+)*$)");
  static const Pattern checks(
      R"((^| )([\w.]\S*)?(lint|fmt|format)|\bcheck\b|\bvet\b|^(mypy|pyright|flake8|black|isort|bandit|codespell|typos|)"
      R"(tsc|vue-tsc|knip|xo|prettier|biome|staticcheck|shellcheck|rubocop|ruff|cargo clippy)( |$))");
  static const Pattern needs_more(R"(\$|^(tox|nox|hatch|docker|git) )");
  const bool sets_up = of_the_system.found_in(command) || installs_or_reports.found_in(command);
  if (trim(command).empty() || (sets_up && !check_in_disguise.found_in(command))) return std::nullopt;
  const bool is_check = checks.found_in(command);
  if (tests.found_in(command) || (builds_the_tests.found_in(command) && !is_check)) return CiCheck::Kind::tests;
  return is_check && !needs_more.found_in(command) ? CiCheck::Kind::check : CiCheck::Kind::other;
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
    const std::string command = without_launchers(written);
    auto kind = kind_of(command);
    if (kind == CiCheck::Kind::other && has(npm_steps(files_.below(folder), "test"), command))
      kind = CiCheck::Kind::tests;
    if (!kind) return;
    const std::string steps = kind == CiCheck::Kind::tests ? command : with_npm_steps(files_.below(folder), command);
    if (steps != command && depth == 0) return add_script(steps, folder, 1);
    add({*kind, tool_of(command), command, folder, step_});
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
      } else if (!command.words.empty() && !is_case_pattern(command)) {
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
    for (const auto& [name, job] : field(workflow, "jobs").items()) {
      // Its scripts are PowerShell's.
      if (text_at(job, "runs-on").starts_with("windows")) {
        add({CiCheck::Kind::other, "", fmt::format("the job {} on Windows", name)});
        continue;
      }
      const std::string called = text_at(job, "uses");
      if (!called.empty() && !called.starts_with("./"))
        add({CiCheck::Kind::other, "", "the workflow " + Path(called.substr(0, called.find('@'))).filename().native()});
      for (const auto& step : field(job, "steps")) {
        Strings folders;
        add_missing(folders, {text_at(step, "working-directory"), folder_of(job), folder_of(workflow)});
        step_ = text_at(step, "name");
        add_script(text_at(step, "run"), folders.empty() ? "" : folders.front());
        step_.clear();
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
  std::string step_;
};

}  // namespace

std::vector<CiCheck> read_ci_checks(const workspace::ProjectFiles& files, Strings& notices) {
  return CiReader(files, notices).read();
}

}  // namespace korun::project
