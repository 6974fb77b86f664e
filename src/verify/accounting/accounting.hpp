#pragma once

#include "verify/accounting/trials.hpp"

namespace korun::verify {

// Marks each piece that is not neutral as needed, near or unaccounted, by taking pieces back.
Result<> account_for(SplitChange& change, const InspectionRules& rules, Trials& trials);

}  // namespace korun::verify
