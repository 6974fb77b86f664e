#include "ide/ide_table.hpp"

namespace korun::ide {
namespace {

constexpr std::string_view ide_table_text =
#include "ide/ides.json.inc"
    ;

}  // namespace

const std::vector<IdeRow>& all_ides() {
  static const std::vector<IdeRow> rows = [] {
    const Json table = Json::parse(ide_table_text);
    std::vector<IdeRow> all;
    for (const auto& row : table["ides"]) {
      all.push_back({text_at(row, "id"), text_at(row, "label"), strings_at(row, "processes"),
                     strings_at(row, "aliases"), strings_at(row, "hosted"), strings_at(row, "variables"),
                     strings_at(row, "marks"), text_at(row, "settings"), strings_at(row, "programs"),
                     text_at(row, "submit_key"), text_at(row, "doubted_submit"), row["commands"]});
    }
    return all;
  }();
  return rows;
}

const IdeRow* find_ide(std::string_view name) {
  const std::string word = replace_all(lower(trim(name)), "_", "-");
  for (const auto& row : all_ides()) {
    if (row.id == word || has(row.aliases, word) || has(row.processes, word)) return &row;
  }
  return nullptr;
}

Result<std::string> ide_id(std::string_view name) {
  if (trim(name).empty() || lower(trim(name)) == "auto") return "auto";
  if (const IdeRow* row = find_ide(name)) return row->id;
  Strings ids;
  for (const auto& row : all_ides()) ids.push_back(row.id);
  return fail(Fault::bad_input, "there is no IDE '{}'. Choose auto, {}.", shorten(name, 60), join(ids, ", "));
}

}  // namespace korun::ide
