#include <cstdlib>

// Properties see the same inputs on every run, unless RC_PARAMS is set, as in RC_PARAMS="seed=7 max_success=10000".
[[maybe_unused]] const int property_seed_set = setenv("RC_PARAMS", "seed=1", 0);
