#include "workspace/sandbox/overlays.hpp"

#include <fcntl.h>
#include <sched.h>
#include <sys/mount.h>
#include <unistd.h>

namespace korun::workspace {
namespace {

// It is always there, holds nobody's files, and the sandbox gets one of its own.
constexpr const char* overlays_folder = "/dev/pts";

Result<> enter_own_mounts() {
  const auto settings = {std::pair("/proc/self/setgroups", std::string("deny")),
                         std::pair("/proc/self/uid_map", fmt::format("{0} {0} 1", geteuid())),
                         std::pair("/proc/self/gid_map", fmt::format("{0} {0} 1", getegid()))};
  if (unshare(CLONE_NEWUSER | CLONE_NEWNS) != 0) return fail_errno("make", "a user namespace");
  for (const auto& [file, text] : settings) TRY(write_all(Fd(open(file, O_WRONLY | O_CLOEXEC)), file, text));
  if (mount("tmpfs", overlays_folder, "tmpfs", MS_NOSUID | MS_NODEV, nullptr) != 0)
    return fail_errno("mount", overlays_folder);
  return {};
}

Result<> lay_overlay(const char* folder, const Path& place) {
  // By its descriptor, as a comma or a colon in its name would end the option.
  const Fd lower(open(folder, O_PATH | O_DIRECTORY | O_CLOEXEC));
  if (!lower) return fail_errno("open", folder);
  for (const char* suffix : {"", "-upper", "-work"}) TRY(make_folders(place.native() + suffix));
  const std::string options = fmt::format("lowerdir=/proc/self/fd/{0},upperdir={1}-upper,workdir={1}-work,userxattr",
                                          lower.get(), place.native());
  if (mount("overlay", place.c_str(), "overlay", MS_NOSUID | MS_NODEV, options.c_str()) != 0)
    return fail_errno("lay an overlay on", folder);
  return {};
}

Result<> run_overlaid(char** arguments) {
  TRY(enter_own_mounts());
  for (std::size_t index = 0; arguments[index] != nullptr; ++index) {
    if (arguments[index] == std::string_view("--") && arguments[index + 1] != nullptr) {
      execv(arguments[index + 1], arguments + index + 1);
      return fail_errno("start", arguments[index + 1]);
    }
    TRY(lay_overlay(arguments[index], overlay_place(index)));
  }
  return fail(Fault::bad_input, "this flag is for korun's own use");
}

}  // namespace

Strings overlay_arguments(const std::vector<Path>& folders) {
  Strings arguments = {"/proc/self/exe", std::string(overlay_flag)};
  arguments.insert(arguments.end(), folders.begin(), folders.end());
  arguments.emplace_back("--");
  return arguments;
}

Path overlay_place(std::size_t index) { return Path(overlays_folder) / std::to_string(index); }

Error become_overlaid_command(char** arguments) { return run_overlaid(arguments).error(); }

}  // namespace korun::workspace
