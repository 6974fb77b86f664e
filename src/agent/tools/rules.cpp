#include "agent/tools/rules.hpp"

#include <fnmatch.h>

namespace korun::tools {
namespace {

// Only * is special.
bool wildcard_matches(std::string_view pattern, const std::string& text) {
  std::string escaped;
  for (const char letter : pattern) escaped.append(letter == '*' ? "" : "\\").push_back(letter);
  return fnmatch(escaped.c_str(), text.c_str(), 0) == 0;
}

// "make check:*" is that command with any further words.
bool words_match(std::string_view pattern, const std::string& text) {
  if (!pattern.ends_with(":*")) return wildcard_matches(pattern, text);
  pattern.remove_suffix(2);
  return wildcard_matches(pattern, text) || wildcard_matches(std::string(pattern) + " *", text);
}

// Neither the program's folder nor options between the words hide a command from a rule that denies it.
bool command_is_denied(std::string_view pattern, Strings words) {
  if (words.empty()) return false;
  if (words_match(pattern, join(words, " "))) return true;
  words[0].erase(0, words[0].rfind('/') + 1);
  if (words_match(pattern, join(words, " "))) return true;
  if (!pattern.ends_with(":*")) return false;
  const auto wanted = split(pattern.substr(0, pattern.size() - 2), ' ');
  auto next = wanted.begin();
  for (const auto& word : words) {
    if (next != wanted.end() && *next == word) ++next;
  }
  return !wanted.empty() && wanted[0] == words[0] && next == wanted.end();
}

bool script_is_denied(std::string_view pattern, const ShellReading& reading) {
  constexpr std::size_t most_wrapping_words = 16;
  for (const auto& words : reading.wrapped) {
    for (std::size_t at = 0; at < std::min(words.size(), most_wrapping_words); ++at) {
      if (command_is_denied(pattern, {words.begin() + static_cast<std::ptrdiff_t>(at), words.end()})) return true;
    }
  }
  return std::ranges::any_of(reading.commands,
                             [&](const auto& each) { return command_is_denied(pattern, each.words); });
}

bool subject_matches(const std::string& pattern, const ToolAction& action) {
  if (action.kind != ToolAction::Kind::fetch) return words_match(pattern, action.subject);
  const auto url = Url::parse(action.subject);
  return url && url_matches(pattern, *url);
}

Strings patterns_for(const std::vector<config::PermissionRule>& rules, const std::string& tool) {
  Strings patterns;
  for (const auto& rule : rules) {
    if (config::names_tool(rule, tool)) patterns.push_back(rule.pattern);
  }
  return patterns;
}

bool script_is_allowed(const Strings& patterns, const std::string& script, const ShellReading& reading) {
  if (!reading.complete) return false;
  if (has(patterns, "")) return true;
  const auto allowed = [&](const Strings& words) {
    return std::ranges::any_of(patterns, [&](const auto& pattern) { return words_match(pattern, join(words, " ")); });
  };
  const auto plain = [&](const SimpleCommand& command) { return command.written.empty() && allowed(command.words); };
  // A substitution can make any words, so no pattern says what such a command does.
  return !script.contains("$(") && !script.contains('`') && !reading.commands.empty() &&
         std::ranges::all_of(reading.commands, plain) && std::ranges::all_of(reading.wrapped, allowed);
}

}  // namespace

bool rule_denies(const config::PermissionRule& rule, const std::string& tool, const ToolAction& action,
                 const ShellReading& reading) {
  if (config::names_tool(rule, "bash") && !rule.pattern.empty() && script_is_denied(rule.pattern, reading)) return true;
  if (!config::names_tool(rule, tool)) return false;
  if (rule.pattern.empty()) return true;
  if (action.paths.empty()) return subject_matches(rule.pattern, action);
  const Globs globs({rule.pattern});
  return std::ranges::any_of(action.paths, [&](const auto& path) { return globs.match(path); });
}

bool rules_allow(const std::vector<config::PermissionRule>& rules, const std::string& tool, const ToolAction& action,
                 const ShellReading& reading) {
  const Strings own = patterns_for(rules, tool);
  if (action.kind == ToolAction::Kind::command &&
      script_is_allowed(patterns_for(rules, "bash"), action.script, reading))
    return true;
  if (tool == "bash" || own.empty()) return false;
  if (has(own, "")) return true;
  if (action.paths.empty())
    return std::ranges::any_of(own, [&](const auto& each) { return subject_matches(each, action); });
  const Globs globs(own);
  return std::ranges::all_of(action.paths, [&](const auto& path) { return globs.match(path); });
}

std::string_view host_pattern(std::string_view pattern) {
  if (pattern.starts_with("domain:")) return pattern.substr(7);
  if (const auto scheme = pattern.find("://"); scheme != std::string_view::npos) pattern.remove_prefix(scheme + 3);
  return pattern.substr(0, pattern.find('/'));
}

// The parts are matched one by one, so that a * in the host cannot reach into the path.
bool url_matches(std::string_view pattern, const Url& url) {
  const std::string_view host = host_pattern(pattern);
  const std::string name = url.host.ends_with('.') ? url.host.substr(0, url.host.size() - 1) : url.host;
  if (pattern.starts_with("domain:")) return wildcard_matches(lower(host), name);
  const std::string_view scheme(pattern.begin(), host.begin());
  const std::string_view path(host.end(), pattern.end());
  const std::string origin = Url{url.scheme, "", name, url.port}.origin();
  return (scheme.empty() || wildcard_matches(scheme, url.scheme + "://")) &&
         wildcard_matches(lower(host), origin.substr(url.scheme.size() + 3)) &&
         (path.empty() || wildcard_matches(path, url.path + (url.query.empty() ? "" : "?" + url.query)));
}

}  // namespace korun::tools
