#include <sys/stat.h>

#include "agent/tools/edit.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t most_listed_paths = 200;
constexpr std::size_t longest_glob = 300;

std::string bounded_listing(Strings paths, std::string_view if_none) {
  if (paths.size() > most_listed_paths) {
    paths.resize(most_listed_paths);
    paths.emplace_back("[There are more. Name a folder, or a narrower pattern.]");
  }
  return paths.empty() ? std::string(if_none) : join(paths, "\n") + "\n";
}

Result<std::string> children_of(const ReachableFiles& files, const Path& folder) {
  Strings names;
  for (const auto& child : TRY(files.list(folder)))
    names.push_back(child.name + (child.kind == ConfinedFolder::Kind::folder ? "/" : ""));
  return bounded_listing(std::move(names), "The folder is empty.");
}

Result<Path> locate_folder(const ToolUse& use, std::string_view parameter) {
  Path folder = TRY(use.files.locate(use.text(parameter)));
  if (S_ISDIR(TRY(use.files.stamp(folder)).mode)) return folder;
  return fail("{} is not a folder. Use read_file to see a file.", folder.string());
}

Strings files_under(const ToolUse& use, const Path& folder, const std::function<bool(const Path&)>& wanted) {
  Strings found;
  use.files.walk(folder, [&](const Path& path) {
    if (wanted(path)) found.push_back(path);
    return found.size() <= most_listed_paths && !use.context.stop.stop_requested();
  });
  return found;
}

Result<std::string> show_file(const ToolUse& use) {
  const Path path = TRY(use.files.locate(use.text("path")));
  if (use.files.is_folder(path))
    return fmt::format("{} is a folder. It holds:\n{}", path.string(), TRY(children_of(use.files, path)));
  const std::string text = TRY(use.files.read(path));
  const auto lines = split_lines(without_bom(text));
  if (lines.empty()) return "The file is empty.";
  std::size_t next = use.count("offset");
  if (next >= lines.size())
    return fail("{} has only {}. Use a smaller offset.", path.string(), count_of(lines.size(), "line"));
  const std::size_t most = use.kit.tool_context.settings.max_read_lines;
  const std::size_t end =
      std::min(lines.size(), next + (use.count("limit") == 0 ? most : std::min(most, use.count("limit"))));
  std::string shown;
  while (next < end && shown.size() < tool_result_limit * 3 / 4) shown += numbered_lines(lines, next++, 1);
  if (next < lines.size())
    shown += fmt::format("[{} more: use offset {}]", count_of(lines.size() - next, "line"), next);
  return shown;
}

Result<std::string> list_folder(const ToolUse& use) {
  const Path folder = TRY(locate_folder(use, "path"));
  if (!use.flag("recursive")) return children_of(use.files, folder);
  return bounded_listing(files_under(use, folder, [](const Path&) { return true; }), "It holds no file.");
}

Result<std::string> find_by_glob(const ToolUse& use) {
  const Path root = TRY(locate_folder(use, "root"));
  const std::string pattern(trim(use.text("pattern")));
  if (pattern.size() > longest_glob) return fail("A pattern can have at most {} characters.", longest_glob);
  TRY(Globs::check(pattern));
  const Globs glob({pattern});
  const auto wanted = [&](const Path& path) {
    return glob.match(path.native()) || glob.match(path.lexically_relative(root).native());
  };
  return bounded_listing(files_under(use, root, wanted), "No file matches. A pattern looks like *.py or src/**/a*.go.");
}

Result<std::string> show_file_facts(const ToolUse& use) {
  const Path path = TRY(use.files.locate(use.text("path")));
  const Stamp stamp = TRY(use.files.stamp(path));
  return fmt::format("{}: {}, mode {:o}, modified {}", path.string(),
                     S_ISDIR(stamp.mode) ? "folder" : count_of(stamp.size, "byte"), stamp.mode & ACCESSPERMS,
                     iso_time(Time(std::chrono::nanoseconds(stamp.modified_ns))));
}

}  // namespace

ToolList reading_tools() {
  constexpr auto looks = Tool::Nature::looks;
  return {
      {{"read_file", "Show a file with line numbers, or list a folder.",
        parameters_of({"path", "offset?:integer Lines to skip", "limit?:integer Lines to show"})},
       looks,
       "reading",
       show_file},
      {{"list_dir", "List a folder.", parameters_of({"path?", "recursive?:boolean"})}, looks, "listing", list_folder},
      {{"find_files", "Find files by a glob.", parameters_of({"pattern", "root?"})}, looks, "finding", find_by_glob},
      {{"file_stat", "Show a file's size, mode and time.", parameters_of({"path"})},
       looks,
       "looking at",
       show_file_facts},
  };
}

}  // namespace korun::tools
