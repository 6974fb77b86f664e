#include "ops/changes/review_questions.hpp"

#include "agent/tools/edit.hpp"
#include "lang/syntax/syntax.hpp"
#include "run/lanes/excerpts.hpp"
#include "workspace/commit.hpp"

namespace korun::ops {
namespace {

constexpr std::size_t largest_reviewed_file = std::size_t{1} << 20U;

// The commit to compare with; empty if all is new.
Result<std::string> review_base(const workspace::Repository& repository, const ReviewRequest& request,
                                const Scope& scope) {
  if (request.whole && !request.base.empty()) return fail(Fault::bad_input, "--all takes no commit to compare with");
  if (request.whole) return "";
  if (request.base.empty()) return workspace::resolve_commit(repository, "HEAD", scope);
  const std::string commit =
      request.base.starts_with('-') ? "" : TRY(workspace::resolve_commit(repository, request.base, scope));
  if (commit.empty())
    return fail(Fault::bad_input, "'{}' is no commit, branch or tag of this repository", request.base);
  return workspace::ask_git(repository.project, {.arguments = {"merge-base", commit, "HEAD"}, .highest_good_code = 1},
                            scope);
}

Result<Strings> paths_to_review(const workspace::ProjectFiles& files, const std::string& base, const Scope& scope) {
  if (base.empty()) return files.matching("**");
  std::set<std::string> paths;
  for (const Strings& arguments : {Strings{"diff", "--name-only", "--relative", "-z", base, "--"},
                                   Strings{"ls-files", "--others", "--exclude-standard", "-z"}}) {
    const std::string names = TRY(workspace::run_git(files.site().repository.project, {arguments}, scope)).out;
    for (const auto name : split(names, '\0')) paths.emplace(name);
  }
  return Strings(paths.begin(), paths.end());
}

struct ChangedStretch {
  std::size_t first;
  std::size_t last;
  std::string removed;  // the lines that stood there, each after a minus
};

// None if the whole file is new.
Result<std::vector<ChangedStretch>> changed_stretches(const workspace::Repository& repository, const std::string& base,
                                                      const std::string& path, const Scope& scope) {
  static const Pattern hunk(R"((?m)^@@ \S+ \+(\d+)(?:,(\d+))? @@.*\n((?:-.*\n)*))");
  std::vector<ChangedStretch> stretches;
  if (base.empty()) return stretches;
  const workspace::GitCall call{
      {"--literal-pathspecs", "diff", "-U0", "--no-color", "--no-ext-diff", "--no-textconv", base, "--", path}};
  const std::string diff = TRY(workspace::run_git(repository.project, call, scope)).out;
  for (const auto& found : hunk.find_all(diff)) {
    const auto first = static_cast<std::size_t>(std::max<std::int64_t>(*parse_integer(found[1]), 1));
    const auto count = static_cast<std::size_t>(std::max<std::int64_t>(parse_integer(found[2]).value_or(1), 1));
    stretches.push_back({first, first + count - 1, std::string(found[3])});
  }
  return stretches;
}

// Empty if none of them touches the lines after `first`, up to `end`.
std::string describe_stretches(const std::vector<ChangedStretch>& changed, std::size_t first, std::size_t end,
                               std::size_t limit) {
  Strings places;
  std::string removed;
  for (const auto& each : changed) {
    if (each.last <= first || each.first > end) continue;
    places.push_back(each.first == each.last ? std::to_string(each.first)
                                             : fmt::format("{}-{}", each.first, each.last));
    if (!each.removed.empty()) removed += fmt::format("At line {}:\n{}", each.first, each.removed);
  }
  if (places.empty()) return "";
  return fmt::format("Review the change, which is in lines {}.\n{}", join(places, ", "),
                     removed.empty() ? "" : "It removed these:\n" + lanes::fenced(head_and_tail(removed, limit)));
}

class QuestionWriter {
 public:
  QuestionWriter(const project::Checks& checks, const workspace::ProjectFiles& files, const config::PathRules& rules,
                 const knowledge::Knowledge& knowledge, std::size_t room)
      : checks_(checks), files_(files), rules_(rules), knowledge_(knowledge), room_(room) {}

  Result<std::vector<ReviewQuestion>> about_file(const std::string& path, const std::string& content,
                                                 const std::vector<ChangedStretch>& changed,
                                                 const Context& context) const {
    std::string opening = knowledge_.rules_text({knowledge::RuleScope::review}, {path}, room_ / 4);
    if (const std::string used = signatures_used_by(path, content); !used.empty())
      opening += "\nIt uses these from other files:\n" + lanes::fenced(head_and_tail(used, room_ / 8));
    if (const config::SearchSettings& search = knowledge_.settings.search; search.enabled) {
      // By keywords alone, so that a cached review needs no server.
      const knowledge::SearchQuery query{path + "\n" + shorten(content, 1000), 3, knowledge::SearchQuery::By::keywords};
      opening += knowledge::passages_text(TRY(knowledge_.search->find(query, context)),
                                          std::min(search.review_bytes, room_ / 8));
    }
    const auto lines = split_lines(content);
    std::vector<ReviewQuestion> questions;
    for (std::size_t first = 0, end = 0; first < lines.size(); first = end) {
      for (std::size_t bytes = 0; end < lines.size() && bytes < room_ / 2; ++end)
        bytes += std::min(lines[end].size(), tools::longest_shown_line) + 6;
      const std::string focus = describe_stretches(changed, first, end, room_ / 8);
      if (focus.empty() && !changed.empty()) continue;
      questions.push_back({path, fmt::format("You review the file {}.\n{}\n{}{}{}", path, opening,
                                             lanes::fenced(tools::numbered_lines(lines, first, end - first)), focus,
                                             agent::finding_format())});
    }
    return questions;
  }

