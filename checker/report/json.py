"""The JSON report, format 1."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import Any

from checker.audit.gate import Gate, count_totals, find_solutions, get_exercise_status, get_outcome, iter_exercises
from checker.audit.records import ClaimRecord, ErratumRecord, ExerciseRecord, ScriptRecord
from checker.diagnostics import Diagnostic
from checker.ir.results import Counterexample, Proof, Result

Json = dict[str, Any]


def counterexample_to_json(counterexample: Counterexample | None) -> Json | None:
    if counterexample is None:
        return None
    sides = {"lhs": counterexample.lhs, "rhs": counterexample.rhs}
    return {
        "point": dict(counterexample.point),
        **sides,
        "note": counterexample.note,
        "certified": counterexample.certified,
    }


def failure_to_json(failure: Diagnostic) -> Json:
    return {"file": failure.location.file, "line": failure.location.line, "message": failure.message}


def proof_to_json(proof: Proof | None) -> Json | None:
    if proof is None:
        return None
    rows = [{name: getattr(row, name) for name in ("latex", "text", "rule", "uses")} for row in proof.rows]
    return {"method": proof.method, "steps": proof.steps, "conditions": proof.conditions, "rows": rows}


def _result_to_json(result: Result) -> Json:
    evidence, fields = result.evidence, ("points", "sizes", "digits", "quadrature")
    return {
        "explanation": result.explanation,
        "domain": result.domain,
        "proof": proof_to_json(result.proof),
        "evidence": evidence and {name: getattr(evidence, name) for name in fields},
        "counterexample": counterexample_to_json(result.counterexample),
    }


def _erratum_to_json(erratum: ErratumRecord, claim: ClaimRecord) -> Json:
    return {
        "kind": erratum.kind,
        "why": erratum.why,
        "correction": claim.correction and claim.correction.verdict,
        "follows": erratum.follows,
        "printed": erratum.printed.text,
        "correct": erratum.correct.text,
        "isolated_claim": erratum.isolated_claim and asdict(erratum.isolated_claim),
        "verdict": erratum.result.verdict,
        "counterexample": counterexample_to_json(erratum.result.counterexample),
    }


def _claim_to_json(claim: ClaimRecord, gate: Gate) -> Json:
    errata = [
        _erratum_to_json(erratum, claim) for erratum in sorted(claim.errata, key=lambda item: item.kind != "result")
    ]
    return {
        "display": claim.display,
        "line": claim.line,
        "step": claim.step,
        "verdict": claim.result.verdict,
        "erratum": errata[0] if errata else None,
        "errata": errata,
        "outcome": get_outcome(claim),
        "passes": not gate.get_failure_reason(claim),
        "formula": asdict(claim.formula),
        "given": [premise.text for premise in claim.given],
        "shared_premises": [premise.text for premise in claim.shared_premises],
        "definitions": [definition.text for definition in claim.definitions],
        "checked_as": claim.checked_as or None,
        "quotation": claim.quotation and asdict(claim.quotation),
        **_result_to_json(claim.result),
        "domain": (claim.correction or claim.result).domain,
        "repair": claim.repair and claim.repair.text,
        "answer": claim.answer and asdict(claim.answer),
        "correction_proof": claim.correction and proof_to_json(claim.correction.proof),
        "special_case": claim.special_case or None,
        "textbook": claim.textbook,
    }


def _location_to_json(script: ScriptRecord, exercise: ExerciseRecord) -> Json:
    return {"source": script.source, "exercise": exercise.label, "file": script.file}


def _exercise_to_json(exercise: ExerciseRecord, solution: ScriptRecord | None) -> Json:
    return {
        "line": exercise.line,
        "title": exercise.title,
        "standing": get_exercise_status(exercise),
        "premises": [premise.text for premise in (*exercise.symbols, *exercise.premises)],
        "blank": exercise.blank or None,
        "caveats": [remark.why for remark in exercise.caveats],
        "unchecked_parts": [remark.why for remark in exercise.unchecked_parts],
        "solution": solution and {"source": solution.source, "file": solution.file},
        "solution_of": exercise.solution_of or None,
        "problem": exercise.problem or None,
    }


def render_json(scripts: Sequence[ScriptRecord], sources: Mapping[str, Mapping[str, Any]], gate: Gate) -> Json:
    exercise_rows = [(_location_to_json(script, exercise), exercise) for script, exercise in iter_exercises(scripts)]
    solutions = find_solutions(scripts)
    return {
        "format": 1,
        "exit_code": gate.compute_exit_code(scripts),
        "totals": vars(count_totals(scripts)),
        "sources": sources,
        "exercises": [
            location | _exercise_to_json(exercise, solutions.get((location["source"], exercise.label)))
            for location, exercise in exercise_rows
        ],
        "claims": [
            location | _claim_to_json(claim, gate) for location, exercise in exercise_rows for claim in exercise.claims
        ],
        "remarks": [location | asdict(remark) for location, exercise in exercise_rows for remark in exercise.remarks],
        "failures": [failure_to_json(failure) for script in scripts for failure in script.failures],
    }
