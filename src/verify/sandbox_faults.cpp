#include "verify/sandbox_faults.hpp"

#include "util/formats/url.hpp"
#include "util/net/listening_ports.hpp"

namespace korun::verify {
namespace {

constexpr std::size_t most_tried_variables = 12;

std::string allow_with(const lang::Gate& gate, std::string_view what, std::string_view setting) {
  return fmt::format("{}. To allow that, add to koru.yaml `gates: {{{}: {{{}}}}}`, and run `korun trust`", what,
                     gate.name, setting);
}

std::string lack_of_variables(const lang::Gate& gate, const Strings& names) {
  Strings all = gate.access.env;
  append(all, names);
  return allow_with(gate, "your variable " + join(names, ", "), fmt::format("env: [{}]", join(all, ", ")));
}

class SandboxFaults {
 public:
  SandboxFaults(const ProjectEnv& env, GateResults& results, const workspace::ProjectFiles& snapshot,
                const lang::Gate& gate)
      : env_(env), results_(results), snapshot_(snapshot), gate_(gate) {
    static const Pattern of_the_shell(
        R"(^(_|PWD|OLDPWD|SHLVL|SHELL|HOSTNAME|COLUMNS|LINES|TMPDIR|KORUN?_.*|XDG_.*)$|\W)");
    const Environment passed = env.sandbox.environment(gate.access);
    for (const auto& [name, value] : own_environment()) {
      if (!passed.contains(name) && !gate.environment.contains(name) && !of_the_shell.found_in(name))
        withheld_.push_back(name);
    }
  }

  Result<> mark(Report& report) {
    std::vector<Item*> unknown;
    for (auto& item : report.items) {
      if (!item.red() || item.is_finding()) continue;
      const auto known = env_.memory.lack_of(gate_.name, item);
      item.lacks = known ? *known : named_in(item.message);
      if (!known) unknown.push_back(&item);
    }
    TRY(try_variables(report, unknown));
    for (const Item* item : unknown) env_.memory.note_lack(gate_.name, *item);
    return {};
  }

 private:
  // Those of `words` that the gate's sources or settings have.
  Strings used_by_project(const Strings& words) const {
    if (words.empty()) return {};
    static const Globs settings(
        {"*.toml", "*.ini", "*.cfg", "*.y*ml", "*.properties", "*.sh", "[Mm]akefile", ".env*", "package.json"});
    Strings forms;
    // Libraries of settings name a variable after a field in lower case.
    for (const auto& word : words) forms.push_back(word.contains('_') ? "(?i:" + word + ")" : word);
    const Pattern any(fmt::format(R"(\b({})\b)", join(forms, "|")));
    std::set<std::string> used;
    for (const auto& path : snapshot_.matching("*")) {
      if (!env_.checks.is_source(path) && !settings.match(path)) continue;
      const std::string text = snapshot_.read(path);
      for (const auto& found : any.find_all(text)) used.insert(lower(found[0]));
    }
    Strings found = words;
    std::erase_if(found, [&](const auto& word) { return !used.contains(lower(word)); });
    return found;
  }

  std::string port_named_in(const std::string& message) {
    static const Pattern port(R"((?i)(?:localhost|127\.0\.0\.1|::1\]?|port)['",:= ]+(\d{2,5})\b)");
    const Strings usual = {"1433", "3306", "5432", "5672", "6379", "9200", "11211", "27017"};
    if (!listening_) {
      listening_.emplace();
      for (const int each : listening_ports()) {
        if (!has(gate_.access.ports, each)) listening_->push_back(std::to_string(each));
      }
    }
    Strings named;
    for (const auto& found : port.find_all(message)) add_missing(named, {std::string(found[1])});
    if (named.empty() && !in_project_) in_project_ = used_by_project(*listening_);
    Strings open = !named.empty() ? named : in_project_->empty() ? usual : *in_project_;
    std::erase_if(open, [&](const auto& each) { return !has(*listening_, each); });
    if (!open.empty()) {
      Strings all = open;
      for (const int each : gate_.access.ports) all.push_back(std::to_string(each));
      return allow_with(gate_, "this machine's port " + join(open, ", "), fmt::format("ports: [{}]", join(all, ", ")));
    }
    const auto down = std::ranges::find_first_of(named, usual);
    return down == named.end() ? "" : fmt::format("a server on port {}, and none is running. Start it", *down);
  }

  // The ignored folder of the project that has that file, if no slot gets it.
  std::string left_out_folder_of(const Path& place) const {
    const workspace::Repository& repository = env_.site.repository;
    const std::string path = place.lexically_relative(repository.root);
    const workspace::Snapshot& snapshot = results_.snapshot();
    const auto folder = std::ranges::find_if(
        snapshot.left_out, [&](const auto& each) { return each.ends_with('/') && (path + '/').starts_with(each); });
    const bool is_carried =
        std::ranges::any_of(snapshot.carried, [&](const auto& each) { return is_inside(path, each.path); });
    if (folder == snapshot.left_out.end() || is_carried || !path_exists(place)) return "";
    return std::string(workspace::in_project(repository, *folder));
  }

