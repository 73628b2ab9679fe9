"""Mutation testing of claims: a small wrong edit of the page's side must be refuted."""

from collections.abc import Iterator
from functools import partial
from itertools import chain, islice, zip_longest
from pathlib import Path

from checker.audit.equivalent_mutants import is_harmless
from checker.audit.mutation_records import MutatedClaim, MutatedExercise, Survivor
from checker.audit.records import ScriptRecord
from checker.audit.repair import Edited, edited, fails_at_once
from checker.audit.scripts import process_script
from checker.engine import reduce_claim, verify
from checker.ir import printing
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.operators import Op
from checker.ir.results import Result, Verdict
from checker.ir.terms import Term
from checker.ir.traversal import resolve_errata
from checker.language.derivation import Assertion, DerivationBuilder
from checker.runner.tasks import Heartbeat

MAX_CANDIDATES = 400
_TWO_SIDED = (Op.EQ, Op.LE, Op.GE, Op.PROPORTIONAL, Op.OFFSET, Op.SAME_OPTIMUM, Op.IFF, Op.IMPLIES)


def _has_same_sides(statement: Term) -> bool:
    return statement.op in _TWO_SIDED and statement.args[0] is statement.args[1]


def _interleave_mutants(assertion: Assertion) -> Iterator[Edited]:
    """Yield the mutants of `assertion` round-robin by kind, so that the first few cover every kind."""
    by_kind: dict[str, list[Edited]] = {}
    for mutant in islice(edited(assertion), MAX_CANDIDATES):
        by_kind.setdefault(mutant.edit.kind, []).append(mutant)
    return filter(None, chain.from_iterable(zip_longest(*by_kind.values())))


def _is_undefined(result: Result) -> bool:
    """Return whether no point was found at which both sides are defined, as when an edit divides by 0."""
    return result.evidence is not None and not result.evidence.feasible


def _mutate_claim(assertion: Assertion, premises: list[Term], max_count: int, heartbeat: Heartbeat) -> MutatedClaim:
    statement, given = resolve_errata(assertion.statement), [*premises, *map(resolve_errata, assertion.given)]
    record = partial(MutatedClaim, assertion.at, assertion.step, assertion.line, printing.format_text(statement))
    heartbeat(assertion.line)
    if not (original := verify(statement, given)).verdict.holds:
        return record(holds=False)
    seen, killed, survivors = [reduce_claim(statement, given)], 0, list[Survivor]()
    for edit, changed, relation, side in _interleave_mutants(assertion):
        if killed and killed + len(survivors) >= max_count or len(survivors) >= 3 * max_count:
            break
        heartbeat(assertion.line)
        try:
            obligations = reduce_claim(changed.statement, given)
            if obligations in seen:  # only the way of writing it has changed
                continue
            seen.append(obligations)
            result = Result(Verdict.REFUTED) if fails_at_once(obligations) else verify(changed.statement, given)
        except ClaimError, UnsupportedError:  # no formula at all, which shows nothing about the claim
            continue
        if result.verdict == Verdict.REFUTED:
            killed += 1
        elif (_is_undefined(original) or not _is_undefined(result)) and not is_harmless(relation, side, edit):
            survivors.append(
                Survivor(edit.description, printing.format_text(changed.statement), result.verdict, result.reason)
            )
    return record(True, _has_same_sides(assertion.statement), killed, tuple(survivors))


def mutate_derivation(derivation: DerivationBuilder, heartbeat: Heartbeat, max_count: int) -> MutatedExercise:
    """Try `max_count` mutants of each claim that holds, and more until one is refuted."""
    mutated = tuple(
        _mutate_claim(assertion, derivation.premises, max_count, heartbeat) for assertion in derivation.assertions
    )
    return MutatedExercise(derivation.label, derivation.title, derivation.line, mutated=mutated)


def mutate_script(path: Path, max_count: int, heartbeat: Heartbeat) -> ScriptRecord:
    return process_script(path, partial(mutate_derivation, max_count=max_count), heartbeat)
