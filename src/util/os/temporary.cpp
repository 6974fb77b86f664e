#include "util/os/temporary.hpp"

#include <cstdlib>

#include "util/os/environment.hpp"

namespace korun {

Result<TemporaryFolder> TemporaryFolder::make() {
  const Path chosen = variable("TMPDIR");
  std::string name = (chosen.is_absolute() ? chosen : "/tmp") / "korun-XXXXXX";
  if (mkdtemp(name.data()) == nullptr) return fail_errno("make", name);
  return TemporaryFolder(real_path(name));
}

TemporaryFolder::~TemporaryFolder() {
  if (!path_.empty()) std::ignore = remove_tree(path_);
}

}  // namespace korun
