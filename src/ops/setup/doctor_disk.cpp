#include "ops/setup/doctor_disk.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <cmath>

#include "config/state_folder.hpp"
#include "workspace/sandbox/disk_room.hpp"

namespace korun::ops {
namespace {

// With a file that has no name, which also shows a spent quota.
Result<> try_writing_in(Path folder) {
  while (!path_exists(folder)) folder = folder.parent_path();
  const Fd probe(open(folder.c_str(), O_TMPFILE | O_WRONLY | O_CLOEXEC, 0600));
  if (probe) return write_all(probe, folder, std::string(4096, ' '));
  if (errno == EOPNOTSUPP && access(folder.c_str(), W_OK) == 0) return {};
  return fail_errno("write in", folder);
}

}  // namespace

Diagnosis::Check doctor_disk(const DoctorInputs& inputs) {
  double least_free = std::numeric_limits<double>::infinity();
  for (const auto& [name, folder] : {std::pair("the project", inputs.folder),
                                     std::pair("the state folder", config::state_folder_of(inputs.folder))}) {
    const workspace::DiskRoom room = workspace::DiskRoom::at(folder);
    if (room.is_nearly_full()) {
      return {"fail", fmt::format("the disk of {} is full, or nearly: {} has room for {}{}. Free some", name,
                                  folder.string(), workspace::format_size(room.free_bytes),
                                  room.free_files < 100 ? fmt::format(" in {:.0f} files", room.free_files) : "")};
    }
    if (const auto written = try_writing_in(folder); !written)
      return {"fail", fmt::format("{} cannot be written: {}", name, written.error().message)};
    least_free = std::min(least_free, room.free_bytes);
  }
  return {"pass", std::isinf(least_free) ? "both can be written" : workspace::format_size(least_free) + " free"};
}

}  // namespace korun::ops
