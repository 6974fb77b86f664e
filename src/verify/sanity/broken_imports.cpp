#include "verify/sanity/broken_imports.hpp"

#include "lang/imported_files.hpp"
#include "util/formats/shell.hpp"

namespace korun::verify {
namespace {

using State = lang::ImportedFile::State;

// One name that a file takes from a module, or the module itself.
struct Use {
  std::string module;
  std::string name;

  auto operator<=>(const Use&) const = default;
};

// With the line of each. Those under a condition or a `try` may well be meant to fail.
std::map<Use, std::size_t> uses_in(const lang::Syntax& syntax) {
  std::map<Use, std::size_t> uses;
  syntax.root().walk([&](const lang::SyntaxNode& node) {
    if (!node.is(lang::Role::import)) return node.type != "try_statement" && node.type != "if_statement";
    const std::size_t line = node.first_line + 1;
    uses.try_emplace({std::string(node.name)}, line);
    for (const auto& binding : node.binds) uses.try_emplace({std::string(binding.module)}, line);
    for (const lang::SyntaxNode* each : node.find(lang::Role::imported))
      uses.try_emplace({std::string(node.name), std::string(each->text)}, line);
    return false;
  });
  return uses;
}

bool has_word(std::string_view text, std::string_view word) {
  const auto is_part = [&](std::size_t at) {
    return at < text.size() && (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
  };
  for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
    if (!is_part(at - 1) && !is_part(at + word.size())) return true;
  }
  return false;
}

bool may_have_any_name(std::string_view text) {
  static const Pattern passes_on(R"(\b(import|export)( type)? \*|__getattr__|\b(globals|locals|vars|exec|setattr)\(|)"
                                 R"(sys\.modules|\.\.\.\w|exports\s*(\[|,|=\s*[^\s{])|export\s*=)");
  return passes_on.found_in(text);
}

class ImportChecker {
 public:
  explicit ImportChecker(const SanityInputs& inputs) : inputs_(inputs) {}

  std::vector<Flaw> check() && {
    for (const auto& change : inputs_.patch) {
      const std::string path(workspace::in_project(inputs_.after.site().repository, change.path));
      if (provider_for(path).empty()) continue;
      changed_.insert(path);
      note_losses(path);
    }
    std::set<std::string> paths = changed_;
    for (const auto& path : lost_.empty() ? Strings() : inputs_.after.matching("*")) {
      if (provider_for(path).empty()) continue;
      const std::string text = inputs_.after.read(path);
      if (std::ranges::any_of(lost_, [&](const auto& word) { return has_word(text, word); })) paths.insert(path);
    }
    for (const auto& path : paths) {
      if (!inputs_.checks.matches(&lang::Toolchain::data, path) &&
          !inputs_.checks.matches(&lang::Toolchain::samples, path))
        check_file(path);
    }
    return std::move(flaws_);
  }

 private:
  std::string provider_for(const std::string& path) const {
    for (const lang::Toolchain* toolchain : inputs_.checks.toolchains) {
      if (!toolchain->provides.empty() && toolchain->sources.match(path)) return toolchain->provides;
    }
    return "";
  }

  void add(const std::string& path, std::size_t line, std::string problem, const std::string& outside_name = "") {
    const std::string excuse =
        fmt::format("cd {} && set -- {} && {}", shell_quote("./" + Path(path).parent_path().native()),
                    shell_quote(outside_name), provider_for(path));
    flaws_.push_back({VerdictCode::unresolved, path, line, std::move(problem), outside_name.empty() ? "" : excuse});
  }

