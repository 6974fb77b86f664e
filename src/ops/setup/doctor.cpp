#include "ops/setup/doctor.hpp"

#include "ops/setup/doctor_checks.hpp"
#include "workspace/project_secrets.hpp"

namespace korun::ops {

bool Diagnosis::has_failures() const { return std::ranges::count(checks, "fail", &Check::status) > 0; }

Json Diagnosis::to_json(bool advice, bool catalog) const {
  const Json none = Json::array();
  Json json = {{"schema_version", "1"},
               {"project", folder.string()},
               {"has_failures", has_failures()},
               {"checks", none},
               {"detected_problems", none}};
  for (const char* status : {"pass", "warn", "fail", "skip"})
    json["summary"][status] = std::ranges::count(checks, status, &Check::status);
  Json fix = {{"mode", "guided"},       {"writes_by_default", false}, {"failing_checks", none},
              {"warning_checks", none}, {"commands", none},           {"notes", none}};
  for (const auto& check : checks) {
    const Json row = {{"name", check.name}, {"status", check.status}, {"detail", check.detail}};
    json["checks"].push_back(row);
    if (catalog) {
      json["problem_catalog"].push_back({{"check", check.name},
                                         {"severity", check.status},
                                         {"problem", check.detail},
                                         {"detection", check.looks_at}});
    }
    if (check.status != "fail" && check.status != "warn") continue;
    json["detected_problems"].push_back(row);
    fix[check.status == "fail" ? "failing_checks" : "warning_checks"].push_back(check.name);
    if (check.command.empty()) fix["notes"].push_back(fmt::format("{}: {}", check.name, check.detail));
    if (!check.command.empty() && !has(fix["commands"], check.command)) fix["commands"].push_back(check.command);
  }
  if (advice) json["fix"] = fix;
  return with_sorted_keys(json);
}

Diagnosis diagnose_project(const project::Caller& caller) {
  const DoctorInputs inputs =
      DoctorInputs::examine(tickets::find_project(caller.folder).value_or(caller.folder), caller.stop);
  const Secrets secrets(workspace::ProjectSecrets::of(inputs.folder));
  Diagnosis diagnosis{inputs.folder};
  for (const auto& [name, looks_at, run] : doctor_checks()) {
    if (caller.sink) caller.sink({events::Progress{fmt::format("checking {}", name)}});
    Diagnosis::Check check = run(inputs);
    check.name = name;
    check.looks_at = looks_at;
    check.detail = secrets.mask(std::move(check.detail));
    diagnosis.checks.push_back(std::move(check));
  }
  return diagnosis;
}

}  // namespace korun::ops
