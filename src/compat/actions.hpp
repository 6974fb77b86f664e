#pragma once

#include "project/project.hpp"

namespace korun::compat {

enum class ActionUse { explain, validate, execute };

// One of koru's operator actions, such as "ticket input PLF-001", in the shape that `koru replay` prints. With
// `validation` or `execution` added, if that is the use.
Result<Json> use_action(const project::Caller& caller, const std::string& text, ActionUse use);

}  // namespace korun::compat
