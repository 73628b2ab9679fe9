import pytest

from checker.audit.gate import ExerciseStatus, Gate, Outcome, count_totals, get_exercise_status, get_outcome
from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, RemarkRecord, ScriptRecord
from checker.diagnostics import Diagnostic, ExitCode
from checker.ir.results import Formula, Result, Verdict

F = Formula("x", "x")


def make_erratum(verdict="refuted", key=1, kind="result", follows=None):
    return ErratumRecord(key, kind, "why", follows, F, F, F, F, Result(Verdict(verdict)))


def make_claim(verdict, *errata, correction=None):
    return ClaimRecord(
        1, 1, F, Result(Verdict(verdict)), errata=errata, correction=correction and Result(Verdict(correction))
    )


def make_records(*claims, **fields):
    return [ScriptRecord("s", "f.py", "", (ExerciseRecord("1", "", claims=claims, **fields),))]


@pytest.mark.parametrize(
    ("record", "expected", "codes"),
    [
        (make_claim("proved"), Outcome.PROVED, (0, 0, 0)),
        (make_claim("numeric"), Outcome.NUMERIC, (0, 0, 1)),
        (make_claim("refuted"), Outcome.REFUTED, (1, 1, 1)),
        (make_claim("undecided"), Outcome.UNDECIDED, (1, 1, 1)),
        (make_claim("refuted", make_erratum(), correction="proved"), Outcome.ERRATUM, (0, 1, 0)),
        (make_claim("refuted", make_erratum(), correction="numeric"), Outcome.ERRATUM, (0, 1, 1)),
        (make_claim("refuted", make_erratum(), correction="refuted"), Outcome.UNCORRECTED, (1, 1, 1)),
        (make_claim("refuted", make_erratum(), correction="undecided"), Outcome.UNDECIDED, (1, 1, 1)),
        (make_claim("proved", make_erratum("proved"), correction="proved"), Outcome.UNCONFIRMED, (1, 1, 1)),
        (make_claim("undecided", make_erratum("undecided"), correction="proved"), Outcome.UNCONFIRMED, (1, 1, 1)),
        (
            make_claim("refuted", make_erratum(), make_erratum("proved", 2), correction="proved"),
            Outcome.UNCONFIRMED,
            (1, 1, 1),
        ),
        (
            make_claim("proved", make_erratum(), make_erratum(key=2), correction="proved"),
            Outcome.ERRATUM,
            (0, 1, 0),
        ),  # they cancel
        (make_claim("proved", correction="proved"), Outcome.PROVED, (0, 0, 0)),  # both rows of a step share the error
        (make_claim("proved", correction="refuted"), Outcome.UNCORRECTED, (1, 1, 1)),
    ],
)
def test_the_rule_by_default_when_strict_and_when_proof_is_required(record, expected, codes):
    assert get_outcome(record) == expected
    gates = (Gate(), Gate(strict=True), Gate(require_proved=True))
    assert tuple(gate.compute_exit_code(make_records(record)) for gate in gates) == codes


def test_a_broken_script_or_an_empty_run_outranks_a_refutation():
    broken = ScriptRecord("s", "g.py", "", failures=(Diagnostic(1, "boom"),))
    assert Gate().compute_exit_code([*make_records(make_claim("refuted")), broken]) == ExitCode.BROKEN
    assert Gate().compute_exit_code([]) == ExitCode.BROKEN


def test_exercise_statuses():
    step, result = (
        make_claim("refuted", make_erratum(kind=k, key=len(k)), correction="proved") for k in ("step", "result")
    )
    runs = {
        ExerciseStatus.RIGHT: make_records(make_claim("proved"), make_claim("numeric")),
        ExerciseStatus.WRONG_STEP: make_records(make_claim("proved"), step),
        ExerciseStatus.WRONG_RESULT: make_records(step, result),
        ExerciseStatus.UNSETTLED: make_records(step, make_claim("undecided")),
        ExerciseStatus.REFUTED: make_records(result, make_claim("refuted")),
        ExerciseStatus.UNCHECKED: make_records(remarks=(RemarkRecord(1, 1, "premise", "given"),)),
        ExerciseStatus.BLANK: make_records(blank="nothing is printed"),
    }
    assert [get_exercise_status(scripts[0].exercises[0]) for scripts in runs.values()] == list(runs)


def test_totals_count_each_cause_once():
    twice = make_claim("refuted", make_erratum(), correction="proved")
    inherited = make_claim("refuted", make_erratum(key=2, follows="1#1"), correction="proved")
    total = count_totals(
        make_records(twice, twice, inherited, make_claim("proved", make_erratum("proved", 3), correction="proved"))
    )
    assert (total.causes, total.inherited, total.claims.total()) == ({"result": 1}, 1, 4)
