#include "tickets/store/sprint.hpp"
#include "util/formats/yaml_patch.hpp"

namespace korun::tickets {
namespace {

std::size_t indent_of_lines(std::string_view lines) { return lines.find_first_not_of(' '); }

std::string reindented(std::string_view lines, std::size_t indent) {
  const std::size_t old_indent = indent_of_lines(lines);
  std::string text;
  for (const auto line : split_lines(lines)) {
    if (!line.empty())
      text.append(indent, ' ').append(line.substr(std::min({old_indent, indent_of_lines(line), line.size()})));
    text += '\n';
  }
  return text;
}

Result<std::string> changed_lines(const Sprint& sprint, const SprintEntry& entry, const RecordChange& change,
                                  std::size_t indent) {
  const Json wanted = Json::object({{entry.id, change.record}});
  if (!change.lines.empty()) {
    const auto carried = patch_yaml(reindented(change.lines, indent), sprint.path.string(), wanted);
    if (carried) return with_line_ends_of(sprint.text, *carried);
  }
  if (entry.end > 0) return patch_yaml(lines_of(sprint, entry), sprint.path.string(), wanted);
  return with_line_ends_of(sprint.text, emit_yaml(wanted, static_cast<int>(indent)));
}

// Whether each change concerns whole lines that can be swapped without reading the rest of the file.
bool can_splice(const Sprint& sprint, std::size_t written, const RecordChanges& changes) {
  if (written == 0) return false;
  std::size_t removed = 0;
  for (const auto& [position, change] : changes) {
    const SprintEntry& anchor = sprint.entries[std::min(position, written - 1)];
    if (anchor.end == 0 || (position >= written && sprint.text[anchor.end - 1] != '\n')) return false;
    if (position < written && change.record.is_null()) ++removed;
  }
  // With no ticket left, `tickets:` would be null, on which planfile fails.
  const auto in_lines = [](const SprintEntry& entry) { return entry.end > 0; };
  return removed == 0 || removed < static_cast<std::size_t>(std::ranges::count_if(sprint.entries, in_lines));
}

Result<> splice_changes(Sprint& sprint, std::size_t written, const RecordChanges& changes) {
  std::string text;
  text.reserve(sprint.text.size() + 4096);
  std::vector<SprintEntry> entries;
  entries.reserve(sprint.entries.size());
  std::size_t copied = 0;
  std::size_t indent = 0;
  for (std::size_t position = 0; position < sprint.entries.size(); ++position) {
    SprintEntry& entry = sprint.entries[position];
    const auto change = changes.find(position);
    if (entry.end > 0) {
      text.append(sprint.text, copied, entry.begin - copied);
      copied = entry.end;
      indent = indent_of_lines(lines_of(sprint, entry));
    }
    const std::size_t begin = text.size();
    if (change == changes.end()) {
      text += lines_of(sprint, entry);
    } else if (change->second.record.is_null()) {
      continue;
    } else {
      text += TRY(changed_lines(sprint, entry, change->second, indent));
    }
    if (entry.end > 0 || position >= written) std::tie(entry.begin, entry.end) = std::pair(begin, text.size());
    entries.push_back(std::move(entry));
  }
  sprint.text = std::move(text.append(sprint.text, copied));
  sprint.entries = std::move(entries);
  return {};
}

Result<> rewrite_document(Sprint& sprint, const RecordChanges& changes) {
  Json root = TRY(parse_yaml(sprint.text, sprint.path.string()));
  if (root.empty()) root = TRY(parse_yaml(empty_sprint_text(sprint.name), sprint.name));
  const bool wrapped = field(root, "sprint").is_object();
  std::size_t position = 0;
  // Tickets stand under `tickets` or `sprint.tickets`, in that order, and new ones join the last of them.
  const auto refill = [&](Json& tickets, bool last) {
    Json kept = Json::object();
    auto& members = kept.get_ref<Json::object_t&>();
    members.reserve(sprint.entries.size());
    auto old = tickets.begin();
    for (; old != tickets.end() || (last && position < sprint.entries.size()); ++position) {
      const auto change = changes.find(position);
      Json record = change == changes.end() ? std::move(*old) : Json(change->second.record);
      if (old != tickets.end()) ++old;
      if (!record.is_null()) members.emplace_back(sprint.entries[position].id, std::move(record));
    }
    tickets = std::move(kept);
  };
  if (!wrapped || field(root, "tickets").is_object()) refill(root["tickets"], !wrapped);
  if (wrapped && position < sprint.entries.size()) refill(root["sprint"]["tickets"], true);
  sprint.text = TRY(patch_yaml(sprint.text, sprint.path.string(), root));
  return parse_sprint(sprint);
}

}  // namespace

Result<Json> as_stored(const Json& record) {
  const Json nested = Json::array({Json::array({Json::array({record})})});
  return std::move(TRY(parse_yaml(emit_yaml(nested), "the ticket"))[0][0][0]);
}

Result<> write_changes(Sprint& sprint, std::size_t written, const RecordChanges& changes) {
  if (can_splice(sprint, written, changes)) return splice_changes(sprint, written, changes);
  TRY(rewrite_document(sprint, changes));
  // That wrote newcomers afresh. Those that brought lines, with comments or a layout, now have some to swap for them.
  RecordChanges commented;
  for (std::size_t removed = 0; const auto& [position, change] : changes) {
    if (change.record.is_null()) {
      ++removed;
    } else if (!change.lines.empty() && sprint.entries[position - removed].end > 0) {
      commented[position - removed] = change;
    }
  }
  return commented.empty() ? Result<>() : splice_changes(sprint, sprint.entries.size(), commented);
}

}  // namespace korun::tickets
