"""A step's job depends on its content alone."""

import os
import pickle
import subprocess
import sys

import pytest

from checker.notes.checking import assemble_record, check_file, plan_document, run_job
from checker.notes.documents import read_document

DEFINITION = "Let $$ u = a + b $$\n\n"
STEP = "Expanding gives $$ u^2 + c = a^2 - 2ab + b^2 + c $$\n"


@pytest.fixture
def plan_text(tmp_path):
    def create_plan(text):
        (path := tmp_path / "page.md").write_text(text)
        return plan_document(read_document(path), str(path))

    return create_plan


def test_key_ignores_moved_lines_and_unrelated_displays(plan_text):
    unrelated = "# Other\n\nLet $$ z = 3 w $$\n\n# This\n\n"
    assert plan_text(DEFINITION + STEP).jobs[-1].key == plan_text(unrelated + DEFINITION + "\n\n" + STEP).jobs[-1].key


@pytest.mark.parametrize(
    "text",
    [
        DEFINITION.replace("+", "-") + STEP,
        DEFINITION + STEP.replace("- 2", "+ 2"),
        "Let $a > 0$. " + DEFINITION + STEP,
        DEFINITION + "<!-- check: skip -->\n" + STEP,
    ],
)
def test_key_changes_with_each_input_of_the_verdict(plan_text, text):
    assert plan_text(text).jobs[-1].key != plan_text(DEFINITION + STEP).jobs[-1].key


def test_outcomes_of_a_moved_document_give_its_record(plan_text, tmp_path):
    jobs = pickle.loads(pickle.dumps(plan_text(DEFINITION + STEP).jobs))
    outcomes = pickle.loads(pickle.dumps([run_job(job) for job in jobs]))
    moved_plan = plan_text("\n\n" + DEFINITION + STEP.replace("a^2 -", "a^2    -"))
    record = assemble_record(moved_plan, outcomes)
    assert record == check_file(tmp_path / "page.md")
    assert record.displays[1].steps[0].using == ("line 3",)


@pytest.mark.slow
def test_job_size_is_independent_of_document_length(plan_text):
    def count_facts(display_count):
        text = "".join(f"Then $$ x_{{{i + 1}}} = 2 x_{{{i}}} + a $$\n\n" for i in range(display_count))
        return len(plan_text(text).jobs[-1].step.facts)

    assert count_facts(50) == count_facts(100)


@pytest.mark.slow
def test_key_is_the_same_in_another_process(plan_text, tmp_path):
    expected_key = plan_text(DEFINITION + STEP).jobs[-1].key.hex()
    script = (
        "import sys, pathlib; from checker.notes.checking import plan_document, read_document;"
        "print(plan_document(read_document(pathlib.Path(sys.argv[1])), '').jobs[-1].key.hex(), 'sympy' in sys.modules)"
    )
    environment = {**os.environ, "PYTHONHASHSEED": "7"}
    command = [sys.executable, "-c", script, tmp_path / "page.md"]
    assert subprocess.check_output(command, env=environment, text=True).split() == [expected_key, "False"]
