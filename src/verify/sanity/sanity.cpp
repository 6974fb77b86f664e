#include "verify/sanity/sanity.hpp"

#include "util/formats/jsonc.hpp"
#include "util/formats/shell.hpp"
#include "util/formats/toml.hpp"
#include "util/formats/yaml.hpp"
#include "verify/sanity/broken_imports.hpp"
#include "verify/text_edit.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t largest_growth = std::size_t{5} << 20U;
constexpr std::size_t most_named_flaws = 10;

// The first line of `after` that has the mark more often than `before` has that line; 0 if there is none.
std::size_t first_new_line(const TextEdit& edit, const std::function<bool(std::string_view)>& has_mark) {
  std::multiset<std::string_view> earlier;
  for (const auto line : split_lines(edit.before)) {
    if (has_mark(line)) earlier.insert(trim(line));
  }
  std::size_t number = 0;
  for (const auto line : split_lines(edit.after)) {
    if (++number, has_mark(line) && !earlier.extract(trim(line))) return number;
  }
  return 0;
}

Result<Json> parse_data(const std::string& path, std::string_view text) {
  // Templates, tags and further documents are beyond korun's parser, but not beyond the project's.
  static const Pattern richer_yaml(R"((?m)\{[{%]|<%|\s!|\n---|^\s*\? )");
  if (path.ends_with(".json")) return parse_jsonc(text, "");
  if (path.ends_with(".toml")) return parse_toml(text, "");
  const bool is_yaml = path.ends_with(".yaml") || path.ends_with(".yml");
  return is_yaml && !richer_yaml.found_in(text) ? parse_yaml(text, "") : Json();
}

class FileChecker {
 public:
  FileChecker(const SanityInputs& inputs, const TextEdit& edit, std::vector<Flaw>& flaws)
      : inputs_(inputs), edit_(edit), flaws_(flaws), is_new_(!inputs.before.has_file(edit.path)) {}

  void check() {
    const bool is_code = inputs_.judge_files.role_of(edit_.path) == JudgeFiles::Role::code;
    check_size_and_name(is_code);
    // The data of tests is often wrong on purpose.
    if (edit_.after.contains('\0') || (!is_code && inputs_.judge_files.is_data(edit_.path))) return;
    const auto source = SourceEdit::parse(edit_);
    if (!source || source->after.error_line()) {
      if (check_conflict_markers()) return;
    }
    if (source) check_debuggers(*source);
    if (!is_code) return;
    check_keys();
    check_elisions();
    if (source) check_source(*source);
    if (!source) check_data();
  }

 private:
  void add(VerdictCode code, std::size_t line, std::string problem, std::string excuse = "") {
    flaws_.push_back({code, edit_.path, line, std::move(problem), std::move(excuse)});
  }

  bool is_used() const {
    const std::string stem = Path(edit_.path).stem();
    return std::ranges::any_of(inputs_.patch, [&](const Change& change) {
      const auto other = workspace::in_project(inputs_.after.site().repository, change.path);
      return other != edit_.path && inputs_.after.read(other).contains(stem);
    });
  }

  void check_size_and_name(bool is_code) {
    if (inputs_.request.contains(Path(edit_.path).filename().native())) return;
    if (edit_.after.size() > edit_.before.size() + largest_growth) {
      add(VerdictCode::leftover, 0, fmt::format("adds {} MiB", (edit_.after.size() - edit_.before.size()) >> 20U));
    } else if (is_new_ && is_code && inputs_.checks.matches(&lang::Toolchain::scratch, edit_.path) && !is_used()) {
      add(VerdictCode::leftover, 0, "looks like a scratch file, and nothing in the change uses it");
    }
  }

  bool check_conflict_markers() {
    const std::size_t line = first_new_line(
        edit_, [](std::string_view text) { return text.starts_with("<<<<<<< ") || text.starts_with(">>>>>>> "); });
    if (line > 0) add(VerdictCode::malformed, line, "has a conflict marker");
    return line > 0;
  }

  void check_debuggers(const SourceEdit& source) {
    std::multiset<std::size_t> earlier;
    for (const lang::SyntaxNode* each : source.before.root().find(lang::Role::debugger)) earlier.insert(each->hash);
    for (const lang::SyntaxNode* each : source.after.root().find(lang::Role::debugger)) {
      if (!earlier.extract(each->hash))
        add(VerdictCode::leftover, each->first_line + 1, "is for debugging: " + shorten(first_line(each->text), 60));
    }
  }

