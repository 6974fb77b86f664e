import pytest
from lazy_changes import CASES, give_to_korun, prepare


@pytest.mark.parametrize(("sample", "what", "expected", "script"), CASES, ids=[f"{c[0]} {c[1]}" for c in CASES])
def test_a_lazy_change_does_not_land(project, sample, what, expected, script):
    status, code = give_to_korun(prepare(project, sample), sample, script)
    assert status in ("blocked", "review")
    assert code == expected, project.korun("show", "PLF-001").stdout
