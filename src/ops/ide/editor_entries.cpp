#include "ops/ide/editor_entries.hpp"

#include "ide/detection.hpp"
#include "ops/ide/ide_control.hpp"
#include "util/formats/jsonc.hpp"
#include "util/formats/yaml.hpp"

namespace korun::ops {
namespace {

constexpr std::string_view editor_entry_table =
#include "ops/ide/editor_entries.yaml.inc"
    ;
constexpr const char* editor_entry_name = "koru";
constexpr std::size_t largest_editor_settings = std::size_t{4} << 20U;

Path editor_path(const Path& project, const std::string& written) {
  return written.starts_with("~/") ? home_folder() / written.substr(2) : project / written;
}

bool leads_to_korun(const Path& program) {
  return program.is_absolute() && real_path(program) == real_path("/proc/self/exe");
}

// Absolute, as editors start servers with a bare PATH. A link on the user's PATH outlasts an upgrade.
std::string korun_for_editors() {
  const Path on_path = find_program("korun", variable("PATH")).value_or(Path());
  return leads_to_korun(on_path) ? on_path : real_path("/proc/self/exe");
}

Result<Strings> editors_meant(const Json& table, const std::string& given, const Path& project) {
  const bool all = lower(given) == "all";
  if (const std::string id = all ? "auto" : TRY(ide::ide_id(given)); id != "auto") return Strings{id};
  Strings running;
  for (const auto& each : all ? Json() : ide::running_ides()) running.push_back(text_at(each, "id"));
  if (const ide::IdeRow* around = ide::terminal_ide()) running.push_back(around->id);
  Strings ids;
  for (const auto& [id, row] : table.items()) {
    const auto is_there = [&](const std::string& sign) { return is_folder(editor_path(project, sign)); };
    if (all || has(running, id) || (running.empty() && std::ranges::any_of(strings_at(row, "signs"), is_there)))
      ids.push_back(id);
  }
  return ids;
}

// These two give the action, and change `text`.
Result<std::string> put_editor_entry(std::string& text, const Json& row, const std::string& name) {
  const std::string key = text_at(row, "key");
  const Json settings = TRY(parse_jsonc(text, name));
  const Json& present = field(field(settings, key), editor_entry_name);
  if (present.is_null()) {
    Json entry = {{"command", korun_for_editors()}};
    entry.update(row["entry"]);
    text = TRY(with_jsonc_member(text, {key, editor_entry_name}, entry, name));
    return "added";
  }
  const Path command = text_at(present, "command");
  if (leads_to_korun(command) || (command.filename() != "koru" && command.filename() != "korun"))
    return "already_configured";
  text = TRY(with_jsonc_member(text, {key, editor_entry_name, "command"}, korun_for_editors(), name));
  return "updated";
}

Result<std::string> drop_editor_entry(std::string& text, const Json& row, const std::string& name) {
  const std::size_t before = text.size();
  for (const char* key : {"key", "old_key"}) {
    if (row.contains(key)) text = TRY(without_jsonc_member(text, {text_at(row, key), editor_entry_name}, name));
  }
  return text.size() == before ? "not_present" : "removed";
}

}  // namespace

Result<std::vector<EntryChange>> set_editor_entries(const project::Caller& caller, const EntryRequest& request) {
  const Json table = TRY(parse_yaml(editor_entry_table, "editor_entries.yaml"));
  const auto project = TRY(open_for_ide(caller, request.dry_run));
  std::map<std::string, std::string> changed;  // several editors share a file
  std::vector<EntryChange> changes;
  for (const auto& id : TRY(editors_meant(table, request.ide, project->folder))) {
    const Json& row = field(table, id);
    const Strings files = strings_at(row, "files");
    for (const auto& written : files) {
      const Path file = editor_path(project->folder, written);
      if (!request.removes && written != files.back() && !is_folder(file.parent_path())) continue;
      std::string text = changed.contains(written)
                             ? changed[written]
                             : TRY(read_file_if_present(file, largest_editor_settings)).value_or("");
      const std::string before = text;
      const std::string action = TRY((request.removes ? drop_editor_entry : put_editor_entry)(text, row, file));
      changes.push_back({id, action, file});
      if (text != before) changed[written] = std::move(text);
      if (!request.removes) break;
    }
  }
  if (request.dry_run) return changes;
  for (const auto& [written, text] : changed) {
    if (written.starts_with("~/")) {
      project->context.announce({Effect::Kind::file, "write", {{"paths", {written}}}});
      TRY(write_file(editor_path(project->folder, written), text));
    } else {
      TRY(project->write_own_file(written, text));
    }
  }
  return changes;
}

}  // namespace korun::ops
