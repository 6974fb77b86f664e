#include "chat/chat_history.hpp"

#include "config/sections/agent.hpp"
#include "config/state_folder.hpp"
#include "util/os/confined.hpp"
#include "util/os/record.hpp"

namespace korun::chat {
namespace {

constexpr int sent_lines_version = 1;
constexpr std::size_t longest_remembered_line = std::size_t{64} << 10U;

Strings latest_lines(const project::Project& project, Strings lines) {
  const std::ptrdiff_t most = config::TuiSection::max_history.in(project.settings.merged);
  lines.erase(lines.begin(), lines.end() - std::min(most, std::ssize(lines)));
  return lines;
}

Result<Strings> read_sent_lines(const project::Project& project) {
  const Json record = TRY(read_record(config::state_folder_of(project.folder) / "sent.json", sent_lines_version));
  if (record.contains("lines")) return strings_at(record, "lines");
  const ConfinedFolder folder = TRY(ConfinedFolder::open(project.folder));
  const std::string text = folder.read(".kodrun/history", 1U << 20U).value_or("");
  Strings lines;
  for (const auto line : split_lines(without_bom(text))) {
    if (!trim(line).empty()) lines.push_back(printable(line));
  }
  return lines;
}

Result<> store_sent_line(const project::Project& project, const std::string& line) {
  Strings lines = TRY(read_sent_lines(project));
  std::erase(lines, line);
  lines.push_back(line);
  const Path state = TRY(config::make_state_folder(project.folder));
  return write_record(state / "sent.json", sent_lines_version, {{"lines", latest_lines(project, std::move(lines))}},
                      Durability::cached);
}

}  // namespace

Strings sent_lines(const project::Project& project) {
  return latest_lines(project, read_sent_lines(project).value_or(Strings()));
}

void remember_sent_line(const project::Project& project, const std::string& line) {
  if (line.size() > longest_remembered_line) return;
  const auto stored = store_sent_line(project, project.secrets().mask(line));
  if (!stored) project.context.notice("the history is not saved: " + stored.error().message);
}

}  // namespace korun::chat
