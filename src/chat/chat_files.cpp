#include "chat/chat_files.hpp"

#include "agent/tools/permissions.hpp"
#include "journal/remarks.hpp"
#include "run/lanes/excerpts.hpp"

namespace korun::chat {
namespace {

constexpr std::size_t largest_attachment = std::size_t{32} << 10U;
constexpr std::size_t most_mentionable_files = 100'000;
constexpr std::size_t most_suggested_files = 50;

// Lower is better: the start of the path or of the name, inside the name, inside the path.
std::optional<int> rank_of_path(std::string_view path, std::string_view typed) {
  if (!path.contains(typed)) return std::nullopt;
  const std::string_view name = path.substr(path.rfind('/') + 1);
  if (path.starts_with(typed) || name.starts_with(typed)) return 0;
  return name.contains(typed) ? 1 : 2;
}

}  // namespace

ChatFiles::ChatFiles(tools::ToolContext tool_context, tools::ReachableFiles files, Context context)
    : tool_context_(std::move(tool_context)), files_(std::move(files)), context_(std::move(context)) {}

Result<std::unique_ptr<ChatFiles>> ChatFiles::open(const project::Project& project) {
  tools::ToolContext tool_context{.folder = project.folder, .shown_folder = project.folder, .policy = project.policy};
  tool_context.settings = TRY(config::read_tool_settings(project.settings.merged));
  for (const auto& gate : project.settings.gates) append(tool_context.settings.forbidden_patterns, gate.hidden);
  tools::ReachableFiles files = TRY(tools::ReachableFiles::open(tool_context));
  return std::make_unique<ChatFiles>(std::move(tool_context), std::move(files), project.context);
}

Result<Path> ChatFiles::locate(const std::string& written) const {
  auto path = files_.locate(written);
  const auto allowed = [&] {
    const std::string ruled = path->native() + (files_.is_folder(*path) ? "/" : "");
    return tools::Permissions(tool_context_).require("read_file", {.subject = *path, .paths = {ruled}});
  };
  if (!path || !allowed()) return fail(Fault::bad_input, "it is outside the project, or the agent may not read it");
  if (!files_.folder().exists(*path)) return fail(Fault::missing, "there is no such file");
  return path;
}

Result<std::string> ChatFiles::read(const std::string& path) const { return files_.read(TRY(locate(path))); }

Result<std::string> ChatFiles::attachment(const std::string& written) const {
  const Path path = TRY(locate(written));
  std::string text;
  if (files_.is_folder(path)) {
    for (const auto& child : TRY(files_.list(path)))
      text += child.name + (child.kind == ConfinedFolder::Kind::folder ? "/\n" : "\n");
  } else {
    text = TRY(files_.read(path));
  }
  const auto lines = split_lines(without_bom(text));
  std::string shown;
  std::size_t count = 0;
  while (count < std::min(lines.size(), tool_context_.settings.max_read_lines) && shown.size() < largest_attachment)
    shown += shorten(lines[count++], largest_attachment) + "\n";
  const std::string rest = count == lines.size() ? ""
                                                 : fmt::format("[{} more: use read_file with offset {}]",
                                                               count_of(lines.size() - count, "line"), count);
  return fmt::format("\n\n{} holds:\n{}{}", path.string(), lanes::fenced(shown), rest);
}

std::string ChatFiles::attachments_for(std::string_view prompt, const Context& context) const {
  static const Pattern mention(R"re((?:^|[\s(])@(?:"([^"\n]+)"|(\S*[^\s.,;:!?)'"])))re");
  std::string attachments;
  std::set<std::string> seen;
  for (const auto& groups : mention.find_all(prompt)) {
    const std::string written(groups[1].empty() ? groups[2] : groups[1]);
    if (!seen.insert(written).second) continue;
    const auto text = attachment(written);
    if (text) {
      attachments += *text;
      journal::emit_remark(context, journal::labelled(Tone::dim, "· attached " + journal::one_line(written)));
    } else if (text.error().fault != Fault::missing || written.find_first_of("./") != std::string::npos) {
      // A bare word may be a decorator, or a person.
      context.notice(fmt::format("@{} is not attached: {}", written, text.error().message));
    }
  }
  return attachments;
}

void ChatFiles::list_files(const std::stop_token& stop) {
  std::vector<std::pair<std::string, std::string>> paths;
  files_.walk(".", [&](const Path& path) {
    // A name that cannot be shown as it is cannot be typed either.
    if (journal::one_line(path.native()) == path.native() && !path.native().contains('"'))
      paths.emplace_back(lower(path.native()), path);
    return paths.size() < most_mentionable_files && !stop.stop_requested();
  });
  if (stop.stop_requested()) return;
  // Hidden files and deep ones come last.
  std::ranges::stable_sort(paths, {}, [](const auto& each) {
    return std::pair(each.first.starts_with('.'), std::ranges::count(each.first, '/'));
  });
  {
    const std::scoped_lock lock(mutex_);
    paths_.swap(paths);
  }
  context_.emit(events::FilesListed());
}

Strings ChatFiles::mentions_like(std::string_view typed) {
  if (stale_.exchange(false)) lister_ = std::jthread(std::bind_front(&ChatFiles::list_files, this));
  const std::string wanted = lower(typed.substr(typed.starts_with('"') ? 1 : 0));
  std::array<Strings, 3> ranked;
  const std::scoped_lock lock(mutex_);
  for (const auto& [folded, path] : paths_) {
    const auto rank = rank_of_path(folded, wanted);
    if (!rank || ranked.at(*rank).size() == most_suggested_files) continue;
    ranked.at(*rank).push_back(path.contains(' ') ? "@\"" + path + "\"" : "@" + path);
    if (ranked[0].size() == most_suggested_files) break;
  }
  append(ranked[0], ranked[1]);
  append(ranked[0], ranked[2]);
  return ranked[0];
}

}  // namespace korun::chat
