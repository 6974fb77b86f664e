#include "domain/candidate.hpp"

namespace korun {

Json gate_summaries_to_json(const std::vector<GateSummary>& summaries) {
  Json gates = Json::object();
  for (const auto& [gate, run, text] : summaries) gates[gate][run] = text;
  return gates;
}

std::vector<GateSummary> gate_summaries_from_json(const Json& json) {
  std::vector<GateSummary> summaries;
  for (const auto& [gate, runs] : json.items()) {
    for (const auto& run : runs.items()) summaries.push_back({gate, run.key(), text_at(runs, run.key())});
  }
  return summaries;
}

Json candidate_to_json(const Candidate& candidate) {
  const Verdict& verdict = candidate.verdict;
  Json json = {{"lane", candidate.lane},
               {"model", candidate.model},
               {"verdict", name_of(verdict.decision())},
               {"code", name_of(verdict.code)},
               {"reason", verdict.reason},
               {"proof", verdict.proof ? name_of(*verdict.proof) : ""},
               {"detail", verdict.detail},
               {"snapshot", candidate.snapshot},
               {"tree", candidate.tree},
               {"gates", gate_summaries_to_json(candidate.gates)},
               {"install", candidate.install},
               {"output", candidate.output},
               {"question", candidate.question},
               {"patch", patch_to_json(candidate.patch)}};
  if (!candidate.pieces.empty()) json["pieces"] = encode(candidate.pieces);
  if (!candidate.opinion.empty()) json["opinion"] = candidate.opinion;
  if (!candidate.worker.empty()) json["worker"] = candidate.worker;
  return json;
}

Candidate candidate_from_json(const Json& json) {
  const VerdictCode code = enum_named<VerdictCode>(text_at(json, "code")).value_or(VerdictCode::unreadable);
  return {
      .lane = text_at(json, "lane"),
      .model = text_at(json, "model"),
      .snapshot = text_at(json, "snapshot"),
      .tree = text_at(json, "tree"),
      .patch = patch_from_json(field(json, "patch")),
      .verdict = {code, text_at(json, "reason"), enum_named<Proof>(text_at(json, "proof")), text_at(json, "detail")},
      .gates = gate_summaries_from_json(field(json, "gates")),
      .pieces = decoded<Pieces>(field(json, "pieces")),
      .opinion = text_at(json, "opinion"),
      .install = strings_at(json, "install"),
      .output = text_at(json, "output"),
      .question = text_at(json, "question"),
      .worker = text_at(json, "worker")};
}

}  // namespace korun
