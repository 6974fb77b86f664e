#include <pugixml.hpp>

#include "lang/reports/formats.hpp"

namespace korun::lang {
namespace {

// pytest spells a test's module and classes with dots. Gives the file, and leaves the classes in `dotted`.
std::string take_python_file(std::string& dotted, const workspace::ProjectFiles& files) {
  for (auto end = dotted.size(); end != std::string::npos && end > 0; end = dotted.rfind('.', end - 1)) {
    std::string path = replace_all(dotted.substr(0, end), ".", "/") + ".py";
    if (!files.has_file(path)) continue;
    dotted.erase(0, end + 1);
    return path;
  }
  return "";
}

// Finds the file of a class of Java or Kotlin.
class JvmSources {
 public:
  explicit JvmSources(const workspace::ProjectFiles& files) : files_(files) {}

  // Empty if there is none. Modules may have classes of one name, so the one in that module's folder comes first.
  std::string file_of(const std::string& name, const std::string& module) {
    static const Globs sources({"*.java", "*.kt", "*.groovy", "*.scala"});
    if (by_stem_.empty()) {
      for (auto& path : files_.matching(sources)) by_stem_[Path(path).stem()].push_back(std::move(path));
    }
    const std::string place = "/" + replace_all(name, ".", "/") + ".";
    const Strings& paths = by_stem_[name.substr(name.rfind('.') + 1)];
    // Kotlin's folders need not be named after its packages.
    const auto best = std::ranges::max_element(paths, {}, [&](const std::string& path) {
      return std::pair(path.starts_with(module + "src/"), path.contains(place));
    });
    return best == paths.end() ? "" : *best;
  }

 private:
  const workspace::ProjectFiles& files_;
  std::map<std::string, Strings> by_stem_;
};

Item junit_item(const pugi::xml_node& test, const ReportSource& source, JvmSources& classes) {
  std::string name = test.attribute("name").value();
  std::string group = test.attribute("classname").value();
  const std::string declared = source.relative(test.attribute("file").value());
  const pugi::xml_node problem = !test.child("failure").empty() ? test.child("failure") : test.child("error");
  const std::string_view headline = problem.attribute("message").value();
  std::string message = problem.text().empty() ? std::string(headline) : problem.text().get();
  if (problem.text().empty() && !problem.empty()) message += fmt::format("\n{}", test.child_value("system-out"));
  if (headline == "collection failure") {
    std::string dotted = group.empty() ? name : group + "." + name;
    const bool is_declared = source.files.has_file(declared) || source.files.has_folder(declared);
    const std::string file = is_declared ? declared : take_python_file(dotted, source.files);
    return unit_item(file.empty() ? replace_all(dotted, ".", "/") : file, Outcome::failed, source.relative(message));
  }
  std::string file = source.files.has_file(group) ? std::exchange(group, "") : take_python_file(group, source.files);
  if (file.empty() && source.files.has_file(declared)) file = declared;
  // jvm.sh puts each module's suites in an element that names its folder.
  const pugi::xml_attribute module = test.parent().parent().attribute("module");
  if (!module.empty()) {
    const std::string outer_class = group.substr(0, group.find('$'));
    file = classes.file_of(outer_class, module.value());
    if (!file.empty()) group.erase(0, outer_class.size() + 1);
  }
  Strings parts = {file, group == name ? "" : group, name};
  std::erase(parts, "");
  Item item{.id = join(parts, "::"), .unit = file, .file = file, .message = source.relative(message)};
  if (source.gate.focus == Focus::names) item.unit = name;
  const auto parameters = name.ends_with(']') ? name.find('[') : std::string::npos;
  item.name = item.id.substr(0, item.id.size() - name.size() + std::min(parameters, name.size()));
  item.line = declared == file && !test.attribute("line").empty() ? test.attribute("line").as_int() + 1 : 0;
  // On a JVM, any exception is an error.
  item.errored = std::string_view(problem.name()) == "error" && module.empty();
  const std::string_view status = test.attribute("status").value();
  const bool skipped = !test.child("skipped").empty() || status == "disabled" || status == "notrun";
  item.outcome = !problem.empty() ? Outcome::failed : skipped ? Outcome::skipped : Outcome::passed;
  return item;
}

}  // namespace

bool read_junit(std::string_view text, const ReportSource& source, Report& report) {
  pugi::xml_document document;
  if (!document.load_buffer(text.data(), text.size())) return false;
  JvmSources classes(source.files);
  for (const auto& found : document.select_nodes("//testcase")) {
    if (found.node().attribute("name").empty()) continue;
    Item item = junit_item(found.node(), source, classes);
    // pytest writes a second case for a test that is run again, or whose teardown fails.
    const bool repeats = std::string_view(found.parent().attribute("name").value()) == "pytest" &&
                         !report.items.empty() && report.items.back().id == item.id;
    if (!repeats) {
      report.items.push_back(std::move(item));
    } else if (!report.items.back().red()) {
      report.items.back() = std::move(item);
    }
  }
  return true;
}

}  // namespace korun::lang
