#include "domain/receipt.hpp"

#include "util/formats/codec.hpp"

namespace korun {

// Those that are stored as they are.
void members(Receipt& receipt, const auto& member) {
  for (const auto& [key, text] : {std::pair("lane", &receipt.lane),
                                  {"candidate", &receipt.candidate},
                                  {"model", &receipt.model},
                                  {"worker", &receipt.worker}}) {
    member(key, *text, Omit::if_empty);
  }
  member("install", receipt.install, Omit::if_empty);
  member("waived", receipt.waived, Omit::if_empty);
  member("pieces", receipt.pieces, Omit::if_empty);
  member("opinion", receipt.opinion, Omit::if_empty);
  member("accepted", receipt.accepted, Omit::if_empty);
  member("note", receipt.note, Omit::if_empty);
  member("commit", receipt.commit, Omit::if_empty);
  member("branch", receipt.branch, Omit::if_empty);
}

std::span<const std::string_view> names_of(Receipt::Status) {
  static constexpr auto names =
      std::to_array<std::string_view>({"unverified", "done", "review", "refused", "obsolete"});
  return names;
}

Json receipt_to_json(const Receipt& receipt) {
  Json json = {{"version", 1},
               {"verdict", name_of(receipt.status)},
               {"reason", receipt.reason},
               {"proof", encode(receipt.proof)}};
  if (!receipt.snapshot.empty()) {
    json["trees"] = {{"snapshot", receipt.snapshot}, {"candidate", receipt.tree}};
    json["gates"] = gate_summaries_to_json(receipt.gates);
    json["files"] = receipt.files;
  }
  json.update(encode(receipt));
  if (receipt.batch > 0) json["batch"] = receipt.batch;
  if (receipt.spend) json.update(spend_to_json(*receipt.spend));
  return json;
}

Receipt receipt_in(const Json& result) {
  if (!is_receipt(result)) return {};
  auto receipt = decoded<Receipt>(result);
  decode(field(result, "verdict"), receipt.status);
  receipt.reason = text_at(result, "reason");
  receipt.proof = enum_named<Proof>(text_at(result, "proof"));
  receipt.snapshot = text_at(field(result, "trees"), "snapshot");
  receipt.tree = text_at(field(result, "trees"), "candidate");
  receipt.gates = gate_summaries_from_json(field(result, "gates"));
  receipt.files = strings_at(result, "files");
  decode(field(result, "batch"), receipt.batch);
  if (result.contains("seconds")) receipt.spend = spend_from_json(result);
  return receipt;
}

bool is_receipt(const Json& result) { return result.contains("verdict"); }

void mark_undone(Json& result) {
  if (!result.is_object()) result = Json::object();
  result["undone"] = true;
}

}  // namespace korun
