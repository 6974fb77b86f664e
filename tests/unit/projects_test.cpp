#include <gmock/gmock.h>

#include "project/ci_checks.hpp"
#include "project/linted_paths.hpp"
#include "project/subprojects.hpp"
#include "scratch_site.hpp"

namespace korun::project {
namespace {

// Such as "check: mypy src".
std::string ci_checks_of(const FileMap& files) {
  const ScratchSite scratch;
  Strings notices;
  Strings found;
  for (const auto& check : read_ci_checks({scratch.site, scratch.store(files)}, notices)) {
    const std::array kinds = {"tests", "check", "other"};
    found.push_back(fmt::format("{}: {}{}", kinds.at(std::to_underlying(check.kind)), check.folder, check.command));
  }
  append(found, notices);
  return join(found, "; ");
}

TEST(CiChecks, SortEachCommand) {
  for (const auto& [script, expected] : std::initializer_list<std::pair<const char*, const char*>>{
           {"uv run --with x python -m pytest -q", "tests: pytest -q"},
           {"./mvnw -B verify", "tests: ./mvnw -B verify"},
           {"npx nyc --reporter lcov mocha", "tests: nyc --reporter lcov mocha"},
           {"cmake .. && make -j2", "tests: cmake ..; tests: make -j2"},
           {"cmake --build . --target lint", "check: cmake --build . --target lint"},
           {"poetry run mypy src", "check: mypy src"},
           {"biome ci", "check: biome ci"},
           {"cd web && npm run lint", "check: web/eslint .; check: web/knip"},
           {"cargo metadata --format-version 1", "other: cargo metadata --format-version 1"},
           {"case $A in a) knip;; b-*) mypy;; esac", "check: knip; check: mypy"},
           {"mypy $FILES", "other: mypy $FILES"},
           {"uv run --python=$V --group test -- pytest", "tests: pytest"},
           {"python -X dev -W error -m unittest", "tests: unittest"},
           {"python -Im build && python -Im twine check dist/*", ""},
           {"rake && rake yard", "tests: rake; other: rake yard"},
           {"cd web && npx ava && karma", "tests: web/ava; other: web/karma"},
           {"tox -e lint", "other: tox -e lint"},
           {"hatch run style:lint && hatch run mypy", "other: hatch run style:lint; check: mypy"},
           {"docker run hadolint", "other: docker run hadolint"},
           {"go generate && git diff --exit-code", "other: go generate; other: git diff --exit-code"},
           {"node -v; npm --version; npm ci", ""},
           {"if [ -f a ]; then pip install -r a; fi", ""},
           {"sudo apt-get install clang-format", ""},
       }) {
    const Json pipeline = {{"job", {{"script", script}}}};
    EXPECT_EQ(ci_checks_of({{".gitlab-ci.yml", dump_json(pipeline)},
                            {"web/package.json", R"({"scripts": {"lint": "eslint . && knip", "test": "ava"}})"}}),
              expected)
        << script;
  }
}

TEST(CiChecks, ReadOnlyWorkflowsThatRunOnAChange) {
  for (const auto& [trigger, is_read] : std::initializer_list<std::pair<const char*, bool>>{
           {"push", true},
           {"[push, schedule]", true},
           {"{push: }", true},
           {"{push: {branches: [main], tags: [v1]}}", true},
           {"{pull_request: {paths: [src]}}", true},
           {"{push: {tags: [v1]}}", false},
           {"{release: {types: [published]}}", false},
           {"pull_request_target", false},
       }) {
    const std::string workflow = fmt::format("on: {}\njobs: {{a: {{steps: [run: mypy]}}}}", trigger);
    EXPECT_EQ(ci_checks_of({{".github/workflows/a.yml", workflow}}), is_read ? "check: mypy" : "") << trigger;
  }
}

TEST(CiChecks, OnlyNameAJobOnWindows) {
  const std::string workflow = "on: push\njobs: {a: {runs-on: windows-latest, steps: [run: Debug/check.exe]}}";
  EXPECT_EQ(ci_checks_of({{".github/workflows/a.yml", workflow}}), "other: the job a on Windows");
}

TEST(CiChecks, AreTheSameHoweverTheFileWasSaved) {
  const std::string clean =
      "on: push\njobs:\n  a:\n    steps:\n      - run: |\n          mypy \\\n            src\n          knip\n";
  for (const auto& text : {clean, "\xEF\xBB\xBF" + clean, replace_all(clean, "\n", "\r\n"), "\n\n" + clean + "\n\n"})
    EXPECT_EQ(ci_checks_of({{".github/workflows/a.yaml", text}}), "check: mypy src; check: knip") << text;
  EXPECT_EQ(ci_checks_of({{".gitlab-ci.yml", "a: ["}}), ".gitlab-ci.yml does not parse, so its checks are not run");
}

TEST(LintedPaths, AreThoseThatEveryCommandNames) {
  const ScratchSite scratch;
  const workspace::ProjectFiles files(
      scratch.site, scratch.store({{"src/a.js", ""}, {"test/a.js", ""}, {"a.js", ""}, {"web/src/a.js", ""}}));
  for (const auto& [commands, expected] : std::vector<std::pair<std::vector<LintCommand>, Strings>>{
           {{{"", "eslint src ./test/ gone"}}, {"src", "test"}},
           {{{"", "ruff check --no-fix src"}, {"", "ruff check a.js"}}, {"src", "a.js"}},
           {{{"web/", "prettier --check 'src/**/*.{js,ts}'"}}, {"web/src"}},
           {{{"web/", "eslint ."}}, {"web"}},
           {{{"", "eslint --config a.js --max-warnings=0 src"}}, {"src"}},
           {{{"", "ruff check --exclude test"}}, {}},
           {{{"", "eslint src '**/*.ts'"}}, {}},
           {{{"", "eslint src"}, {"", "eslint ."}}, {}},
           {{{"", "eslint $FILES"}}, {}},
       }) {
    EXPECT_EQ(linted_paths(files, commands), expected) << commands.back().script;
  }
}

TEST(Subprojects, AreFoundByTheirManifests) {
  const std::string tests = "[tool.pytest.ini_options]";
  for (const auto& [files, expected] : std::initializer_list<std::pair<FileMap, Strings>>{
           {{{"api/pyproject.toml", ""}, {"web/package.json", "{}"}}, {"api/", "web/"}},
           {{{"pyproject.toml", tests}, {"a/pyproject.toml", ""}, {"b/pyproject.toml", tests}}, {"b/"}},
           {{{"go.work", "use (\n./a\n)"}, {"a/go.mod", ""}, {"b/go.mod", ""}, {"tests/go.mod", ""}}, {"b/", "tests/"}},
           {{{"Cargo.toml", "[workspace]"}, {"a/Cargo.toml", ""}, {"b/Cargo.toml", "[workspace]"}}, {"b/"}},
           {{{"pom.xml", "<module>a</module>"}, {"a/pom.xml", ""}}, {}},
           {{{"setup.py", ""}, {"a/manage.py", "import flask"}, {"b/manage.py", "import django"}}, {"b/"}},
           {{{"settings.gradle", ""}, {"a/build.gradle", ""}}, {}},
           {{{"vendor/a/go.mod", ""}, {".cache/package.json", ""}, {"testdata/go.mod", ""}, {"examples/go.mod", ""}},
            {}},
       }) {
    const ScratchSite scratch;
    Strings notices;
    Strings folders;
    for (const auto& each : find_subprojects({scratch.site, scratch.store(files)}, notices))
      add_missing(folders, {each.folder});
    EXPECT_EQ(folders, expected) << files.begin()->first;
  }
}

}  // namespace
}  // namespace korun::project
