#include "run/lanes/proposals.hpp"

namespace korun::lanes {
namespace {
constexpr std::string_view proposals_file = "proposed-tickets.json";
}

Proposal proposal_from_json(const Json& json) {
  const std::string name = text_at(json, json.contains("name") ? "name" : "title");
  const std::string priority = lower(text_at(json, "priority"));
  return {printable(shorten(replace_all(trim(name), "\n", " "), 1000)),
          printable(shorten(text_at(json, "description"), 20'000)),
          priority == "critical" || priority == "high" ? "high"
          : priority == "low"                          ? "low"
                                                       : "normal",
          strings_at(json, "files")};
}

std::string proposal_rules() {
  return fmt::format(R"(## Rules
- Read the project, and change none of it. Write one new file in the current folder, {}. All else is thrown away.
- It holds a JSON list of at most {} tickets, each small enough for one sitting, or [] if nothing needs doing:
  [{{"name": "One line", "description": "What is wrong, and how to tell that it is fixed", "priority": "normal", "files": ["path"]}}]
)",
                     proposals_file, max_proposals);
}

Result<std::vector<Proposal>> read_proposals(const workspace::Site& site, const Patch& patch) {
  const Change* file = find_by_path(patch, site.repository.prefix + std::string(proposals_file));
  if (file == nullptr || !file->after) return fail("it did not write {}", proposals_file);
  const Json list = TRY(parse_json(without_bom(TRY(site.objects.get(file->after->id))), proposals_file));
  if (!list.is_array() || list.size() > max_proposals)
    return fail("{} must hold a list of at most {} tickets", proposals_file, max_proposals);
  std::vector<Proposal> proposals;
  for (const auto& each : list) {
    if (proposals.emplace_back(proposal_from_json(each)).name.empty())
      return fail("ticket {} in {} has no name", proposals.size(), proposals_file);
  }
  return proposals;
}

void judge_proposals(const workspace::Site& site, Candidate& candidate) {
  const auto proposals = read_proposals(site, candidate.patch);
  std::erase_if(candidate.patch, [](const Change& change) { return !change.path.ends_with(proposals_file); });
  candidate.verdict = proposals
                          ? Verdict{VerdictCode::proposed, "it proposes " + count_of(proposals->size(), "ticket")}
                          : Verdict{.code = VerdictCode::no_proposals, .reason = printable(proposals.error().message)};
}

}  // namespace korun::lanes
