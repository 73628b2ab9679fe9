"""Runs the prover and the evaluator separately, since together they would hide each other's bugs."""

from typing import NamedTuple
from unittest.mock import patch

from checker import engine, numeric, symbolic
from checker.symbolic.inequalities import pruning

from .composite_laws import COMPOSITE_LAWS
from .generator import generate_case

# One claim in this many gets all the effort of `verify`. The others get few steps, and evaluation's first points.
_FULL_CHECK_PERIOD = 37
_REDUCED_MAX_STEPS = 1500


class Outcome(NamedTuple):
    kind: str
    holds: bool | None
    proved: bool = False
    refuted: bool = False
    failure: str = ""


def check_seed(seed, kind=None):
    case = generate_case(seed, kind)
    if case.kind in COMPOSITE_LAWS:
        return _verify_composite_case(seed, case)
    try:
        (obligation,) = engine.reduce_claim(case.statement, case.given)
        is_full_check = seed % _FULL_CHECK_PERIOD == 0
        if is_full_check:
            proof = symbolic.prove(obligation.claim)
        else:  # sample points would hide an unsound inequality rule
            with patch.object(pruning, "is_falsified", lambda difference, ctx: False):
                proof = symbolic.prove(obligation.claim, _REDUCED_MAX_STEPS)
        trial = numeric.RandomTester(obligation.claim, shrink=False)
        searched = is_full_check or (case.holds is None and proof is not None and seed % 2 == 0)
        counterexample = (trial.search_points() if searched else trial.probe_points()).counterexample
    except Exception as error:
        return Outcome(case.kind, case.holds, failure=_format_failure(seed, case, f"raised {error!r}"))
    failure = ""
    # A formula whose index always runs past its range is refuted as ill-formed, though it holds vacuously.
    contradicted = counterexample is not None and not trial.checker.space.allows_out_of_range
    if proof is not None and (case.holds is False or contradicted):
        failure = _format_failure(seed, case, f"proved by {proof.method}, but {counterexample or 'it is false'}")
    elif case.holds and counterexample is not None:
        failure = _format_failure(seed, case, f"true, but refuted: {counterexample}")
    return Outcome(case.kind, case.holds, proof is not None, counterexample is not None, failure)


def _verify_composite_case(seed, case):
    try:
        result = engine.verify(case.statement, case.given)
    except Exception as error:
        return Outcome(case.kind, case.holds, failure=_format_failure(seed, case, f"raised {error!r}"))
    is_refuted = result.verdict == "refuted"
    is_wrong = is_refuted or (result.verdict == "undecided" and result.domain) if case.holds else result.verdict.holds
    has_failure = is_wrong or "a bug in" in result.reason
    failure = _format_failure(seed, case, f"{str(case.holds).lower()}, but {result}") if has_failure else ""
    return Outcome(case.kind, case.holds, result.verdict == "proved", is_refuted, failure)


def _format_failure(seed, case, description):
    return f"seed {seed}, {case.kind}: {case.statement}, given {case.given}: {description}"
