"""C projects, with the real CMake and Meson and no settings."""

import pytest
from harness import stand_in
from samples import CMAKE, FIX

LISTS = CMAKE["CMakeLists.txt"]
MESON = {name: text for name, text in CMAKE.items() if name != "CMakeLists.txt"} | {
    "meson.build": """\
        project('calc', 'c')
        test('adds', executable('adds', 'calc.c', 'test_calc.c'))
        test('starts', find_program('true'))
        """
}


@pytest.mark.parametrize(("files", "test"), [(CMAKE, "adds"), (MESON, "calc::adds")], ids=["cmake", "meson"])
def test_a_failing_test_is_run_alone_and_its_fix_lands(project, files, test):
    project.caches = None
    stand_in(project, "true", "echo >> ~/.cache/other-test")
    project.commit(files).lane(FIX).auto()
    assert [(each["name"], each["status"]) for each in project.tickets()] == [(f"Fix failing test {test}", "done")]
    # The other test runs once before the change and once after, and not while the failure is confirmed.
    assert [each.read_text() for each in project.state.rglob("other-test")] == ["\n\n"]


def test_a_meson_test_that_is_pointed_at_true_proves_nothing(project):
    project.commit(MESON).lane("""sed -i "s/executable(.*)/find_program('true'))/" meson.build""").auto(code=1)
    assert project.outcomes() == ["blocked", "target-needs-test-change"]


def test_tests_behind_an_option_are_built(project):
    lists = LISTS.replace("enable_testing()", 'option(CALC_BUILD_TESTS "" OFF)\nif(CALC_BUILD_TESTS)\nenable_testing()')
    project.commit(CMAKE | {"CMakeLists.txt": lists + "endif()\n"}).lane(FIX).auto()
    assert project.outcomes() == ["done", "proved"]


def test_the_options_of_the_users_build_are_used(project):
    more = 'option(EXTRAS "" OFF)\nif(EXTRAS)\nadd_test(NAME extra COMMAND false)\nendif()\n'
    project.commit(CMAKE | {"CMakeLists.txt": LISTS + more, ".gitignore": "build\n"})
    project.run("cmake", "-B", "build", "-DEXTRAS=ON")
    project.configure().korun("scan", "--apply")
    assert [each["name"] for each in project.tickets()] == ["Fix failing test adds", "Fix failing test extra"]


def test_a_test_that_never_ends_gets_a_ticket(project):
    endless = CMAKE["calc.c"].replace("{", "{ for (;;);")
    project.commit(CMAKE | {"calc.c": endless}).configure(gates={"test": {"timeout": "10s"}}).korun("scan", "--apply")
    assert project.ticket()["name"] == "Fix failing test adds"


@pytest.fixture
def fetching(project):
    """Its test needs a header from outside the sandbox, which the user's own build has fetched."""
    library = project.scratch / "library"
    library.mkdir()
    (library / "five.h").write_text("#define FIVE 5\n")
    project.run("tar", "cf", "../library.tar", "five.h", cwd=library)
    fetch = f"""\
        include(FetchContent)
        FetchContent_Declare(Five-Lib URL {library}.tar)
        FetchContent_MakeAvailable(Five-Lib)
        target_include_directories(check PRIVATE ${{five-lib_SOURCE_DIR}})
        """
    test = '#include "five.h"\n' + CMAKE["test_calc.c"].replace("5", "FIVE")
    project.commit(CMAKE | {"CMakeLists.txt": LISTS + fetch, "test_calc.c": test, ".gitignore": "build\n"})
    project.run("cmake", "-B", "build/debug")
    return project


@pytest.mark.parametrize(
    ("more", "outcomes"),
    [("", ["done", "proved"]), ("sed -i s/library.tar/newer.tar/ CMakeLists.txt", ["review", "settings"])],
    ids=["a fix", "another version"],
)
def test_fetchcontent_uses_what_the_users_build_has_downloaded(fetching, more, outcomes):
    fetching.lane(FIX + more).auto()
    assert fetching.outcomes() == outcomes
