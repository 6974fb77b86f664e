#include "ide/detection.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include "util/os/environment.hpp"

namespace korun::ide {
namespace {

bool holds_any(std::string_view text, const Strings& words) {
  return std::ranges::any_of(words, [&](const auto& word) { return text.contains(word); });
}

}  // namespace

const IdeRow* ide_of_process(std::int64_t pid) {
  const Path folder = fmt::format("/proc/{}", pid);
  struct stat status{};
  if (stat(folder.c_str(), &status) != 0 || status.st_uid != getuid()) return nullptr;
  const std::string name = lower(trim(read_file(folder / "comm").value_or("")));
  const bool is_host = name == "java" || name.starts_with("electron");
  const std::string arguments = is_host ? read_file(folder / "cmdline").value_or("") : "";
  for (const auto& row : all_ides()) {
    if (has(row.processes, name) || holds_any(arguments, row.hosted)) return &row;
  }
  return nullptr;
}

Json running_ides() {
  std::map<const IdeRow*, std::int64_t> first;
  for (const auto& name : names_in("/proc")) {
    const auto pid = parse_integer(name);
    const IdeRow* row = pid ? ide_of_process(*pid) : nullptr;
    if (row != nullptr && (!first.contains(row) || *pid < first[row])) first[row] = *pid;
  }
  Json found = Json::array();
  for (const auto& row : all_ides()) {
    if (!first.contains(&row)) continue;
    const Path program = real_path(fmt::format("/proc/{}/exe", first[&row]));
    found.push_back({{"id", row.id}, {"label", row.label}, {"pid", first[&row]}, {"exe", program.string()}});
  }
  return found;
}

const IdeRow* terminal_ide() {
  std::string traces = variable("CHROME_DESKTOP") + ' ' + variable("TERMINAL_EMULATOR");
  bool is_of_code = variable("TERM_PROGRAM") == "vscode";
  for (const auto& [name, value] : own_environment()) {
    // That one is a folder of the user's, which may be named anything.
    if (!name.starts_with("VSCODE_") || name == "VSCODE_CWD") continue;
    traces.append(" ").append(value);
    is_of_code = true;
  }
  for (const auto& row : all_ides()) {
    const bool is_named = std::ranges::any_of(row.variables, [](const auto& name) { return !variable(name).empty(); });
    if (is_named || holds_any(lower(traces), row.marks)) return &row;
  }
  return is_of_code ? find_ide("vscode") : nullptr;
}

}  // namespace korun::ide
