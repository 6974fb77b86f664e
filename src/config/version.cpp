#include "config/version.hpp"

namespace korun::config {

std::string_view korun_version() {
  return
#include "config/version.inc"
      ;
}

}  // namespace korun::config
