#include "run/fleet/snapshots.hpp"

#include <ranges>

#include "run/fleet/payloads.hpp"
#include "util/os/record.hpp"
#include "workspace/bundle.hpp"

// A link's label has the `base` that its bundle builds on, if any; its `depth` from a snapshot that is stored whole;
// and `since`, when that one was stored.
namespace korun::fleet {
namespace {

constexpr int longest_chain = 1000;

std::string link_name(const std::string& project, const ObjectId& tree) {
  return fmt::format("link.{}.{}", project, hex_of(tree));
}
std::string whole_name(const std::string& project, const ObjectId& tree) {
  return fmt::format("whole.{}.{}", project, hex_of(tree));
}

bool outlasts_a_job(const std::optional<Payload>& link) {
  return link &&
         text_at(link->label, "since") > iso_time(now() - (data_lifetime - job_lifetime - std::chrono::days(1)));
}

std::optional<ObjectId> base_in(const Json& label) {
  return text_at(label, "base").empty() ? std::nullopt : std::optional(object_id_from_hex(text_at(label, "base")));
}

Path downloaded_marks(const workspace::Site& site) { return site.state / "downloaded"; }

Result<> mark_downloaded(const workspace::Site& site, const ObjectId& tree) {
  return write_file(downloaded_marks(site) / hex_of(tree), "", Durability::cached);
}

}  // namespace

Result<> upload_snapshot(const Broker& broker, const std::string& project, const workspace::Site& site,
                         const workspace::Tree& tree, const Scope& scope) {
  const Path record = site.state / "uploaded.json";
  if (outlasts_a_job(TRY(get_payload(broker, link_name(project, tree.id()), scope.stop)))) return {};
  const std::optional<ObjectId> base = base_in(TRY(read_record(record, 1)));
  const auto before = base ? TRY(get_payload(broker, link_name(project, *base), scope.stop)) : std::nullopt;
  Payload link{{{"depth", 0}, {"since", iso_time(now())}}};
  // This fails if the base has been pruned here.
  if (auto delta =
          base && base != tree.id() ? workspace::make_bundle(site.objects, tree.id(), base, scope) : fail("no base")) {
    link.bytes = *std::move(delta);
    link.label["base"] = hex_of(*base);
  }
  if (!link.bytes.empty() && outlasts_a_job(before) && number_at(before->label, "depth") < longest_chain) {
    link.label.update({{"depth", number_at(before->label, "depth") + 1}, {"since", text_at(before->label, "since")}});
  } else {
    const Payload whole{Json::object(), TRY(workspace::make_bundle(site.objects, tree.id(), std::nullopt, scope))};
    TRY(put_payload(broker, whole_name(project, tree.id()), whole, Broker::Overwrite::yes, scope.stop));
  }
  TRY(put_payload(broker, link_name(project, tree.id()), link, Broker::Overwrite::yes, scope.stop));
  return write_record(record, 1, {{"base", hex_of(tree.id())}}, Durability::cached);
}

Result<std::size_t> download_snapshot(const Broker& broker, const std::string& project, const workspace::Site& site,
                                      const ObjectId& tree, const Scope& scope) {
  const auto is_here = [&](const ObjectId& id) { return path_exists(downloaded_marks(site) / hex_of(id)); };
  std::vector<std::pair<ObjectId, Payload>> chain;  // the newest first
  std::optional<std::size_t> whole_at;
  std::optional<ObjectId> next = tree;
  std::size_t bytes = 0;
  // Past a whole one, it is worth going on only for a worker that has some snapshot.
  while (next && !is_here(*next) && std::ssize(chain) <= 2L * longest_chain &&
         (!whole_at || is_folder(downloaded_marks(site)))) {
    auto link = TRY(get_payload(broker, link_name(project, *next), scope.stop));
    if (!link) break;
    if (!whole_at && number_at(link->label, "depth") == 0) whole_at = chain.size();
    bytes += link->bytes.size();
    next = base_in(chain.emplace_back(*next, *std::move(link)).second.label);
  }
  if (!next || !is_here(*next)) {
    auto whole =
        whole_at ? TRY(get_payload(broker, whole_name(project, chain[*whole_at].first), scope.stop)) : std::nullopt;
    if (!whole) return fail(Fault::unavailable, "its snapshot is no longer in JetStream");
    bytes += whole->bytes.size();
    chain.resize(*whole_at + 1);
    chain.back().second = *std::move(whole);
  }
  for (const auto& [id, link] : chain | std::views::reverse) {
    TRY(workspace::take_in_bundle(site.objects, link.bytes, base_in(link.label), 4 * largest_payload, scope));
    TRY(mark_downloaded(site, id));
  }
  return bytes;
}

std::size_t count_downloaded_snapshots(const workspace::Site& site) { return names_in(downloaded_marks(site)).size(); }

Result<> forget_snapshots_but(const workspace::Site& site, const workspace::Tree& kept) {
  std::set<ObjectId> ids(kept.folder_ids().begin(), kept.folder_ids().end());
  for (const auto& entry : kept.entries()) ids.insert(entry.blob.id);
  TRY(remove_tree(downloaded_marks(site)));
  TRY(site.objects.remove_all_but(ids));
  return ids.empty() ? Result<>() : mark_downloaded(site, kept.id());
}

}  // namespace korun::fleet
