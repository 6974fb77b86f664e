#pragma once

#include "domain/candidate.hpp"
#include "domain/spend.hpp"

namespace korun {

// Why a ticket was closed, held or blocked. It is kept on the ticket, as outputs.result.
struct Receipt {
  enum class Status { unverified, done, review, refused, obsolete };

  Status status = Status::unverified;
  std::string reason;
  std::optional<Proof> proof;

  // Of the change, if one was judged.
  std::string snapshot;
  std::string tree;
  std::vector<GateSummary> gates;
  Strings files;  // as a person would name them
  std::string lane;
  std::string candidate;  // its id, if it is stored
  std::string model;
  std::string worker;
  Strings install;
  Strings waived;
  Pieces pieces;
  std::string opinion;

  // Of its landing.
  std::size_t batch = 0;  // the changes that landed in one step, if there were several
  bool accepted = false;
  std::string note;
  std::string commit;
  std::string branch;
  std::optional<Spend> spend;
};
std::span<const std::string_view> names_of(Receipt::Status);

Json receipt_to_json(const Receipt& receipt);
// A ticket's result may also be a script's output or a person's answer. That gives an empty receipt.
Receipt receipt_in(const Json& result);
bool is_receipt(const Json& result);
// It keeps whatever else the result says.
void mark_undone(Json& result);

}  // namespace korun
