"""The descriptions of a claim and of a run, which all text formats share."""

from collections import Counter
from collections.abc import Iterator, Sequence

from checker.audit.gate import ExerciseStatus, Gate, Outcome, count_totals, get_outcome
from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, ScriptRecord
from checker.diagnostics import ExitCode
from checker.ir.results import Result, RightAnswer, Verdict
from checker.report.console import format_count
from checker.report.counterexamples import explain_result

Detail = tuple[str, str]  # a heading and its text

RULE_HEADING = " "  # it is blank, and marks the rule of a row
ISOLATED_NOTE = "with the other errors corrected"

_MAX_SUMMARY_RULES = 3
_STATUS_DESCRIPTIONS = {
    ExerciseStatus.RIGHT: "right",
    ExerciseStatus.WRONG_RESULT: "with a wrong result",
    ExerciseStatus.WRONG_STEP: "with a wrong step only",
    ExerciseStatus.REFUTED: "refuted",
    ExerciseStatus.UNSETTLED: "unsettled",
    ExerciseStatus.UNCHECKED: "with remarks only",
    ExerciseStatus.BLANK: "with no formula printed",
}
_OUTCOME_DESCRIPTIONS = {
    **{known: known.value for known in Outcome},
    Outcome.ERRATUM: "with a confirmed erratum",
    Outcome.UNCONFIRMED: "with an erratum that is not confirmed",
    Outcome.UNCORRECTED: "whose correction fails",
}


def _describe_erratum(erratum: ErratumRecord) -> Iterator[Detail]:
    yield "printed", erratum.printed.text
    yield "correct", erratum.correct.text
    yield "why", erratum.why + (f" (inherited from {erratum.follows})" if erratum.follows else "")
    if erratum.isolated_claim is not None:
        yield "checked as", f"{erratum.isolated_claim.text}, {ISOLATED_NOTE}"
    if erratum.result.verdict == Verdict.REFUTED:
        yield "counterexample", explain_result(erratum.result)
    else:
        advice = ". Remove the erratum, or compare it with the page." if erratum.result.verdict.holds else ""
        yield "as printed", f"{erratum.result}{advice}"


def _describe_rows(result: Result) -> Iterator[Detail]:
    for row in result.proof.rows if result.proof else ():
        yield "", row.text
        yield RULE_HEADING, f"    [{row.rule}{': ' * bool(row.uses)}{'; '.join(row.uses)}]"


def summarize_proof(result: Result) -> str:
    """Return the words that follow "proved". If the method is only a kind of algebra, they are the rows' rules."""
    assert result.proof is not None
    rules = list(dict.fromkeys(row.rule for row in result.proof.rows[1:]))
    if "algebra" not in result.proof.method or not rules:
        return f" {result.explanation}"
    where = f", where {' and '.join(result.domain)}" if result.domain else ""
    return f"{where}: {'; '.join(rules[:_MAX_SUMMARY_RULES])}{'; …' * bool(rules[_MAX_SUMMARY_RULES:])}"


def describe_answer(answer: RightAnswer | None) -> Iterator[Detail]:
    if answer is not None and answer.value is not None:
        yield "left side is", answer.value.text
    if answer is not None and answer.missing_term is not None:
        yield "missing term", answer.missing_term.text


def describe_claim(claim: ClaimRecord, *, with_rows: bool = False) -> Iterator[Detail]:
    """Yield the formula of `claim`, and the evidence for its outcome. `with_rows` adds the rows of its proofs."""
    if claim.quotation is not None:
        yield "on the page", claim.quotation.text
    yield "checked as" if claim.is_restated else "claim", claim.formula.text
    if claim.checked_as:
        yield "since", claim.checked_as
    if claim.given:
        yield "given", ", ".join(premise.text for premise in claim.given)
    for erratum in claim.errata:
        yield from _describe_erratum(erratum)
    if not claim.errata and (claim.result.verdict.holds or claim.result != claim.correction):
        heading = {Verdict.REFUTED: "counterexample", Verdict.UNDECIDED: "reason"}.get(claim.result.verdict, "how")
        yield heading, explain_result(claim.result)
        yield from _describe_rows(claim.result) if with_rows else ()
    if claim.correction is not None and get_outcome(claim) not in (Outcome.PROVED, Outcome.NUMERIC):
        yield "corrected", f"{claim.correction.verdict}: {explain_result(claim.correction)}"
        yield from _describe_rows(claim.correction) if with_rows else ()
    if claim.repair is not None:
        yield "would hold", claim.repair.text
    yield from describe_answer(claim.answer)
    if claim.special_case:
        yield "checked only", claim.special_case
    for premise in claim.textbook:
        yield "not on the page", premise


