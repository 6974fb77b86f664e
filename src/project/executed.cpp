#include "project/executed.hpp"

#include "project/npm_script.hpp"
#include "project/shell_words.hpp"
#include "util/formats/yaml.hpp"

namespace korun::project {
namespace {

class ExecutedFiles {
 public:
  explicit ExecutedFiles(const workspace::ProjectFiles& files) : files_(files) {}

  void follow(std::string_view script) {
    constexpr std::size_t most_scripts = 200;
    if (followed_.size() > most_scripts || !followed_.emplace(script).second) return;
    for (const auto& words : commands_in(with_npm_steps(files_, script))) {
      if (words[0].contains('/')) add(words[0]);
      if (words[0] == "make") follow_make(words);
      if (words[0] == "task") follow_task(words);
      follow_interpreter(words);
    }
  }

  Strings globs;

 private:
  // From any folder, as the script may have changed to another.
  void add(const std::string& word) {
    // The shell may have expanded the word, or not.
    const std::string path = Path(word).lexically_normal();
    append(globs, {"**/" + path, "**/" + Globs::literal(path)});
  }

  void follow_interpreter(const Strings& words) {
    static const Pattern interpreter(R"((^|/)((ba|da|z)?sh|python[\d.]*|node|tsx|ruby|perl|php|source|\.)$)");
    if (!interpreter.found_in(words[0])) return;
    const bool is_shell = words[0].ends_with("sh");
    for (std::size_t each = 1; each < words.size(); ++each) {
      const std::string& word = words[each];
      const std::string next = each + 1 < words.size() ? words[each + 1] : "";
      const bool is_inline = word.starts_with('-') && (is_shell ? word.ends_with('c') : word == "-c" || word == "-e");
      if (word == "-m") add(replace_all(next, ".", "/") + ".py");
      if (!word.starts_with('-')) add(word);
      if (is_inline || word == "-m" || !word.starts_with('-')) return;
    }
  }

  void follow_make(const Strings& words) {
    static const Pattern rule(R"((?m)^([\w .-]+):([^=\n].*)?\n((?:\t.*\n?)*))");
    static const Pattern recipe_mark(R"((?m)^\t[@+-]*)");
    append(globs, {"[Mm]akefile", "GNUmakefile", "*.mk"});
    const std::string makefile = files_.read("Makefile") + files_.read("makefile") + files_.read("GNUmakefile");
    for (const auto& found : rule.find_all(makefile)) {
      if (std::ranges::none_of(split(found[1], ' '), [&](auto target) { return has(words, target); })) continue;
      follow(fmt::format("make {}\n{}", found[2], recipe_mark.replace_all(found[3], "")));
    }
  }

  void follow_task(const Strings& words) {
    globs.emplace_back("Taskfile.y*ml");
    const Json file = parse_yaml(files_.read("Taskfile.yml") + files_.read("Taskfile.yaml"), "").value_or(Json());
    for (const auto& name : words) {
      const Json& task = field(field(file, "tasks"), name);
      follow("task " + join(strings_at(task, "deps"), " "));
      for (const auto& step : task.is_object() ? field(task, "cmds") : task) {
        follow(step.is_string() ? step.get<std::string>() : text_at(step, "cmd") + "\ntask " + text_at(step, "task"));
      }
    }
  }

  const workspace::ProjectFiles& files_;
  std::set<std::string, std::less<>> followed_;
};

}  // namespace

Strings executed_files(const workspace::ProjectFiles& files, std::string_view script) {
  ExecutedFiles found(files);
  found.follow(script);
  return std::move(found.globs);
}

}  // namespace korun::project
