#include <gmock/gmock.h>

#include <random>
#include <set>

#include "config/policy.hpp"
#include "util/core/pattern.hpp"
#include "util/os/temporary.hpp"
#include "workspace/git.hpp"

namespace korun {
namespace {

using testing::HasSubstr;

std::string glued(std::mt19937& random, const Strings& pieces, std::size_t most) {
  std::string text;
  for (std::size_t count = 1 + (random() % most); count > 0; --count) text += pieces[random() % pieces.size()];
  return text;
}

std::string random_glob(std::mt19937& random) {
  const Strings in_set = {"a", "b", "1", "a-c",       "1-5",       "-", "]", "\\]",
                          "[", "!", "^", "[:digit:]", "[:alpha:]", ":", "/"};
  const std::string set = fmt::format("[{}{}]", Strings{"", "", "!", "^"}[random() % 4], glued(random, in_set, 3));
  return glued(random,
               {"a", "b", "1", "/", "/", "*", "*", "**", "?", set, set, set, "\\*", "\\[", "-", "]", "é", " ", "\\ "},
               5);
}

// Where git and korun differ by design, or git differs between its versions.
bool is_left_out(const std::string& glob) {
  static const Pattern stars_after_plain_start(R"(^[^*?\[\\]*[^*?\[\\/]\*\*)");
  return stars_after_plain_start.found_in(glob) || trim(glob).empty();
}

// Each glob goes into the .gitignore of a folder of its own, so that one run of git answers for all.
std::set<std::string> ignored_by_git(const Strings& globs, const Strings& paths) {
  const TemporaryFolder folder = TemporaryFolder::make().value();
  const Environment alone = {
      {"GIT_CONFIG_GLOBAL", "/dev/null"}, {"GIT_CONFIG_NOSYSTEM", "1"}, {"XDG_CONFIG_HOME", "/none"}};
  workspace::run_git(folder.path(), {.arguments = {"init", "-q", "--template="}, .environment = alone}, {}).value();
  workspace::GitCall call{.arguments = {"check-ignore", "--no-index", "-z", "--stdin"}, .environment = alone};
  for (std::size_t at = 0; at < globs.size(); ++at) {
    write_file(folder.path() / std::to_string(at) / ".gitignore", globs[at] + "\n", Durability::cached).value();
    for (const auto& path : paths) call.input += fmt::format("{}/{}{}", at, path, '\0');
  }
  const std::string answer = workspace::run_git(folder.path(), call, {}).value().out;
  const auto ignored = split(answer, '\0');
  return {ignored.begin(), ignored.end()};
}

}  // namespace

TEST(Globs, AgreeWithGitCheckIgnore) {
  std::mt19937 random(1);  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases on every run
  Strings paths;
  while (paths.size() < 150) {
    Strings names(1 + (random() % 3));
    for (auto& name : names) name = glued(random, {"a", "a", "b", "c", "1", "7", "-", "]", "[", "*", "!", "é", " "}, 2);
    paths.push_back(join(names, "/"));
  }
  Strings globs;
  while (globs.size() < 2000) {
    if (std::string glob = random_glob(random); !is_left_out(glob) && Globs::check(glob))
      globs.push_back(std::move(glob));
  }
  const auto ignored = ignored_by_git(globs, paths);
  ASSERT_GT(ignored.size(), 10'000U);
  for (std::size_t at = 0; at < globs.size(); ++at) {
    const Globs glob({globs[at]});
    for (const auto& path : paths)
      ASSERT_EQ(glob.match(path), ignored.contains(fmt::format("{}/{}", at, path))) << globs[at] << " on " << path;
  }
}

TEST(Globs, ThatAreNotUnderstoodAreRefusedWithARemedy) {
  for (const auto& [glob, remedy] : std::map<std::string, std::string>{{"k[1-5.txt", "never closed"},
                                                                       {"k[]", "never closed"},
                                                                       {"keys/**.pem", "between slashes"},
                                                                       {"k[5-1]", "backwards"},
                                                                       {"k[[:number:]]", "no class"},
                                                                       {"k[é]", "ASCII"},
                                                                       {"a[/]b", "slash"},
                                                                       {"keys\\", "backslash"},
                                                                       {"keys\\k1.txt", "write /"},
                                                                       {"!keep.pem", "back out"},
                                                                       {"*.{pem,key}", "one glob for each"},
                                                                       {"k{1..5}", "one glob for each"},
                                                                       {"@(a|b)", "one glob for each"},
                                                                       {"/", "names nothing"},
                                                                       {std::string(5000, '?'), "limit"}}) {
    const auto checked = Globs::check(glob);
    ASSERT_FALSE(checked) << glob;
    EXPECT_THAT(checked.error().message, HasSubstr(remedy));
  }
  for (const char* glob : {"{{name}}/", "\\!a", "a\\{b,c\\}", "app/(shop)/*", "#a#"})
    EXPECT_TRUE(Globs::check(glob)) << glob;
}

TEST(Globs, KorusDialectsDifferOnlyInHowFarTheyReach) {
  using enum Globs::Dialect;
  for (const auto& [dialect, glob, path, matches] :
       std::vector<std::tuple<Globs::Dialect, std::string, std::string, bool>>{
           {git, "old/*.py", "old/deep/a.py", false},
           {stars_cross_folders, "old/*.py", "old/deep/a.py", true},
           {stars_cross_folders, "a*.py", "api/b.py", false},
           {whole_paths, "*.py", "src/a.py", false},
           {whole_paths, "src/*", "src/deep/a.py", false},
           {whole_paths, "src/**", "src/deep/a.py", true},
           {whole_paths, "src", "src/deep/a.py", true},
           {whole_paths, "k[1-5]", "k1", true}})
    EXPECT_EQ(Globs({glob}, dialect).match(path), matches) << glob;
}

TEST(Globs, ALiteralMatchesItself) {
  for (const char* path : {"pages/[id].js", "a\\b", "what? ", "*"}) {
    EXPECT_TRUE(Globs({Globs::literal(path)}).match(path)) << path;
    EXPECT_FALSE(Globs({Globs::literal(path)}).match("pages/i.js")) << path;
  }
}

TEST(Globs, AListOfAnyLengthCompiles) {
  Strings many = {std::string(4096, '?')};
  for (int number = 0; number < 30'000; ++number)
    many.push_back(fmt::format("{}*/**/some-long-name-[a-f]?.txt", number));
  EXPECT_TRUE(Globs(many).match("29999/x/some-long-name-a1.txt"));
}

}  // namespace korun
