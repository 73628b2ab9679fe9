import json

import pytest

from checker.notes.baseline import apply_baseline, format_baseline, load_baseline
from checker.notes.gate import NotesGate
from checker.notes.records import DisplayRecord, NotesRecord, StepRecord, iter_steps
from checker.settings import UsageError

ERROR = ("refuted", "(a + b)^2 = a^2 + b^2")
CONFIRMED = ("proved", r"\sum_i (x_i - m) = \sum_i x_i - n m")


def make_record(file, *steps, first_line=1):
    records = tuple(StepRecord(line, verdict, latex) for line, (verdict, latex) in enumerate(steps, first_line))
    return NotesRecord(file, (DisplayRecord(file, first_line, "", records),))


@pytest.fixture
def get_failures(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    path = tmp_path / "baseline.json"
    (tmp_path / "a.md").touch()
    path.write_text(format_baseline(path, [make_record("a.md", ERROR, CONFIRMED)], ()))

    def list_failure_reasons(*records):
        gate = apply_baseline(NotesGate(), path, load_baseline(path), records)
        return [reason for file, step in iter_steps(records) if (reason := gate.get_failure_reason(file, step))]

    return list_failure_reasons


def test_known_error_passes_after_it_moves_or_is_reformatted(get_failures):
    assert get_failures(make_record("a.md", CONFIRMED, ("refuted", "(a+b)^2 =\n a^2+b^2"), first_line=90)) == []


def test_new_error_and_copy_of_known_error_fail(get_failures):
    assert get_failures(make_record("a.md", ERROR, ERROR, ("refuted", "1 = 2"))) == ["refuted"] * 2
    assert get_failures(make_record("b.md", ERROR)) == ["refuted"]


def test_renamed_file_keeps_its_entries(get_failures, tmp_path):
    (tmp_path / "a.md").unlink()
    assert get_failures(make_record("b.md", ERROR, CONFIRMED)) == []


@pytest.mark.parametrize("latex", [CONFIRMED[1], CONFIRMED[1].replace("n m", "k m")])
def test_step_that_is_no_longer_confirmed_fails(get_failures, latex):
    assert get_failures(make_record("a.md", ERROR, ("undecided", latex))) == ["no longer confirmed"]


def test_deleted_step_and_unrelated_new_step_pass(get_failures):
    assert get_failures(make_record("a.md", ("undecided", "f(y) = g(z)"))) == []


@pytest.mark.usefixtures("get_failures")
def test_update_keeps_entries_of_other_files(tmp_path):
    path = tmp_path / "baseline.json"
    content = json.loads(format_baseline(path, [make_record("b.md", CONFIRMED)], load_baseline(path)))
    assert [entry["file"] for entry in content["steps"]] == ["a.md", "a.md", "b.md"]


@pytest.mark.parametrize("text", ["", "[]", '{"format": 2, "steps": []}', '{"format": 1, "steps": [{"file": 1}]}'])
def test_damaged_baseline_is_a_usage_error(tmp_path, text):
    (tmp_path / "b.json").write_text(text)
    with pytest.raises(UsageError, match="b.json cannot be read"):
        load_baseline(tmp_path / "b.json")
