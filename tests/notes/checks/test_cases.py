"""Each document in tests/notes/cases, against the `expect:` comment on its first line.

The comment has clauses with `;` between them: `no refuted`, `no diagnostic`, or `line N OUTCOME [CODE]`. An outcome is
`confirmed`, `not confirmed`, `refuted`, `warning`, `undecided` or `premise`. No other line may be refuted.
"""

import re
from pathlib import Path

import pytest

from checker.notes.checking import check_file
from checker.notes.records import CONFIRMED

CASES = sorted((Path(__file__).parents[1] / "cases").iterdir())
CLAUSE = re.compile(r"line (\d+) (not confirmed|\w+) ?([\w-]*)")


def get_outcome(step):
    return "confirmed" if step.verdict in CONFIRMED else "warning" if step.severity == "warning" else step.verdict


@pytest.mark.parametrize("path", CASES, ids=lambda path: path.name)
def test_document_has_expected_diagnostics(path):
    expectation = path.read_text().partition("\n")[0].partition("expect: ")[2].removesuffix(" -->")
    clauses = CLAUSE.findall(expectation)
    record = check_file(path)
    steps = [step for display in record.displays for step in display.steps]
    assert steps
    assert not record.failures
    assert "internal-error" not in [step.code for step in steps]
    for line, outcome, code in clauses:
        actual = [(get_outcome(step), step.code if code else "") for step in steps if step.line == int(line)]
        assert actual
        assert ("confirmed", "") not in actual if outcome == "not confirmed" else (outcome, code) in actual
    allowed_lines = {int(line) for line, outcome, _ in clauses if outcome in ("refuted", "not confirmed")}
    assert {step.line for step in steps if step.verdict == "refuted"} <= allowed_lines
    if "no diagnostic" in expectation:
        assert not [step for step in steps if step.severity]