  std::string file_named_in(const std::string& message) const {
    static const Pattern absent(R"((?im)^.*(no such file|ENOENT|not found|cannot find|does not exist).*$)");
    static const Pattern path(R"re(['"]([^'"]*/[^'"]+)['"]|(?:^|[\s=])([\w.]*/[^\s'",:;)]+))re");
    const workspace::Repository& repository = env_.site.repository;
    for (const auto& line : absent.find_all(message)) {
      for (const auto& found : path.find_all(line[0])) {
        const Path place = (repository.project / gate_.folder / found[found[1].empty() ? 2 : 1]).lexically_normal();
        if (path_exists(place) && env_.sandbox.withholds(place, gate_.access))
          return allow_with(gate_, place.native(), fmt::format("read: [{}]", dump_json(place.native())));
        if (const std::string folder = left_out_folder_of(place); !folder.empty())
          return fmt::format(
              "the ignored folder {0}. To allow that, add to koru.yaml `work: {{carry: [{0}]}}`, and run `korun trust`",
              dump_json(folder));
      }
    }
    return "";
  }

  std::string named_in(const std::string& message) {
    static const Pattern refused(
        R"((?i)connection refused|ECONNREFUSED|can't connect to|could not connect|connection failed)");
    static const Pattern offline(
        R"((?i)network is unreachable|ENETUNREACH|name resolution|EAI_AGAIN|could not resolve host|lookup \S+ on \S+:53\b)");
    static const Pattern word(R"(\w*_\w*|['"$](\w+))");
    Strings variables;
    for (const auto& found : word.find_all(message)) {
      const std::string name(found[1].empty() ? found[0] : found[1]);
      if (has(withheld_, name) && !may_try(name)) add_missing(variables, {name});
    }
    if (!variables.empty()) return lack_of_variables(gate_, variables);
    if (!env_.sandbox.enabled()) return "";
    if (!gate_.access.network && offline.found_in(message)) return allow_with(gate_, "the network", "network: true");
    const std::string port = !gate_.access.network && refused.found_in(message) ? port_named_in(message) : "";
    return port.empty() ? file_named_in(message) : port;
  }

  // The tests could send it nowhere, and what they print is dropped.
  bool may_try(const std::string& name) const {
    return env_.sandbox.enabled() && !gate_.access.network && !is_secret_name(name) &&
           without_credentials(variable(name)) == variable(name);
  }

  // Those of `red` that then pass, or fail in another way.
  Result<std::vector<Item*>> helped_by(const Strings& names, const std::vector<Item*>& red, const Strings& units) {
    lang::Gate gate = gate_;
    append(gate.access.env, names);
    const Report report = TRY(results_.run(gate, snapshot_.tree(), units));
    std::map<std::string_view, const Item*> still_red;
    for (const auto& item : report.items) {
      if (item.red()) still_red[item.id] = &item;
    }
    std::vector<Item*> helped;
    std::ranges::copy_if(red, std::back_inserter(helped), [&](const Item* item) {
      const auto now = still_red.find(item->id);
      if (now == still_red.end()) return !still_red.contains("");
      return std::ranges::any_of(names, [&](const auto& name) {
        return item->message.contains(name) && !now->second->message.contains(name);
      });
    });
    return helped;
  }

  Result<> try_variables(const Report& report, std::vector<Item*> red) {
    Strings names = red.empty() ? Strings() : withheld_;
    std::erase_if(names, [&](const auto& name) { return !may_try(name); });
    names = used_by_project(names);
    if (names.empty()) return {};
    Target aims;
    for (const Item* item : red) aims.push_back(Aim::at(gate_.name, *item));
    const Strings units = units_of(aims, gate_, report);
    red = TRY(helped_by(names, red, units));
    if (red.empty()) return {};
    // If they pass with none of them, they are flaky, or need the other tests.
    for (const auto& name : names.size() <= most_tried_variables ? Strings(names) : Strings()) {
      Strings others = names;
      std::erase(others, name);
      if (TRY(helped_by(others, red, units)) == red) names = others;
    }
    for (Item* item : names.empty() ? std::vector<Item*>() : red) item->lacks = lack_of_variables(gate_, names);
    return {};
  }

  const ProjectEnv& env_;
  GateResults& results_;
  const workspace::ProjectFiles& snapshot_;
  const lang::Gate& gate_;
  Strings withheld_;
  std::optional<Strings> listening_;
  std::optional<Strings> in_project_;  // those of them that the project names
};

}  // namespace

Result<> mark_sandbox_faults(const ProjectEnv& env, GateResults& results, const workspace::ProjectFiles& snapshot,
                             Reports& reports) {
  for (auto& report : reports) {
    const lang::Gate& gate = *results.checks().find(report.gate);
    const bool runs_tests = gate.lists_tests() || gate.kind == "test";
    if (runs_tests && report.ending == Report::Ending::finished && std::ranges::any_of(report.items, &Item::red))
      TRY(SandboxFaults(env, results, snapshot, gate).mark(report));
  }
  return {};
}

}  // namespace korun::verify
