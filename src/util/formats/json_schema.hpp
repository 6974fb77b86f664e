#pragma once

#include "util/formats/json.hpp"

namespace korun {

// One sentence for each way in which `value`, called `name`, breaks a JSON Schema. It knows type, const, enum, minimum,
// maximum, minItems, items, properties, required, and additionalProperties when that is false.
Strings schema_violations(const Json& schema, const Json& value, const std::string& name);

}  // namespace korun
