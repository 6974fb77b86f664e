#include "compat/operation_list.hpp"

#include "ops/operation_list.hpp"

namespace korun::compat {

const ops::Operations& all_operations() {
  static const ops::Operations all = [] {
    ops::Operations operations;
    for (const auto group : ops::core_operation_groups) std::ranges::move(group(), std::back_inserter(operations));
    for (const auto group : compat_operation_groups) std::ranges::move(group(), std::back_inserter(operations));
    return operations;
  }();
  return all;
}

}  // namespace korun::compat
