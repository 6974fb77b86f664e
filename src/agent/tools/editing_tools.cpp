#include "agent/tools/edit.hpp"
#include "agent/tools/tool.hpp"

namespace korun::tools {
namespace {

constexpr std::size_t lines_around_edit = 2;
constexpr std::size_t most_echoed_lines = 30;

Result<> make_change(const ToolUse& use, const char* verb, Strings paths, const std::function<Result<>()>& write,
                     const std::function<std::string()>& diff = {}) {
  const std::string subject = join(paths, " to ");
  // Moving a folder changes every file in it.
  if (const Strings named = paths; use.files.is_folder(named[0])) {
    const Walked inside = TRY(walk(use.kit.tool_context.folder / named[0], [](const std::string&) { return true; }));
    for (const auto& file : inside.files) {
      for (const auto& folder : named) paths.push_back(Path(folder) / file.path);
    }
  }
  TRY(use.require({.kind = ToolAction::Kind::edit, .subject = subject, .paths = paths, .diff = diff}));
  const ToolContext& tool_context = use.kit.tool_context;
  if (diff && tool_context.on_edit) tool_context.on_edit(tool_context.secrets.mask(diff()));
  use.context.announce({Effect::Kind::file, verb, {{"paths", paths}}});
  return tool_context.around_write ? tool_context.around_write(paths, write) : write();
}

// Gives any warning about the new text.
Result<std::string> store_text(const ToolUse& use, const Path& path, const std::string& before,
                               const std::string& after) {
  // A resumed conversation may hold a mask although this process has made none.
  if (after.contains(secret_mask) && !before.contains(secret_mask) && use.kit.tool_context.secrets.count_in(before) > 0)
    return fail("{} stands for a secret, which that would overwrite. Use edit_file on the other lines.", secret_mask);
  const auto write = [&]() -> Result<> {
    // The user may have edited it while they were being asked.
    if (use.kit.tool_context.ask && use.files.read(path).value_or("") != before)
      return fail("{} was changed meanwhile. Read it again.", path.string());
    return use.files.folder().write(path, after);
  };
  TRY(make_change(use, "write", {path}, write, [&] { return diff_of_edit(path.native(), before, after); }));
  return syntax_warning(use, path, before).value_or("");
}

Result<std::string> edit_in_file(const ToolUse& use) {
  const Path path = TRY(use.files.locate_to_write(use.text("path")));
  if (use.text("old_str").empty() && !use.files.folder().exists(path))
    return fail("{} does not exist. Use write_file to create it.", path.string());
  const std::string text = TRY(use.files.read(path));
  const EditedText edit = TRY(replace_once(text, use.text("old_str"), use.text("new_str")));
  const std::string warning = TRY(store_text(use, path, text, edit.text));
  const std::size_t before = std::min(edit.first_line, lines_around_edit);
  const std::size_t count = std::min(before + edit.line_count + lines_around_edit, most_echoed_lines);
  return fmt::format("Edited {}. It now reads:\n{}{}", path.string(),
                     numbered_lines(split_lines(without_bom(edit.text)), edit.first_line - before, count), warning);
}

Result<std::string> write_whole_file(const ToolUse& use) {
  const Path path = TRY(use.files.locate_to_write(use.text("path")));
  std::string text = use.text("content");
  std::string old;
  const bool replaces = use.files.folder().exists(path);
  if (replaces) {
    // With `append` or a line number, the model means to keep the rest.
    if (!use.unknown.empty())
      return fail("write_file has no argument '{}', and replaces the whole file. Use edit_file to change a part.",
                  use.unknown[0]);
    old = TRY(use.files.read(path));
    text = TRY(replace_whole(old, text)).text;
  }
  const std::string warning = TRY(store_text(use, path, old, text));
  return fmt::format("{} {} ({}).{}{}", replaces ? "Replaced" : "Created", path.string(),
                     count_of(split_lines(text).size(), "line"), warning.empty() ? "" : "\n", warning);
}

Result<std::string> delete_entry(const ToolUse& use) {
  const Path path = TRY(use.files.locate_entry(use.text("path")));
  TRY(use.files.stamp(path));
  TRY(make_change(
      use, "delete", {path}, [&] { return use.files.folder().remove(path); },
      [&] { return diff_of_edit(path.native(), use.files.read(path).value_or(""), ""); }));
  return fmt::format("Deleted {}.", path.string());
}

Result<std::string> create_folder(const ToolUse& use) {
  const Path path = TRY(use.files.locate(use.text("path")));
  if (use.files.is_folder(path)) return fail("{} is there already.", path.string());
  if (!use.files.writable(path.native() + "/"))
    return fail("The project's policy forbids making {}. Do the task without it.", path.string());
  TRY(make_change(use, "write", {path}, [&]() -> Result<> {
    TRY(use.files.folder().make_folder(path));
    return {};
  }));
  return fmt::format("Created the folder {}.", path.string());
}

Result<std::string> move_entry(const ToolUse& use) {
  const Path from = TRY(use.files.locate_entry(use.text("from")));
  const Path to = TRY(use.files.locate_entry(use.text("to")));
  TRY(use.files.stamp(from));
  if (use.files.folder().exists(to))
    return fail("{} exists. Give the whole new path, or delete that file first.", to.string());
  TRY(use.files.check_contents(from, to));
  TRY(make_change(use, "move", {from, to}, [&] { return use.files.folder().move(from, to); }));
  return fmt::format("Moved {} to {}.", from.string(), to.string());
}

}  // namespace

ToolList editing_tools() {
  constexpr auto edits = Tool::Nature::edits;
  return {
      {{"edit_file", "Replace one piece of text in a file.",
        parameters_of(
            {"path", "old_str Exact text now in the file, without line numbers", "new_str Text to put there"})},
       edits,
       "editing",
       edit_in_file},
      {{"write_file", "Create a file, or replace all of it.", parameters_of({"path", "content"})},
       edits,
       "writing",
       write_whole_file},
      {{"delete_file", "Delete a file or an empty folder.", parameters_of({"path"})}, edits, "deleting", delete_entry},
      {{"create_dir", "Create a folder.", parameters_of({"path"})}, edits, "creating", create_folder},
      {{"move_file", "Move or rename a file or folder.", parameters_of({"from", "to"})}, edits, "moving", move_entry},
  };
}

}  // namespace korun::tools
