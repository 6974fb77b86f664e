#include "workspace/sandbox/sandbox.hpp"

#include "config/places.hpp"
#include "config/sections/sandbox.hpp"
#include "util/core/pattern.hpp"
#include "workspace/sandbox/disk_watch.hpp"
#include "workspace/sandbox/overlays.hpp"
#include "workspace/sandbox/relay.hpp"
#include "workspace/sandbox/tool_roots.hpp"

namespace korun::workspace {
namespace {

constexpr std::string_view without_sandbox =
    "To work unconfined instead, put `sandbox: off` in ~/.config/korun/config.yaml.";

// Home folders, mounted disks and other projects hold keys, and a read-only mount would not stop a connection to the
// sockets in the rest.
std::vector<Path> folders_to_hide(const Path& repository) {
  std::vector<Path> folders;
  for (const auto& name : Strings{"/tmp", "/var/tmp", "/run", "/home", "/root", "/mnt", "/media", "/srv",
                                  variable("XDG_RUNTIME_DIR"), home_folder()}) {
    if (is_folder(name) && real_path(name) != "/") folders.push_back(real_path(name));
  }
  const Path around = repository.parent_path();
  const bool holds_programs =
      has(Strings{"/", "/etc", "/nix", "/opt", "/usr", "/usr/lib", "/usr/local", "/usr/share", "/var", "/var/lib"},
          around.native());
  if (is_folder(around) && !holds_programs && !is_hidden(around, folders)) folders.push_back(around);
  std::ranges::sort(folders);
  folders.erase(std::unique(folders.begin(), folders.end()), folders.end());
  return folders;
}

void add_mount(Strings& arguments, const Mount& mount, bool has_overlays) {
  if (mount.kind == Mount::Kind::hidden && is_folder(mount.source)) {
    append(arguments, {"--tmpfs", mount.target, "--remount-ro", mount.target});
  } else if (mount.kind == Mount::Kind::hidden) {
    if (path_exists(mount.source)) append(arguments, {"--dev-bind", "/dev/null", mount.target});
  } else if (mount.kind == Mount::Kind::copy_on_write && has_overlays) {
    append(arguments, {"--overlay-src", mount.source, "--tmp-overlay", mount.target});
  } else {
    append(arguments, {mount.kind == Mount::Kind::writable ? "--bind" : "--ro-bind-try", mount.source, mount.target});
  }
}

// Gives the start of a command line that lays them, and leaves bubblewrap only to bind them.
Strings take_over_overlays(std::vector<Mount>& mounts) {
  std::vector<Path> folders;
  for (auto& mount : mounts) {
    if (mount.kind != Mount::Kind::copy_on_write) continue;
    mount.kind = Mount::Kind::writable;
    folders.push_back(std::exchange(mount.source, overlay_place(folders.size())));
  }
  return folders.empty() ? Strings() : overlay_arguments(folders);
}

std::vector<Path> writable_folders(const Path& cache, const std::vector<Mount>& mounts) {
  std::vector<Path> folders;
  if (!cache.empty()) folders.push_back(cache);
  for (const auto& mount : mounts) {
    if (mount.kind == Mount::Kind::writable) folders.push_back(mount.source);
  }
  return folders;
}

}  // namespace

Result<Sandbox> Sandbox::prepare(const Repository& repository, const Needs& needs, bool enabled) {
  Sandbox sandbox;
  sandbox.enabled_ = enabled;
  sandbox.root_ = repository.root;
  sandbox.project_ = repository.project;
  sandbox.passed_variables_ = needs.passed_variables;
  if (!enabled) return sandbox;
  const auto program = find_program("bwrap", variable("PATH"));
  if (!program) {
    return fail("the sandbox needs bubblewrap. Install it, for example with `sudo apt install bubblewrap`. {}",
                without_sandbox);
  }
  sandbox.program_ = *program;
  sandbox.hidden_ = folders_to_hide(repository.root);
  sandbox.tool_roots_ = find_tool_roots(repository, needs, sandbox.hidden_);
  sandbox.private_ = {config::user_state_folder(), config::user_config_folder(), repository.common_git_folder};
  std::erase_if(sandbox.private_, [&](const Path& path) { return is_inside(path, repository.root); });

  const auto attempt = [&] {
    return sandbox.run({.argv = {"/bin/true"}, .cwd = "/"}, {}, {},
                       {{Mount::Kind::copy_on_write, repository.git_folder, "/run/korun/trial"}}, {});
  };
  Exit exit;
  for (const Overlays way : {Overlays::by_bubblewrap, Overlays::by_korun, Overlays::none}) {
    sandbox.overlays_ = way;
    exit = TRY(attempt());
    if (exit.out.contains("--size") && std::exchange(sandbox.sizes_tmpfs_, false)) exit = TRY(attempt());
    if (exit.succeeded()) return sandbox;
  }
  return fail("the sandbox cannot start ({}). Allow unprivileged user namespaces on this machine. {}",
              first_line(exit.out), without_sandbox);
}

bool Sandbox::withholds(const Path& path, const config::Access& access) const {
  const bool is_named =
      std::ranges::any_of(access.read, [&](const auto& name) { return is_inside(path, path_to_read(name)); });
  return is_hidden(real_path(path), hidden_) && !has(hidden_, path) && !is_inside(path, root_) &&
         !is_hidden(path, tool_roots_) && !is_hidden(path, private_) && !is_named;
}

Path Sandbox::path_to_read(const std::string& name) const {
  return (name.starts_with("~/") ? home_folder() / name.substr(2) : project_ / name).lexically_normal();
}

Environment Sandbox::environment(const config::Access& access) const {
  Strings names = passed_variables_;
  append(names, access.env);
  if (access.network) {
    append(names, {"*_PROXY", "*_proxy", "SSL_CERT_*", "*_CA_BUNDLE", "*_CA_CERTS", "*_SSL_CAINFO"});
  }
  const Globs passed(names);
  Environment environment = {{"HOME", home_folder()},
                             {"TERM", "dumb"},
                             {"NO_COLOR", "1"},
                             {"CI", "true"},
                             {"PAGER", "cat"},
                             {"GIT_PAGER", "cat"},
                             {"EDITOR", "false"},
                             {"GIT_EDITOR", "false"},
                             {"GIT_TERMINAL_PROMPT", "0"},
                             {"EMAIL", "korun@localhost"}};
  for (const auto& [name, value] : own_environment()) {
    if (passed.match(name)) environment[name] = value;
  }
  return environment;
}

Strings Sandbox::arguments(const config::Access& access, const Path& cache, const std::vector<Mount>& mounts) const {
  // Root keeps its capabilities unless they are dropped, and could then undo the mounts.
  Strings arguments = {program_, "--unshare-all", "--die-with-parent", "--new-session", "--cap-drop", "ALL"};
  append(arguments, {"--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"});
  const auto show = [&](const Path& path) { add_mount(arguments, {Mount::Kind::read_only, path, path}, false); };
  // A little over the limit, so that the command is stopped with a reason before its writes fail.
  const std::string size = fmt::format("{:.0f}", std::max(memory_watch({}).temporary_files_limit() * 1.125, 4096.0));
  const auto lay_tmpfs = [&](const Path& folder) {
    append(arguments, sizes_tmpfs_ ? Strings{"--size", size, "--tmpfs", folder} : Strings{"--tmpfs", folder});
  };
  for (const auto& folder : hidden_) lay_tmpfs(folder);
  if (!cache.empty() && is_folder(home_folder())) append(arguments, {"--bind", cache, home_folder() / ".cache"});
  for (const auto& root : tool_roots_) show(root);
  for (const auto& name : access.read) {
    const Path path = path_to_read(name);
    if (is_hidden(real_path(path), hidden_)) show(real_path(path));
    // Nothing can be mounted on a link, and one among the tools is visible already.
    if (is_hidden(path, hidden_) && real_path(path) != path && !is_hidden(path, tool_roots_)) show(path);
  }
  for (const auto& folder : private_) {
    if (is_folder(folder)) lay_tmpfs(folder);
    if (!is_folder(folder)) add_mount(arguments, {Mount::Kind::hidden, folder, folder}, false);
  }
  if (access.network) {
    arguments.emplace_back("--share-net");
    show(real_path("/etc/resolv.conf"));
  }
  for (const auto& mount : mounts) add_mount(arguments, mount, overlays_ == Overlays::by_bubblewrap);
  return arguments;
}

MemoryWatch Sandbox::memory_watch(const std::vector<Mount>& mounts) const {
  constexpr double largest = 1e18;
  MemoryWatch watch{limits_.memory > 0 ? std::min(limits_.memory, largest) : default_memory_limit()};
  if (!enabled_) return watch;
  watch.memory_folders = {"/dev"};
  append(watch.memory_folders, hidden_);
  append(watch.memory_folders, private_);
  for (const auto& mount : mounts) {
    if (mount.kind == Mount::Kind::copy_on_write) watch.memory_folders.push_back(mount.target);
  }
  return watch;
}

Result<Exit> Sandbox::run(Command command, const config::Access& access, const Path& cache, std::vector<Mount> mounts,
                          const Scope& scope) const {
  DiskWatch disk(limits_.disk > 0 ? limits_.disk : config::LimitsSection::disk.default_value(),
                 writable_folders(cache, mounts), root_);
  MemoryWatch memory = memory_watch(mounts);
  memory.disks = disk.devices();
  bool took_disk = false;
  command.check_limits = [&](pid_t keeper) {
    const auto processes = keeper == 0 ? std::vector<Descendant>() : descendants_of(keeper);
    const std::string reason = disk.check(processes);
    took_disk = !reason.empty();
    return took_disk ? reason : memory.check(processes);
  };
  Exit exit = TRY(start(std::move(command), access, cache, std::move(mounts), scope));
  if (const Strings removed = took_disk ? disk.free_room() : Strings(); !removed.empty())
    exit.over_limit += fmt::format(". Removed: {}", shorten(printable(join(removed, ", ")), 300));
  if (!exit.over_limit.empty()) exit.out += fmt::format("\nkorun stopped this command: {}\n", exit.over_limit);
  return exit;
}

Result<Exit> Sandbox::start(Command command, const config::Access& access, const Path& cache, std::vector<Mount> mounts,
                            const Scope& scope) const {
  if (enabled_) {
    Strings argv = overlays_ == Overlays::by_korun ? take_over_overlays(mounts) : Strings();
    append(argv, arguments(access, cache, mounts));
    append(argv, {"--chdir", command.cwd});
    command.cwd = "/";
    if (!access.network && !access.ports.empty()) {
      const Path self = "/run/korun/korun";
      append(argv, {"--ro-bind", real_path("/proc/self/exe"), self, "--", self});
      append(argv, relay_arguments(access.ports));
    } else {
      argv.emplace_back("--");
    }
    command.argv.insert(command.argv.begin(), argv.begin(), argv.end());
    if (!access.network && !access.ports.empty()) return run_with_relay(std::move(command), scope);
  }
  return run_process(command, scope);
}

}  // namespace korun::workspace
