#include "domain/spend.hpp"

#include <cmath>

namespace korun {

Json spend_to_json(const Spend& spend) {
  return {{"seconds", std::round(spend.seconds * 1e3) / 1e3},
          {"tokens", spend.tokens},
          {"cost", std::round(spend.cost * 1e9) / 1e9}};
}

Spend spend_from_json(const Json& json) {
  return {number_at(json, "seconds"), static_cast<std::int64_t>(std::clamp(number_at(json, "tokens"), 0.0, 1e17)),
          number_at(json, "cost")};
}

}  // namespace korun