  // Empty where one file's own review has seen all there is.
  std::optional<ReviewQuestion> about_architecture(const std::map<std::string, std::string>& reviewed) const {
    const std::string overviews = knowledge_.overviews();
    if (reviewed.empty() || (reviewed.size() == 1 && overviews.empty())) return std::nullopt;
    std::string outline;
    for (const auto& [path, content] : reviewed) {
      const auto is_wanted = [](const lang::SyntaxNode&) { return true; };
      outline +=
          head_and_tail(outline_of(path, content, is_wanted), std::max<std::size_t>(room_ / 2 / reviewed.size(), 200));
    }
    return ReviewQuestion{
        "architecture",
        fmt::format(
            "You review how these files fit together: dependencies that point the wrong way, logic that is "
            "written twice, and interfaces that disagree. Only their imports and definitions are shown.\n{}\n{}\n{}{}",
            head_and_tail(overviews, room_ / 4), knowledge_.rules_text({knowledge::RuleScope::review}, {}, room_ / 8),
            lanes::fenced(head_and_tail(outline, room_ * 5 / 8)), agent::finding_format())};
  }

 private:
  // The imports and the headings of the definitions that are wanted.
  static std::string outline_of(const std::string& path, const std::string& content,
                                const std::function<bool(const lang::SyntaxNode&)>& is_wanted) {
    const auto syntax = lang::Syntax::parse(path, content);
    if (!syntax) return "";
    std::map<std::size_t, std::size_t> shown;  // how many lines, by the first
    for (const lang::SyntaxNode* import : syntax->imports()) {
      if (is_wanted(*import)) shown[import->first_line] = import->end_line - import->first_line;
    }
    for (const auto& [node, scope] : syntax->definitions()) {
      if (is_wanted(*node)) shown[node->own_line] = 1;
    }
    const auto lines = split_lines(content);
    std::string text;
    for (const auto& [first, count] : shown) text += tools::numbered_lines(lines, first, count);
    return text.empty() ? "" : path + "\n" + text;
  }

  std::string signatures_used_by(const std::string& path, const std::string& content) const {
    static const Pattern word(R"([\w$]+)");
    std::set<std::string_view> words;
    for (const auto& found : word.find_all(content)) words.insert(found[0]);
    std::string text;
    for (const auto& other : lanes::neighbours_of(path, checks_, files_)) {
      if (other == path || rules_.hidden(other)) continue;
      text += outline_of(other, files_.read(other), [&](const lang::SyntaxNode& node) {
        return !node.is(lang::Role::import) && words.contains(node.name);
      });
    }
    // Without line numbers, an edit elsewhere in those files leaves the question as it was.
    static const Pattern line_number(R"((?m)^ *\d+\t)");
    return line_number.replace_all(text, "  ");
  }

  const project::Checks& checks_;
  const workspace::ProjectFiles& files_;
  const config::PathRules& rules_;
  const knowledge::Knowledge& knowledge_;
  std::size_t room_;
};

}  // namespace

Result<ReviewScope> prepare_review(const queue::Session& session, const knowledge::Knowledge& knowledge,
                                   const ReviewRequest& request, std::size_t room, const Context& context) {
  static const Globs not_code({"*.md", "*.rst", "*.txt", "*.csv", "*.tsv", "*.svg", "*.json", "*.jsonl", "*.lock",
                               "*-lock.yaml", "go.sum", "*.min.*", "*.map", "*.snap", "LICENSE*", ".gitignore",
                               ".kodrun"});
  const land::RunEnv& run_env = session.run_env();
  const workspace::Site& site = run_env.env.site;
  const workspace::ProjectFiles files(site, session.opening().tree);
  const config::PathRules rules(run_env.env.policy, TRY(config::read_tool_settings(run_env.settings.merged)));
  const Globs hidden_tests(run_env.env.checks.hidden());
  for (const auto& path : request.paths) {
    if (!path_exists(site.repository.project / path)) return fail(Fault::bad_input, "there is no {} to review", path);
  }
  const std::string base = TRY(review_base(site.repository, request, context));
  const QuestionWriter writer(run_env.env.checks, files, rules, knowledge, room);
  ReviewScope scope;
  for (const auto& path : TRY(paths_to_review(files, base, context))) {
    const auto holds_it = [&](const std::string& place) {
      return place == "." || is_inside(path, (Path(place) / "").lexically_normal().parent_path());
    };
    const auto blob = files.tree().find(site.repository.prefix + path);
    if ((blob && blob->mode == FileMode::link) || not_code.match(path) || rules.hidden(path) ||
        hidden_tests.match(path) || (!request.paths.empty() && std::ranges::none_of(request.paths, holds_it)))
      continue;
    if (!path_exists(site.repository.project / path)) scope.deleted.push_back(path);
    std::string content = files.read(path);
    if (trim(content).empty() || content.size() > largest_reviewed_file || content.contains('\0')) continue;
    content = session.opening().secrets.mask(std::move(content));
    const auto changed = TRY(changed_stretches(site.repository, base, path, context));
    append(scope.questions, TRY(writer.about_file(path, content, changed, context)));
    scope.files[path] = std::move(content);
  }
  if (auto question = writer.about_architecture(scope.files)) scope.questions.push_back(*std::move(question));
  return scope;
}

}  // namespace korun::ops
