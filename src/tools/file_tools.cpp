#include "tools/edit.hpp"
#include "tools/tool.hpp"

namespace korun {
namespace {

constexpr std::size_t lines_around_edit = 2;
constexpr std::size_t most_echoed_lines = 30;

Result<std::string> folder_listing(const ReachableFiles& files, const Path& folder) {
  std::string listing = fmt::format("{} is a folder. It holds:\n", folder.string());
  for (const auto& child : TRY(files.list(folder))) {
    listing += child.name + (child.kind == ConfinedFolder::Kind::folder ? "/\n" : "\n");
  }
  return listing;
}

Result<> store_text(const ToolUse& use, const Path& path, std::string_view text) {
  use.scope.announce({Effect::Kind::file, "write", {{"paths", Strings{use.workbench.folder / path}}}});
  return use.files.write(path, text);
}

std::size_t count_argument(const ToolUse& use, std::string_view name) {
  return static_cast<std::size_t>(std::clamp(number_at(use.arguments, name), 0.0, 1e9));
}

}  // namespace

Result<std::string> read_file_tool(const ToolUse& use) {
  const Path path = TRY(use.files.locate(text_at(use.arguments, "path")));
  if (use.files.is_folder(path)) return folder_listing(use.files, path);
  const std::string text = TRY(use.files.read(path));
  const auto lines = split_lines(without_bom(text));
  if (lines.empty()) return "The file is empty.";
  std::size_t next = count_argument(use, "offset");
  if (next >= lines.size()) {
    return fail(Fault::bad_input, "{} has only {}. Use a smaller offset.", path.string(),
                count_of(lines.size(), "line"));
  }
  const std::size_t limit = count_argument(use, "limit");
  const std::size_t end = limit == 0 ? lines.size() : std::min(lines.size(), next + limit);
  std::string shown;
  while (next < end && shown.size() < tool_result_limit * 3 / 4) shown += numbered_lines(lines, next++, 1);
  if (next < lines.size())
    shown += fmt::format("[{} more: use offset {}]", count_of(lines.size() - next, "line"), next);
  return shown;
}

Result<std::string> edit_file_tool(const ToolUse& use) {
  const Path path = TRY(use.files.locate(text_at(use.arguments, "path")));
  const std::string text = TRY(use.files.read(path));
  const EditedText edit = TRY(replace_once(text, text_at(use.arguments, "old_str"), text_at(use.arguments, "new_str")));
  TRY(store_text(use, path, edit.text));
  const std::size_t before = std::min(edit.first_line, lines_around_edit);
  const std::size_t count = std::min(before + edit.line_count + lines_around_edit, most_echoed_lines);
  return fmt::format("Edited {}. It now reads:\n{}", path.string(),
                     numbered_lines(split_lines(without_bom(edit.text)), edit.first_line - before, count));
}

Result<std::string> write_file_tool(const ToolUse& use) {
  const Path path = TRY(use.files.locate(text_at(use.arguments, "path")));
  std::string text = text_at(use.arguments, "content");
  const bool replaces = use.files.exists(path);
  if (replaces) {
    const std::string old = TRY(use.files.read(path));
    text = TRY(replace_whole(old, text)).text;
  }
  TRY(store_text(use, path, text));
  return fmt::format("{} {} ({}).", replaces ? "Replaced" : "Created", path.string(),
                     count_of(split_lines(text).size(), "line"));
}

}  // namespace korun
