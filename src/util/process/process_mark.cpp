#include "util/process/process_mark.hpp"

#include <poll.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <csignal>

#include "util/os/files.hpp"

namespace korun {
namespace {

// Empty if it has ended, even where nobody has reaped it yet.
std::string birth_of(int pid) {
  constexpr std::size_t start_time = 19;
  const std::string status = read_file(fmt::format("/proc/{}/stat", pid)).value_or("");
  // The program's name comes before these, and may hold anything.
  const auto fields = split(trim(std::string_view(status).substr(status.rfind(')') + 1)), ' ');
  if (fields.size() <= start_time || fields.front() == "Z") return "";
  return fmt::format("{}/{}", trim(read_file("/proc/sys/kernel/random/boot_id").value_or("")), fields[start_time]);
}

}  // namespace

ProcessMark mark_of(int pid) { return {pid, birth_of(pid)}; }

bool is_running(const ProcessMark& process) { return !process.birth.empty() && birth_of(process.pid) == process.birth; }

bool end_process(const ProcessMark& process, const Scope& scope) {
  // Opened before the check, so that the signals cannot reach a later holder of the number.
  const Fd handle(static_cast<int>(syscall(SYS_pidfd_open, process.pid, 0)));
  if (!handle || !is_running(process)) return false;
  scope.announce({Effect::Kind::file, "end process", {{"pid", process.pid}}});
  for (const int signal : {SIGTERM, SIGKILL}) {
    syscall(SYS_pidfd_send_signal, handle.get(), signal, nullptr, 0);
    pollfd ended{handle.get(), POLLIN, 0};
    if (TEMP_FAILURE_RETRY(poll(&ended, 1, 5000)) > 0) break;
  }
  return true;
}

}  // namespace korun
