#include "workspace/sandbox/slot_git.hpp"

#include <netinet/in.h>

namespace korun::workspace {
namespace {

constexpr std::string_view slot_git_config = R"([core]
repositoryformatversion = 0
checkStat = minimal
trustctime = true
autocrlf = false
[user]
name = korun
email = korun@localhost
[gc]
auto = 0
)";

void put_word(std::string& bytes, std::uint64_t value) {
  const std::uint32_t word = htonl(static_cast<std::uint32_t>(value));
  bytes.append(reinterpret_cast<const char*>(&word), sizeof word);
}

// Version 2 of git's index format. With stamps in it, `git status` reads no unchanged file.
std::string index_of(const Stamps& stamps) {
  constexpr std::uint64_t billion = 1'000'000'000;
  std::string index = "DIRC";
  index.reserve(stamps.files.size() * 128);
  put_word(index, 2);
  put_word(index, stamps.files.size());
  for (const auto& [path, stamp, blob] : stamps.files) {
    const std::uint64_t changed = stamp.changed_ns;
    const std::uint64_t modified = stamp.modified_ns;
    for (const std::uint64_t word :
         {changed / billion, changed % billion, modified / billion, modified % billion, 0UL, stamp.inode,
          std::uint64_t{std::to_underlying(blob.mode)}, 0UL, 0UL, static_cast<std::uint64_t>(stamp.size)}) {
      put_word(index, word);
    }
    const auto length = std::min<std::size_t>(path.size(), 0xFFF);
    index.append(blob.id.data(), blob.id.size()).append({static_cast<char>(length >> 8U), static_cast<char>(length)});
    index.append(path).append(8 - ((62 + path.size()) % 8), '\0');
  }
  const Sha1 checksum = sha1({index});
  return index.append(checksum.data(), checksum.size());
}

}  // namespace

Result<> write_slot_git(const Path& folder, const Tree& tree, const Stamps& stamps, const SlotHistory& history,
                        const Strings& carried) {
  const Path git = folder / ".git";
  for (const auto* name : {"objects/info", "refs", "info"}) TRY(make_folders(git / name));
  std::string parent;
  std::string references;
  for (const auto line : split(history.references, '\n')) {
    if (line.ends_with(" HEAD")) {
      parent = fmt::format("parent {}\n", line.substr(0, line.find(' ')));
    } else {
      references.append(line).push_back('\n');
    }
  }
  std::string ignored;
  for (const auto& path : carried) ignored += fmt::format("/{}\n", Globs::literal(path));
  const std::string signature = "korun <korun@localhost> 2000000000 +0000";
  const ObjectId commit = TRY(ObjectStore(git).put(
      "commit", fmt::format("tree {0}\n{1}author {2}\ncommitter {2}\n\nThe checkout, with its uncommitted work\n",
                            hex_of(tree.id()), parent, signature)));
  const std::initializer_list<std::pair<const char*, std::string>> files = {
      {"HEAD", "ref: refs/heads/main\n"},
      {"config", std::string(slot_git_config)},
      {"packed-refs", fmt::format("{} refs/heads/main\n{}", hex_of(commit), references)},
      {"objects/info/alternates", join(history.object_folders, "\n") + "\n"},
      // The snapshot holds files as they are on disk, so git must not convert them.
      {"info/attributes", "* -text -eol -filter -ident -working-tree-encoding\n"},
      {"info/exclude", ignored},
      {"index", index_of(stamps)}};
  for (const auto& [name, bytes] : files) TRY(create_content(git / name, {FileMode::plain, bytes}));
  if (!history.shallow.empty()) TRY(create_content(git / "shallow", {FileMode::plain, history.shallow}));
  return {};
}

}  // namespace korun::workspace
