#include "compat/operation_list.hpp"

#include "ops/operation_list.hpp"

namespace korun {

const Operations& all_operations() {
  static const Operations all = [] {
    Operations operations;
    for (const auto group : core_operation_groups) std::ranges::move(group(), std::back_inserter(operations));
    for (const auto group : compat_operation_groups) std::ranges::move(group(), std::back_inserter(operations));
    return operations;
  }();
  return all;
}

}  // namespace korun
