#include <fcntl.h>
#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include "scratch_site.hpp"
#include "workspace/bundle.hpp"
#include "workspace/sandbox/slot.hpp"
#include "workspace/swap.hpp"

namespace korun {
namespace {

// Few names, chosen to sort around the slash, so that files and folders often take each other's places.
FileMap any_files() {
  const auto name = rc::gen::element<std::string>("a", "a.b", "a-", "a0", "\xff");
  FileMap files;
  for (int count = *rc::gen::inRange(0, 8); count > 0; --count) {
    const std::string path = join(*rc::gen::container<Strings>(*rc::gen::inRange<std::size_t>(1, 4), name), "/");
    const auto clashes = [&](const auto& other) {
      return is_inside(path, other.first) || is_inside(other.first, path);
    };
    if (std::ranges::none_of(files, clashes))
      files[path] = *rc::gen::element<std::string>("", "one", "two", std::string(70'000, 'x'));
  }
  return files;
}

ObjectId tree_of(const workspace::ObjectStore& objects, const std::vector<std::pair<std::string, ObjectId>>& entries) {
  std::string body;
  for (const auto& [mode_and_name, id] : entries)
    body.append(mode_and_name).append(1, '\0').append(id.data(), id.size());
  return objects.put("tree", body).value();
}

TEST(Tree, RefusesWhatNoSnapshotCanHold) {
  const ScratchSite scratch;
  const workspace::ObjectStore& objects = scratch.site.objects;
  const ObjectId blob = objects.put("blob", "x").value();
  ObjectId folder = tree_of(objects, {{"100644 a", blob}});
  EXPECT_TRUE(workspace::Tree::load(objects, tree_of(objects, {{"100644 a", blob}, {"40000 b", folder}})));
  for (const char* entry : {"40000 ..", "40000 .", "40000 ", "40000 .git", "40000 /etc", "40000 a/..", "160000 a"})
    EXPECT_FALSE(workspace::Tree::load(objects, tree_of(objects, {{entry, folder}}))) << entry;
  EXPECT_FALSE(workspace::Tree::load(objects, tree_of(objects, {{"120000 a", blob}, {"40000 a", folder}})));
  EXPECT_FALSE(workspace::Tree::load(objects, tree_of(objects, {{"100644 b", blob}, {"100644 a", blob}})));
  for (int level = 0; level < 40; ++level) folder = tree_of(objects, {{"40000 a", folder}, {"40000 b", folder}});
  EXPECT_FALSE(workspace::Tree::load(objects, folder, 1000));
}

TEST(Bundle, IsRefusedIfItUnpacksPastTheLimit) {
  const ScratchSite sender;
  const ScratchSite receiver;
  const workspace::Tree tree = sender.store({{"zeros", std::string(100'000, '\0')}});
  const std::string bundle = workspace::make_bundle(sender.site.objects, tree.id(), std::nullopt, {}).value();
  EXPECT_FALSE(workspace::take_in_bundle(receiver.site.objects, bundle, std::nullopt, 50'000, {}));
  EXPECT_TRUE(workspace::take_in_bundle(receiver.site.objects, bundle, std::nullopt, 200'000, {}));
  EXPECT_TRUE(workspace::Tree::load(receiver.site.objects, tree.id()));
}

}  // namespace

RC_GTEST_PROP(Snapshots, AreTheTreeThatGitWouldWrite, ()) {
  const ScratchSite scratch;
  fill_folder(scratch.site.repository.root, any_files());
  const workspace::Snapshot snapshot = workspace::take_snapshot(scratch.site, {}, {}).value();
  scratch.git({"add", "--all"});
  RC_ASSERT(hex_of(snapshot.tree.id()) == scratch.git({"write-tree"}));
}

RC_GTEST_PROP(Slots, HoldExactlyTheTreeAfterAResetWhetherOrNotAGateWrote, ()) {
  const ScratchSite scratch;
  const workspace::Sandbox sandbox = workspace::Sandbox::prepare(scratch.site.repository, {}, false).value();
  for (int round = 0; round < 4; ++round) {
    workspace::Slot slot = workspace::Slot::lease(scratch.site, sandbox, workspace::Slot::Role::judge).value();
    const FileMap files = any_files();
    slot.reset({}, scratch.store(files)).value();
    RC_ASSERT(files_in(slot.files()) == files);
    if (files.empty() || *rc::gen::arbitrary<bool>()) continue;
    const Path path = slot.files() / (*rc::gen::elementOf(files)).first;
    write_all(open_file(path, O_WRONLY | O_APPEND).value(), path, "more").value();
  }
}

RC_GTEST_PROP(Slots, CaptureAnyChangeWhichThenLandsAndCanBeTakenBack, ()) {
  const ScratchSite scratch;
  const workspace::Site& site = scratch.site;
  const FileMap before = any_files();
  const FileMap after = any_files();
  const workspace::Sandbox sandbox = workspace::Sandbox::prepare(site.repository, {}, false).value();
  workspace::Slot slot = workspace::Slot::lease(site, sandbox, workspace::Slot::Role::lane).value();
  slot.reset({}, scratch.store(any_files())).value();
  slot.reset({}, scratch.store(before)).value();
  RC_ASSERT(files_in(slot.files()) == before);

  fill_folder(slot.files(), after);
  const Patch patch = patch_from_json(parse_json(dump_json(patch_to_json(slot.capture({}).value())), "").value());
  RC_ASSERT(scratch.store(before).with(site.objects, patch).value().id() == scratch.store(after).id());

  fill_folder(site.repository.root, before);
  const Scope scope;
  const workspace::Attributes attributes;
  const workspace::Swap swap(site, site.objects, patch, attributes, scope);
  swap.stage().value();
  swap.finish().value();
  RC_ASSERT(files_in(site.repository.root) == after);
  RC_ASSERT(swap.take_back().value().empty());
  RC_ASSERT(files_in(site.repository.root) == before);
}

}  // namespace korun
