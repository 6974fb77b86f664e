#include "run/fleet/report.hpp"

#include "workspace/bundle.hpp"
#include "workspace/stamps.hpp"

namespace korun::fleet {
namespace {

Result<> check_reported_change(const workspace::Site& site, const Change& change) {
  // Some file systems take any spelling for git's own folder.
  if (("/" + lower(change.path) + "/").contains("/.git/")) return fail("it names the path {}", change.path);
  if (!change.after) return {};
  const std::string bytes = TRY(site.objects.get(change.after->id));
  if (std::ssize(bytes) > workspace::max_file_size || workspace::object_id_of("blob", bytes) != change.after->id)
    return fail("{} is too large, or is not a file", change.path);
  return {};
}

// As in a slot here, new files that git ignores are no part of a change. A worker knows only the tracked rules.
Result<> drop_ignored_additions(const workspace::Site& site, Patch& patch, const Scope& scope) {
  workspace::GitCall call{.arguments = {"check-ignore", "--stdin", "-z", "--no-index"}, .highest_good_code = 1};
  for (const auto& change : patch) {
    if (!change.before) call.input += "./" + change.path + '\0';
  }
  if (call.input.empty()) return {};
  const std::string listed = TRY(workspace::run_git(site.repository.root, call, scope)).out;
  const auto names = split(listed, '\0');
  const std::set<std::string_view> ignored(names.begin(), names.end());
  std::erase_if(patch, [&](const Change& change) {
    return ignored.contains("./" + change.path) && !workspace::is_own_file(site.repository, change.path);
  });
  return {};
}

Result<Patch> take_in_change(const workspace::Site& site, const workspace::Tree& base, const Candidate& claimed,
                             std::string_view bundle, const Scope& scope) {
  if (bundle.empty()) return Patch();
  TRY(workspace::take_in_bundle(site.objects, bundle, base.id(), 8 * workspace::max_file_size, scope));
  const std::size_t most_names = base.entries().size() + base.folder_ids().size() + (2 * workspace::max_new_files);
  const workspace::Tree tree = TRY(workspace::Tree::load(site.objects, object_id_from_hex(claimed.tree), most_names));
  Patch patch = workspace::difference_between(base, tree);
  for (const auto& change : patch) TRY(check_reported_change(site, change));
  TRY(drop_ignored_additions(site, patch, scope));
  return patch;
}

void tame_reported_text(Candidate& candidate, const Secrets& secrets) {
  Verdict& verdict = candidate.verdict;
  for (auto* word : {&candidate.model, &candidate.worker}) *word = shorten(printable(first_line(*word)), 100);
  for (auto* text : {&candidate.output, &candidate.question, &verdict.reason, &verdict.detail})
    *text = printable(head_and_tail(secrets.mask(*text), 12'000));
  verdict.reason = replace_all(verdict.reason, "\n", " ");
  candidate.install.clear();
  if (dump_json(gate_summaries_to_json(candidate.gates)).size() > 12'000) candidate.gates.clear();
}

Result<> refuse_new_keys(const workspace::Site& site, const Secrets& keys, Candidate& candidate) {
  const auto holds_key = [&](const std::optional<Blob>& blob) -> Result<bool> {
    const std::string bytes = blob ? TRY(site.objects.get(blob->id)) : "";
    return keys.mask_whole(bytes) != bytes;
  };
  for (const auto& change : candidate.patch) {
    if (!TRY(holds_key(change.after)) || TRY(holds_key(change.before))) continue;
    candidate.verdict = {.code = VerdictCode::forbidden,
                         .reason = fmt::format("it writes a key into {}, so it stays on the worker", change.path)};
    candidate.patch.clear();
    break;
  }
  return {};
}

}  // namespace

Payload report_of_error(const Error& error) {
  return {{{"error", error.message}, {"may_pass", error.fault != Fault::bad_input}}};
}

Result<Payload> report_of_candidates(const workspace::Site& site, const workspace::Snapshot& given,
                                     const std::vector<Candidate>& candidates, const Scope& scope) {
  const workspace::Tree& snapshot = given.tree;
  Payload report{{{"snapshot", hex_of(snapshot.id())}, {"candidates", Json::array()}}};
  for (Candidate each : candidates) {
    TRY(refuse_new_keys(site, given.secrets, each));
    const workspace::Tree tree = snapshot.with(site.objects, std::exchange(each.patch, {})).value_or(snapshot);
    const std::string bundle =
        tree.id() == snapshot.id() ? "" : TRY(workspace::make_bundle(site.objects, tree.id(), snapshot.id(), scope));
    each.tree = hex_of(tree.id());
    report.label["candidates"].emplace_back(candidate_to_json(each))["bundle_size"] = bundle.size();
    report.bytes += bundle;
  }
  return report;
}

Result<std::vector<Candidate>> read_report(const workspace::Site& site, const Payload& report,
                                           const workspace::Snapshot& snapshot, const Scope& scope) {
  const std::string worker = text_at(report.label, "worker").empty() ? "a worker" : text_at(report.label, "worker");
  const Json& listed = field(report.label, "candidates");
  if (listed.empty() || listed.size() > config::max_parallel_work) {
    return fail(field(report.label, "may_pass") == false ? Fault::bad_input : Fault::unavailable, "{}",
                printable(shorten(
                    snapshot.secrets.mask(fmt::format("on {}, {}", worker, text_at(report.label, "error"))), 4000)));
  }
  const ObjectId base_id = object_id_from_hex(text_at(report.label, "snapshot"));
  const auto base = base_id == snapshot.tree.id() ? snapshot.tree : workspace::Tree::load(site.objects, base_id);
  if (!base) return fail(Fault::unavailable, "the snapshot that it was made on is no longer stored here");
  std::vector<Candidate> candidates;
  std::string_view bundles = report.bytes;
  for (const auto& each : listed) {
    Candidate& candidate = candidates.emplace_back(candidate_from_json(each));
    const auto size =
        static_cast<std::size_t>(std::clamp(number_at(each, "bundle_size"), 0.0, static_cast<double>(bundles.size())));
    const auto patch = take_in_change(site, *base, candidate, bundles.substr(0, size), scope);
    bundles.remove_prefix(size);
    if (scope.stop.stop_requested()) return fail(Fault::cancelled, "stopped");
    candidate.patch = patch.value_or(Patch());
    candidate.snapshot = hex_of(base_id);
    candidate.tree = hex_of(object_id_from_hex(candidate.tree));
    candidate.worker = worker;
    if (!patch)
      candidate.verdict = {.code = VerdictCode::unreadable,
                           .reason = "its work cannot be taken in: " + patch.error().message};
    tame_reported_text(candidate, snapshot.secrets);
  }
  return candidates;
}

}  // namespace korun::fleet
