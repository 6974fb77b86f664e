#include "observe/private_files.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/core/hash.hpp"

namespace korun::observe {

Result<> make_private_folder(const Path& folder) {
  if (real_path(folder) != folder)
    return fail(Fault::bad_input, "{} goes through a link; replace it with a folder", folder.string());
  TRY(make_folders(folder));
  if (chmod(folder.c_str(), S_IRWXU) != 0) return fail_errno("protect", folder);
  return path_exists(folder / ".gitignore") ? Result<>() : write_file(folder / ".gitignore", "*\n", Durability::cached);
}

Result<> write_private_file(const Path& file, std::string_view bytes) {
  TRY(make_private_folder(file.parent_path()));
  const Path temporary = file.parent_path() / fmt::format(".{}.tmp", random_hex(8));
  auto written = write_all(TRY(open_file(temporary, O_WRONLY | O_CREAT | O_EXCL, 0600)), file, bytes);
  if (written && rename(temporary.c_str(), file.c_str()) != 0) written = fail_errno("replace", file);
  if (!written) unlink(temporary.c_str());
  return written;
}

}  // namespace korun::observe