  void note_losses(const std::string& path) {
    if (!inputs_.after.has_file(path)) {
      const std::string stem = Path(path).stem();
      lost_.insert(stem == "__init__" || stem == "index" ? Path(path).parent_path().filename().native() : stem);
      lost_.erase("");
      return;
    }
    const auto before = lang::Syntax::parse(path, inputs_.before.read(path));
    const auto after = lang::Syntax::parse(path, inputs_.after.read(path));
    if (!before || after->error_line()) return;
    const lang::Names kept = lang::names_bound_in(after->root());
    std::set<std::string_view> lost;
    for (const auto& each : before->definitions()) {
      if (each.scope.empty() && !kept.contains(each.node->name)) lost.insert(each.node->name);
    }
    for (const auto name : lost) lost_.emplace(name);
    if (lost.empty() || may_have_any_name(after->text())) return;
    // A name that is only ever called can be no parameter or variable.
    std::map<std::string_view, std::size_t> called;
    std::set<const lang::SyntaxNode*> callees;
    after->root().walk([&](const lang::SyntaxNode& node) {
      if (node.is(lang::Role::call) && !node.children.empty()) callees.insert(&node.children.front());
      if (node.type == "identifier" && lost.contains(node.text)) {
        if (callees.contains(&node)) called.try_emplace(node.text, node.first_line + 1);
        if (!callees.contains(&node)) called[node.text] = 0;
      }
      return true;
    });
    for (const auto& [name, line] : called) {
      if (line > 0) add(path, line, fmt::format("calls {}, which the change removes", name), std::string(name));
    }
  }

  // What a build makes is in the checkout, or will be.
  bool is_built(const std::string& stem) const {
    const workspace::Site& site = inputs_.after.site();
    Strings output = site.needs.rebuilt;
    append(output, site.needs.generated);
    const Globs globs(output);
    return std::ranges::any_of(Strings{"", ".py", ".so", ".js", ".ts"}, [&](const auto& ending) {
      return globs.match(stem + ending) ||
             (path_exists(site.repository.project / (stem + ending)) && !lang::has_module_at(inputs_.before, stem));
    });
  }

  // What of it is not there; empty if all may be.
  std::string lacked_by(const workspace::ProjectFiles& files, const std::string& path, const Use& use) const {
    const lang::ImportedFile module = lang::find_imported(files, path, use.module);
    if (use.name.empty()) return module.state == State::missing && !is_built(module.name) ? use.module : "";
    if (module.state != State::found || provider_for(module.name).empty() || use.name == "default") return "";
    const std::string text = files.read(module.name);
    const std::string sibling = Path(module.name).parent_path() / use.name;
    const bool is_submodule =
        module.name.ends_with("__init__.py") && (lang::has_module_at(files, sibling) || is_built(sibling));
    return has_word(text, use.name) || use.name.starts_with("__") || may_have_any_name(text) || is_submodule
               ? ""
               : fmt::format("{} from {}", use.name, use.module);
  }

  // A package that the project names anywhere may be one that it installs only for some uses, or an alias.
  bool is_known_to_project(const std::string& package) const {
    return std::ranges::any_of(inputs_.after.matching("*"), [&](const std::string& path) {
      if (has_word(path, package)) return true;
      if (inputs_.checks.matches(&lang::Toolchain::declarations, path))
        return has_word(lower(inputs_.after.read(path)), lower(package));
      return inputs_.checks.is_source(path) && has_word(inputs_.before.read(path), package);
    });
  }

  void check_file(const std::string& path) {
    const auto after = lang::Syntax::parse(path, inputs_.after.read(path));
    if (!after) return;
    const auto uses = uses_in(*after);
    const auto old_uses =
        changed_.contains(path) ? uses_in(*lang::Syntax::parse(path, inputs_.before.read(path))) : uses;
    for (const auto& [use, line] : uses) {
      const bool is_new = !old_uses.contains(use);
      if (const std::string lacked = lacked_by(inputs_.after, path, use); !lacked.empty()) {
        if (is_new) add(path, line, fmt::format("imports {}, which does not exist", lacked));
        if (!is_new && lacked_by(inputs_.before, path, use).empty())
          add(path, line, fmt::format("imports {}, which the change removes", lacked));
      }
      const lang::ImportedFile module = lang::find_imported(inputs_.after, path, use.module);
      if (!use.name.empty() || module.state != State::package) continue;
      if (!is_new && lang::find_imported(inputs_.before, path, use.module).state == State::found)
        add(path, line, fmt::format("imports {}, which the change removes", use.module), module.name);
      if (is_new && !is_known_to_project(module.name))
        add(path, line, fmt::format("imports {}, which is not installed or declared", module.name), module.name);
    }
  }

  const SanityInputs& inputs_;
  std::set<std::string> changed_;
  std::set<std::string> lost_;  // the names of definitions and modules that the change removes
  std::vector<Flaw> flaws_;
};

}  // namespace

std::vector<Flaw> find_broken_imports(const SanityInputs& inputs) { return ImportChecker(inputs).check(); }

}  // namespace korun::verify
