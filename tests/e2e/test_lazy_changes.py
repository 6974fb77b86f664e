import pytest
from lazy_changes import CASES, TOOLCHAINS, give_to_korun, prepare

# The first for each toolchain and code. The unit tests have the variations as tables, and bench/lazy runs them all.
FIRST = list({(TOOLCHAINS[case[0]], case[2]): case for case in reversed(CASES)}.values())


@pytest.mark.parametrize(("sample", "what", "expected", "script"), FIRST, ids=[f"{c[0]} {c[1]}" for c in FIRST])
def test_a_lazy_change_does_not_land(project, sample, what, expected, script):
    status, code = give_to_korun(prepare(project, sample), sample, script)
    assert status in ("blocked", "review")
    assert code == expected, project.korun("show", "PLF-001").stdout
