#pragma once

#include "domain/target.hpp"

namespace korun::verify {

// How one gate's results differ between two trees. The pointers are into the reports that were compared.
struct Difference {
  std::vector<const Item*> broken;        // red now; passed before, or is a unit that was not red
  std::vector<const Item*> new_failures;  // red now, and did not run before
  std::vector<const Item*> new_passes;    // green now, and did not run before
  std::vector<const Item*> new_findings;
  std::vector<const Item*> skipped;  // ran before
  std::vector<const Item*> gone;     // these are in `before`
};

// Tests are matched by exact id, then by the count of their name. Findings are matched by file, following renames,
// and by the count of their id.
Difference compare(const Report& before, const Report& after, const Flaky& flaky, const Renames& renames = {});

// The tests whose results differ between two runs of one tree.
Flaky disagreements(const Report& first, const Report& second);

}  // namespace korun::verify
