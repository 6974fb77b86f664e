"""Java and Kotlin, with the real Maven and Gradle and no settings."""

import re

import pytest
from harness import ROOT, put

CALC = "calc/src/main/java/calc/Calc.java"
FIX = "git grep -l 'a - b' | xargs sed -i 's/a - b/a + b/'\n"
QUICK_START = "-XX:TieredStopAtLevel=1 -XX:+UseSerialGC"
IGNORED = {".gitignore": "target\nbuild\n.gradle\n"}


def sample(name, pattern="*"):
    folder = ROOT / "tests/toolchains" / name
    return {str(each.relative_to(folder)): each.read_bytes() for each in folder.rglob(pattern) if each.is_file()}


def with_maven(project, name="maven"):
    project.env["MAVEN_OPTS"] = QUICK_START
    (project.home / ".m2").mkdir()
    (project.home / ".m2/repository").symlink_to(ROOT / "build/maven")
    return project.commit(sample(name) | IGNORED)


def with_gradle(project):
    """It is not on PATH, but where the project's wrapper would have put it."""
    program = ROOT / "build/conda/bin/gradle"
    if not program.exists():
        pytest.skip("Gradle is installed only where there is micromamba")
    installed = project.home / ".gradle/wrapper/dists/gradle-9-bin/hash"
    installed.mkdir(parents=True)
    project.run("cp", "-rs", program.resolve().parents[1], installed)
    project.run("cp", "-r", ROOT / "build/gradle/caches", project.home / ".gradle")
    wrapper = {"gradle/wrapper/gradle-wrapper.properties": "distributionUrl=https\\://example.test/gradle-9-bin.zip\n"}
    settings = {"gradle.properties": f"org.gradle.jvmargs={QUICK_START}\n"}
    return project.commit(sample("gradle") | sample("maven", "*.java") | wrapper | settings | IGNORED)


@pytest.mark.parametrize("prepare", [with_maven, with_gradle])
def test_a_fix_that_breaks_another_module_is_refused(project, prepare):
    prepare(project).lane(FIX + f"sed -i 's/a \\* b/0/' {CALC}", gates={"checks": "off"}).auto(code=1)
    assert project.ticket()["name"] == "Fix failing test calc/src/test/java/calc/CalcTest.java::adds"
    (attempt,) = project.show()["attempts"]
    assert attempt["code"] == "regression" and "app/AppTest.java::multiplies" in str(attempt)


@pytest.mark.parametrize("prepare", [with_maven, with_gradle])
def test_code_that_does_not_compile_gets_a_ticket_that_names_the_error(project, prepare):
    prepare(project).commit({CALC: project.read(CALC).replace("a - b", "a - c")})
    project.configure(gates={"checks": "off"}).korun("scan", "--apply")
    name = project.ticket()["name"]
    assert name.startswith(f"Fix the error in {CALC}") and "cannot find symbol" in name


@pytest.mark.parametrize(
    ("built", "tool"), [([], "mvn"), ([".gradle"], "gradle"), ([".gradle", "target"], "mvn")], ids=str
)
def test_of_maven_and_gradle_the_one_that_the_user_has_built_with_is_taken(project, built, tool):
    project.commit(sample("gradle") | sample("maven") | IGNORED).configure()
    for folder in built:
        (project.path / folder).mkdir()
    assert re.findall(r"(mvn|gradle) test", project.korun("doctor", code=None).stdout) == [tool]


@pytest.mark.parametrize("prepare", [with_maven, with_gradle])
def test_a_dependency_that_is_not_downloaded_is_no_ticket(project, prepare):
    gone = "<dependency><groupId>a</groupId><artifactId>gone</artifactId><version>1</version></dependency>"
    prepare(project).commit(
        {"app/pom.xml": project.read("app/pom.xml").replace("</dependencies>", gone + "</dependencies>")}
        if prepare is with_maven
        else {"app/build.gradle": "dependencies { implementation 'a:gone:1' }"}
    )
    assert "dependencies that are not downloaded" in project.configure().korun("scan", "--apply", code=1).stderr
    assert project.tickets() == []


def test_modules_are_packaged_if_a_plugin_needs_their_jars(project):
    test = "app/src/test/java/app/JarTest.java"
    body = 'assert calc.Calc.class.getResource("Calc.class").getProtocol().equals("jar");'
    with_maven(project).commit(
        {
            "app/pom.xml": project.read("app/pom.xml") + "<!-- moditect-maven-plugin -->\n",
            test: f"package app;\npublic class JarTest {{ @org.junit.Test public void jar() {{ {body} }} }}\n",
        }
    )
    assert "2 passed, 1 failed" in project.configure(gates={"checks": "off"}).korun("scan").stdout


def test_a_fix_that_checkstyle_rejects_is_refused(project):
    with_maven(project).lane(FIX + f"sed -i 's/^  /\\t/' {CALC}").auto(code=1)
    (attempt,) = project.show()["attempts"]
    assert attempt["code"] == "regression" and "tab" in str(attempt)


def test_kotlin_is_fixed_beside_a_new_test(project):
    more = "package calc\n\nclass MoreTest {\n    @kotlin.test.Test\n    fun zero() = assert(add(0, 1) == 1)\n}\n"
    with_maven(project, "kotlin").lane(FIX + put("src/test/kotlin/MoreTest.kt", more)).auto()
    assert project.ticket()["name"] == "Fix failing test src/test/kotlin/CalcTest.kt::adds two numbers"
    assert project.outcomes() == ["done", "proved"]
