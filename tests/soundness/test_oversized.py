import pytest

from checker import Verdict, verify

from .oversized import OVERSIZED


@pytest.mark.slow
@pytest.mark.parametrize("name", OVERSIZED)
def test_verify_is_correct_or_gives_a_reason(name):
    claim, holds = OVERSIZED[name]
    result = verify(claim())
    if result.verdict == Verdict.UNDECIDED:
        assert result.reason and "a bug" not in result.reason
    else:
        assert result.verdict.holds == holds


@pytest.mark.slow
def test_the_command_gives_a_reason_for_each(project):
    script = project.script(
        "large.py",
        "from checker import integer, sin, term",
        "i, deep = integer('i'), x",
        "for _ in range(10_000): deep = sin(deep)",
        "ex.equal(deep, x)",
        "ex.equal(i.sum(sin(i**2), 1, 10**12), 0)",
        "ex.equal(term(10) ** term(10) ** term(10) ** 10, 1)",
    )
    report = project.report(str(script), "--html", "large.html")
    assert [claim["verdict"] for claim in report["claims"]] == ["undecided"] * 3
    assert all(expected_message in str(report) for expected_message in ("nested", "terms", "too large"))
    assert report["exit_code"] == 1
