"""`verify_many`: claims in bulk, on worker processes or on the caller's executor."""

from collections.abc import Iterable, Sequence
from concurrent.futures import Executor
from typing import Any

from checker.api.verification import list_premises, verify
from checker.engine import convert_formulas, validate_size
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.results import Result, Verdict
from checker.ir.terms import Term
from checker.runner.batches import ItemFailure, map_on_executor, map_on_pool
from checker.runner.pool import Pool
from checker.settings import Settings

type Formulas = Sequence[Term | str]  # a claim, followed by its premises

_MAX_IN_PROCESS = 8  # fewer claims than this take less time than starting a worker


def _reject_claim(error: Exception) -> Result:
    return Result(Verdict.UNDECIDED, reason=f"the claim could not be read: {error}")


def _convert_claim(claim: Any, premises: Sequence[Any]) -> list[Term]:
    formulas = convert_formulas(claim, premises)
    validate_size(formulas)  # pickling a term that is nested too deeply would exceed the recursion limit
    return formulas


def _verify_formulas(formulas: Formulas) -> Result:
    try:
        return verify(formulas[0], formulas[1:])
    except ClaimError as error:
        return _reject_claim(error)


def _verify_all(claims: Sequence[Formulas], executor: Executor | None) -> Sequence[Result | ItemFailure]:
    if executor is not None:
        return map_on_executor(executor, _verify_formulas, claims)
    if len(claims) < _MAX_IN_PROCESS:
        return list(map(_verify_formulas, claims))
    with Pool(Settings()) as pool:
        return map_on_pool(pool, _verify_formulas, claims)


def verify_many(claims: Iterable[Any], given: Any = (), executor: Executor | None = None) -> list[Result]:
    """Return the result of `verify` for each of `claims`, in order.

    Each item is a claim, or a pair of a claim and premises of its own, which are added to `given`. The work runs on
    `executor`, or else on one process for each core. A claim that is ill-formed, or on which a worker fails, is
    `undecided`, and does not affect the others.
    """
    shared_premises = list_premises(given)
    prepared: list[Formulas | Result] = []
    for item in claims:
        try:
            claim, own_premises = item if isinstance(item, tuple) else (item, ())
            premises = [*shared_premises, *list_premises(own_premises)]
            # SymPy evaluates an expression when it is unpickled, which can change a claim, so terms are sent instead.
            is_latex = isinstance(claim, str) and all(isinstance(premise, str) for premise in premises)
            prepared.append([claim, *premises] if is_latex else _convert_claim(claim, premises))
        except (ValueError, TypeError, UnsupportedError, RecursionError) as error:
            prepared.append(_reject_claim(error))
    outcomes = _verify_all([formulas for formulas in prepared if not isinstance(formulas, Result)], executor)
    results = (
        Result(Verdict.UNDECIDED, reason=f"the worker failed on this claim: {outcome.message}")
        if isinstance(outcome, ItemFailure)
        else outcome
        for outcome in outcomes
    )
    return [item if isinstance(item, Result) else next(results) for item in prepared]
