#include "agent/tools/tool.hpp"
#include "project/checks.hpp"

namespace korun::tools {
namespace {

constexpr Duration syntax_timeout = std::chrono::seconds(10);
// The earlier text goes into a script, and one argument of a program can have 128 KiB.
constexpr std::size_t largest_checked_text = std::size_t{120} << 10U;

// A script that reads the text on its input and fails if it does not parse; empty if the file has none.
std::string syntax_script(const project::Checks& checks, const Path& path) {
  for (const lang::Toolchain* toolchain : checks.toolchains) {
    if (toolchain->syntax && toolchain->syntax->files.match(path.native())) return toolchain->syntax->run;
  }
  return "";
}

}  // namespace

Result<std::string> syntax_warning(const ToolUse& use, const Path& path, const std::string& before) {
  const ToolContext& tool_context = use.kit.tool_context;
  const std::string script = tool_context.checks == nullptr ? "" : syntax_script(*tool_context.checks, path);
  if (script.empty()) return "";
  const auto check = [&](const std::string& source) {
    return tool_context.shell({fmt::format("{{ {}\n}} < {}", script, source), syntax_timeout, true}, use.context);
  };
  const Exit after = TRY(check(shell_quote("./" + path.native())));
  if (after.succeeded()) use.kit.broken_by_edits.erase(path);
  if (after.succeeded() || after.timed_out) return "";
  if (!use.kit.broken_by_edits.contains(path)) {
    // This also keeps quiet when the checker is not installed, or does not know the file's dialect.
    const std::string earlier = shell_quote(before);
    if (earlier.size() > largest_checked_text) return "";
    if (!before.empty() && !TRY(check(fmt::format("<(printf %s {})", earlier))).succeeded()) return "";
    if (after.code == 126 || after.code == 127) return "";
    use.kit.broken_by_edits.insert(path);
  }
  return fmt::format("Warning: your change left a syntax error in {}. Fix it with edit_file now.\n{}", path.string(),
                     shorten(trim(printable(after.out)), 400));
}

}  // namespace korun::tools