def list_qualifiers(exercise: ExerciseRecord) -> list[str]:
    """Return the phrases that are shown beside the status of `exercise`."""
    caveats = [format_count(len(exercise.caveats), "caveat")] if exercise.caveats else []
    return caveats + ["checked only in part"] * bool(exercise.unchecked_parts)


def format_breakdown[Key](counts: Counter[Key], descriptions: dict[Key, str]) -> str:
    return ", ".join(f"{counts[key]:,} {description}" for key, description in descriptions.items() if counts[key])


def summarize_scripts(scripts: Sequence[ScriptRecord]) -> Iterator[Detail]:
    """Yield the totals of `scripts`, including the count of everything that was not fully checked."""
    total = count_totals(scripts)
    if total.exercises:
        yield format_count(total.exercises.total(), "exercise"), format_breakdown(total.exercises, _STATUS_DESCRIPTIONS)
    if total.claims:
        yield format_count(total.claims.total(), "claim"), format_breakdown(total.claims, _OUTCOME_DESCRIPTIONS)
    if total.causes or total.inherited:
        kinds = format_breakdown(total.causes, {"result": "in a result", "step": "in a step"})
        inherited = f"{format_count(total.inherited, 'more place')} inherit{'s' * (total.inherited == 1)} one"
        yield (
            format_count(total.causes.total(), "error"),
            "; ".join(filter(None, (kinds, inherited if total.inherited else ""))),
        )
    if total.remarks:
        yield (
            format_count(total.remarks.total(), "remark"),
            format_breakdown(total.remarks, {k: k for k in sorted(total.remarks)}),
        )
    if total.caveats:
        yield format_count(total.caveats, "exercise"), "with a caveat"
    if total.checked_in_part:
        yield format_count(total.checked_in_part, "exercise"), "checked only in part"
    if total.special_cases:
        yield format_count(total.special_cases, "claim"), "checked in a special case only"
    if total.textbook:
        yield format_count(total.textbook, "claim"), "resting on a premise that the page does not state"
    if total.solutions:
        yield (
            format_count(total.solutions.total(), "added solution"),
            f"{format_count(total.solution_claims.total(), 'claim')}, counted apart from the sources' own: "
            + format_breakdown(total.solution_claims, _OUTCOME_DESCRIPTIONS),
        )
    if total.broken:
        yield format_count(total.broken, "script"), "could not be checked"


def get_conclusion(scripts: Sequence[ScriptRecord], gate: Gate) -> Detail:
    """Return `Passed`, `Failed` or `Broken`, and the reason."""
    code = gate.compute_exit_code(scripts)
    if code == ExitCode.BROKEN:
        broken = [script.file for script in scripts if script.failures]
        more = f" and {len(broken) - 3} more" if len(broken) > 3 else ""
        return "Broken", f"{', '.join(broken[:3])}{more} could not be checked." if broken else "nothing to check."
    if code == ExitCode.FAILED:
        reasons = (
            f"{reason} ({format_count(number, 'claim')})"
            for reason, number in gate.count_failure_reasons(scripts).items()
        )
        return "Failed", "; ".join(reasons) + "."
    total = count_totals(scripts)
    claims = total.claims + total.solution_claims
    if not claims:
        return "Passed", "there is no formula to check here."
    return "Passed", "every claim holds" + (" or is a confirmed erratum." if claims[Outcome.ERRATUM] else ".")
