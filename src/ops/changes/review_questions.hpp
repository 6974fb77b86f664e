#pragma once

#include "agent/knowledge/knowledge.hpp"
#include "ops/changes/review.hpp"
#include "run/queue/session.hpp"

namespace korun::ops {

// Everything that the model is told, so that the same text deserves the same answer.
struct ReviewQuestion {
  std::string subject;  // a path, or "architecture"
  std::string text;
};

struct ReviewScope {
  std::map<std::string, std::string> files;  // path to content
  Strings deleted;
  std::vector<ReviewQuestion> questions;
};

// No question is much over `room` bytes: a long file gets several, for the parts that have changed.
Result<ReviewScope> prepare_review(const queue::Session& session, const knowledge::Knowledge& knowledge,
                                   const ReviewRequest& request, std::size_t room, const Context& context);

}  // namespace korun::ops
