#pragma once

#include "util/formats/json.hpp"

namespace korun {

// What work has consumed; as a budget, a zero means no limit.
struct Spend {
  double seconds = 0;
  std::int64_t tokens = 0;
  double cost = 0;

  Spend& operator+=(const Spend& more) {
    seconds += more.seconds;
    tokens += more.tokens;
    cost += more.cost;
    return *this;
  }
};

Json spend_to_json(const Spend& spend);
Spend spend_from_json(const Json& json);

}  // namespace korun