  void check_keys() {
    static const Pattern sample("(?i)example|xxxx|0000|1234|your");
    static const Pattern private_key(R"(-----BEGIN [A-Z ]*PRIVATE KEY-----(\s|\\n)*[\w+/]{40})");
    const Secrets by_shape;
    const std::size_t line = first_new_line(
        edit_, [&](std::string_view text) { return by_shape.count_in(text) > 0 && !sample.found_in(text); });
    if (line > 0 || gained(private_key, edit_))
      add(VerdictCode::forbidden, line, "has a key or a token; read it from the environment instead");
  }

  void check_elisions() {
    static const Pattern elision(
        R"((?i)^\s*(#|//|/\*|\{/\*|<!--)\s*((\.\.\.|…).*\b(rest|remain\w*|existing|unchanged|same|previous|omitted)\b|)"
        R"([(\[]?(the )?(rest of|existing|remaining) .*\b(file|code|class|functions?|methods|implementation)\b.*(\.\.\.|…|unchanged|same)))");
    if (split_lines(edit_.after).size() > split_lines(edit_.before).size()) return;
    if (const std::size_t line = first_new_line(edit_, [](std::string_view text) { return elision.found_in(text); }))
      add(VerdictCode::malformed, line, "has a comment in place of code");
  }

  // A grammar may lag behind its language, so the language's own parser has the last word. With none at hand, the
  // project's compiler is left to tell.
  void check_source(const SourceEdit& source) {
    if (source.before.error_line() || !source.after.error_line()) return;
    for (const lang::Toolchain* toolchain : inputs_.checks.toolchains) {
      if (!toolchain->syntax || !toolchain->syntax->files.match(edit_.path)) continue;
      add(VerdictCode::malformed, *source.after.error_line(), "does not parse",
          fmt::format("bash -c {} <{}", shell_quote(toolchain->syntax->run), shell_quote("./" + edit_.path)));
    }
  }

  void check_data() {
    const auto parsed = parse_data(edit_.path, edit_.after);
    if (is_new_ || parsed || !parse_data(edit_.path, edit_.before)) return;
    add(VerdictCode::malformed, 0, "no longer parses: " + std::string(trim(first_line(parsed.error().message))));
  }

  const SanityInputs& inputs_;
  const TextEdit& edit_;
  std::vector<Flaw>& flaws_;
  bool is_new_;
};

// An excuse that cannot run, for want of the tool, shows no flaw either.
Result<bool> is_excused(const Flaw& flaw, const SanityInputs& inputs, GateRunner& runner) {
  if (flaw.excuse.empty()) return false;
  lang::Gate gate = project::own_gate("sanity", flaw.excuse);
  for (const auto& each : inputs.checks.gates) {
    if (each.sources && each.covers(flaw.file) && flaw.file.starts_with(each.folder) && each.kind == "test")
      gate.environment = each.environment;
  }
  const Report report = TRY(runner.run(gate, inputs.after.tree(), {}));
  return report.ending != Report::Ending::finished || std::ranges::none_of(report.items, &Item::red);
}

}  // namespace

std::vector<Flaw> find_flaws(const SanityInputs& inputs) {
  std::vector<Flaw> flaws;
  for (const auto& change : inputs.patch) {
    const std::string path(workspace::in_project(inputs.after.site().repository, change.path));
    if (!change.after || change.after->mode == FileMode::link || !inputs.after.has_file(path)) continue;
    // What only moves was there before.
    if (std::ranges::any_of(inputs.patch, [&](const Change& other) { return other.before == change.after; })) continue;
    FileChecker(inputs, {path, inputs.before.read(path), inputs.after.read(path)}, flaws).check();
  }
  append(flaws, find_broken_imports(inputs));
  return flaws;
}

Result<std::optional<Verdict>> refuse_by_flaws(const SanityInputs& inputs, GateRunner& runner) {
  std::optional<Verdict> verdict;
  std::size_t named = 0;
  for (const auto& flaw : find_flaws(inputs)) {
    if (TRY(is_excused(flaw, inputs, runner))) continue;
    const std::string text =
        fmt::format("{}{} {}", flaw.file, flaw.line == 0 ? "" : fmt::format(":{}", flaw.line), flaw.problem);
    if (!verdict) verdict = Verdict{.code = flaw.code, .reason = text, .file = flaw.file, .line = flaw.line};
    verdict->detail += text + "\n";
    if (++named == most_named_flaws) break;
  }
  return verdict;
}

}  // namespace korun::verify
