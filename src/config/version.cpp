#include "config/version.hpp"

namespace korun {

std::string_view korun_version() {
  return
#include "config/version.inc"
      ;
}

}  // namespace korun
