"""What the manual says of the code is so."""

import re
import subprocess
from collections import Counter

import pytest
from harness import ROOT

PAGES = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]


def test_the_reference_is_what_the_program_prints(project):
    assert (ROOT / "docs/reference.md").read_text() == project.korun("reference").stdout, "run `make format`"


def test_the_man_page_renders(project):
    page = project.run("man", "--warnings", "-l", "-", input=project.korun("reference", "--format", "man").stdout)
    assert page.stderr == "" and "--until-idle" in page.stdout and "work.max_attempts" in page.stdout


def test_each_module_uses_only_those_that_the_architecture_lists_after_it():
    table = (ROOT / "docs/architecture.md").read_text().split("\n\n")[3].splitlines()[2:]
    listed = [name for row in table for name in re.findall(r"`([\w/]+)`", row.split("|")[1])]
    declared = re.findall(r"(?m)^korun_module\(([\w/]+)", (ROOT / "src/CMakeLists.txt").read_text())
    assert listed == declared[::-1]


def test_no_folder_of_the_source_has_over_50_files():
    sizes = Counter(each.parent for each in (ROOT / "src").rglob("*") if each.is_file())
    assert max(sizes.values()) <= 50, sizes.most_common(1)


@pytest.mark.parametrize(("included", "passes"), [("util/os", True), ("ops", False), ("util/os/inner", False)])
def test_the_build_refuses_a_header_from_above(tmp_path, included, passes):
    (tmp_path / "a.hpp").write_text(f'#include "{included}/x.hpp"\n')
    flags = [f"-DFILES={tmp_path}/a.hpp", "-DALLOWED=config;util/os", f"-DSTAMP={tmp_path}/stamp"]
    done = subprocess.run(["cmake", *flags, "-P", ROOT / "cmake/check_layers.cmake"], capture_output=True)
    assert (done.returncode == 0) == passes


def test_the_verdicts_page_names_every_code():
    codes = re.findall(r'"([a-z-]+)"', (ROOT / "src/domain/verdict.cpp").read_text().split("clang-format off")[1])
    page = (ROOT / "docs/verdict.md").read_text()
    assert [code for code in codes[: codes.index("stopped") + 1] if f"`{code}`" not in page] == []


def test_links_lead_somewhere():
    broken = []
    for page in PAGES:
        for file, anchor in re.findall(r"\]\((?!http)([^)#\s]*)(?:#([^)]+))?\)", page.read_text()):
            target = page.parent / file if file else page
            headings = re.findall(r"(?m)^#+ (.*)", target.read_text()) if anchor and target.exists() else []
            anchors = {re.sub(r"[^\w -]", "", each.lower()).replace(" ", "-") for each in headings}
            if not target.exists() or (anchor and anchor not in anchors):
                broken.append((page.name, file, anchor))
    assert not broken
