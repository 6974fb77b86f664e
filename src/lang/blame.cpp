#include "lang/blame.hpp"

namespace korun::lang {
namespace {

// Python lists the innermost frame last.
bool is_python_trace(std::string_view message) {
  return message.starts_with("E   ") || message.contains("\nE   ") || message.contains("Traceback (most recent");
}

// They name a file without its folders, which follow from its package and the test's module.
std::vector<Location> jvm_frames(const Item& item, const workspace::ProjectFiles& files) {
  static const Pattern frame(R"((?m)^\s*at (?:\S*/)?((?:[a-z]\w*\.)*)[A-Z][^(\n]*\((\w+\.(java|kt)):(\d{1,9})\))");
  std::vector<Location> locations;
  for (const auto& found : frame.find_all(item.message)) {
    for (const char* part : {"main", "test"}) {
      const std::string path =
          fmt::format("{}src/{}/{}/{}{}", item.file.substr(0, item.file.find("src/")), part,
                      found[3] == "kt" ? "kotlin" : "java", replace_all(found[1], ".", "/"), found[2]);
      if (files.has_file(path)) locations.push_back({path, static_cast<int>(*parse_integer(found[4]))});
    }
  }
  return locations;
}

}  // namespace

std::vector<Location> locations_of(const Item& item, const workspace::ProjectFiles& files) {
  static const Pattern place(
      R"re(File "([^"]+)", line (\d{1,9})|([^\s"'():]+\.\w+)(?::\[?|\(|: [^\n]* \()(\d{1,9})\b)re");
  std::vector<Location> locations;
  for (const auto& found : place.find_all(item.message)) {
    const std::size_t group = found[1].empty() ? 3 : 1;
    // Go names a test's file without its package's folder.
    for (const Path& path : {Path(item.unit) / found[group], Path(item.folder) / found[group], Path(found[group])}) {
      if (!files.has_file(path.lexically_normal().native())) continue;
      locations.push_back({path.lexically_normal(), static_cast<int>(*parse_integer(found[group + 1]))});
      break;
    }
  }
  append(locations, jvm_frames(item, files));
  if (is_python_trace(item.message)) std::ranges::reverse(locations);
  if (files.has_file(item.file))
    locations.insert(item.is_finding() ? locations.begin() : locations.end(), {item.file, item.line});
  return locations;
}

std::string headline_of(const Item& item) {
  static const Pattern python_error(R"((?m)^(?:E +)?((?:[\w.]*(?:Error|Exception)\b|Failed:|assert ).*))");
  static const Pattern other_error(
      R"((?m)^\s*((?:\w*Error\b|error(?:\[\w+\])?:|panic:|assertion|\S+\.\w+:\d+(?::\d+)?: |\[ERROR\] \S+: ?[\[(]\d).*))");
  const bool python = is_python_trace(item.message);
  const auto found = (python ? python_error : other_error).find_all(item.message);
  if (item.is_finding() || found.empty()) return shorten(first_line(item.message), 160);
  return shorten(trim((python ? found.back() : found.front())[1]), 160);
}

std::string missing_module(const Item& item) {
  static const Pattern missing(
      R"((?:No module named|Cannot find (?:module|package)|Failed to (?:load url|resolve import)|provides package|)"
      R"(providing package|cannot load such file --) ['"]?([^\s'";]+))");
  const auto found = missing.find(item.message);
  return found ? std::string((*found)[1]) : "";
}

bool lacks_a_name(const Item& item) {
  static const Pattern missing(
      R"(\b(ImportError|ModuleNotFoundError|NameError|ReferenceError)\b|(module|type object) '\S+' has no attribute|)"
      R"(unexpected keyword argument|is not a (function|constructor)|Cannot find module|uninitialized constant|)"
      R"(undefined method|\b(hasattr|callable)\()");
  static const Pattern missing_method(R"('(\w+)' object has no attribute)");
  const auto method = missing_method.find(item.message);
  return item.kind != Item::Kind::test || missing.found_in(item.message) || (method && (*method)[1] != "NoneType");
}

}  // namespace korun::lang
