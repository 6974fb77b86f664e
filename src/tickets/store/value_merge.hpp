#pragma once

#include "util/formats/json.hpp"

namespace korun::tickets {

// A three-way merge of records, key by key. Null stands for a missing value. Lists gain and lose the items that either
// side adds or removes, and of two counters or times of update the later wins. Where both sides give a key different
// values, `theirs` wins and `clashes` is set.
Json merge_values(const Json& base, const Json& ours, const Json& theirs, bool& clashes);

}  // namespace korun::tickets
