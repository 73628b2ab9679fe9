"""A refuted step with no repair shows the value of its left side in each report format."""

import pytest

from checker.notes.gate import NotesGate
from checker.report.notes.findings import describe_step
from checker.report.notes.html import render_notes_html
from checker.report.notes.json import render_notes_json

WRONG_DERIVATIVE = r"$$ \frac{d}{dx} (x^3 \sin x) = 3 x^2 \cos x $$"


@pytest.mark.slow
def test_reports_show_value_of_left_side(record):
    notes = record(WRONG_DERIVATIVE)
    step = notes.displays[0].steps[0]
    value = dict(describe_step(step))["left side is"]
    assert step.verdict == "refuted" and "sin(x)" in value and "cos(x)" in value and "d/dx" not in value
    assert render_notes_json([notes], NotesGate())["steps"][0]["answer"]["value"]["text"] == value
    assert "The left side equals" in render_notes_html([notes], NotesGate())


@pytest.mark.slow
def test_answer_has_missing_term(formula):
    assert formula(r"\frac{d}{dx} (x^3 \sin x) = 3 x^2 \sin x").answer.missing_term.text == "x^3*cos(x)"


def test_step_with_repair_has_no_answer(formula):
    step = formula("(a + b)^2 = a^2 - 2ab + b^2")
    assert step.repaired and step.answer is None
