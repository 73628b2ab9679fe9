"""The one small edit that makes a refuted claim hold, if there is one."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from fractions import Fraction
from functools import partial, reduce
from itertools import chain, islice
from typing import NamedTuple

from checker import numeric
from checker.audit.printed_parts import find_printed_parts, replace_part
from checker.engine import reduce_claim, verify
from checker.engine.reductions import Obligation
from checker.ir import printing
from checker.ir.build import CONDITIONS, OO, ZERO, number
from checker.ir.errors import ClaimError, UnsupportedError
from checker.ir.mutations import Edit, generate_edits
from checker.ir.operators import Op
from checker.ir.results import Formula, Verdict
from checker.ir.terms import Term
from checker.ir.traversal import resolve_errata, transform_term, walk_terms
from checker.language.derivation import Assertion
from checker.runner.tasks import current_heartbeat

MAX_EDITS = 300
MAX_NODES = 50_000  # in all the edited claims together
MAX_COSTLY_EDITS = 60  # where a point takes quadrature or a search
MAX_VERIFIED = 6  # edits that pass the first points, and so cost a full check

_INEQUALITIES = (Op.LT, Op.LE, Op.GT, Op.GE)
_VACUITY_STEPS = 1_000_000
_PRODUCTS = (Op.MUL, Op.DIV)
_COSTLY = (Op.INTEGRAL, Op.EXPECT, Op.LIMIT, Op.OPTIMUM)


class Edited(NamedTuple):
    edit: Edit
    assertion: Assertion  # with the edit
    relation: Term  # as it was
    side: Term  # the part of the relation that the edit is of


def _get_relation(assertion: Assertion, path: Sequence[int]) -> Term:
    """Return the parent of the subterm of `assertion` at `path`."""
    return reduce(lambda node, index: node.args[index], path[:-1], resolve_errata(assertion.statement))


def edited(assertion: Assertion) -> Iterator[Edited]:
    """Each edit of the page's side of the claim."""
    for path, part in find_printed_parts(assertion):
        relation = _get_relation(assertion, path)
        if relation.op in _INEQUALITIES and path[-1:] == (1,):
            reversal = next(generate_edits(relation))
            yield Edited(reversal, replace_part(assertion, path[:-1], reversal.term), relation, part)
        for edit in generate_edits(part):
            changed = replace_part(assertion, path, edit.term)
            if changed.statement.error_message is None:
                yield Edited(edit, changed, relation, part)


def fails_at_once(obligations: Sequence[Obligation]) -> bool:
    """Whether the first few points refute a claim, as they do most edited ones."""
    claims = (due.claim for due in obligations if not due.must_fail and not due.alternatives)
    return any(numeric.RandomTester(claim, shrink=False).probe_points().counterexample for claim in claims)


def repair(assertion: Assertion, premises: Sequence[Term]) -> Formula | None:
    """Return `assertion` after an edit that makes it hold non-vacuously; of several bounds, the tightest."""
    given, verified_count = [*premises, *assertion.given], 0
    costly = any(node.op in _COSTLY for node in walk_terms(assertion.statement))
    max_count = min(MAX_COSTLY_EDITS if costly else MAX_EDITS, MAX_NODES // assertion.statement.node_count)
    best: Edited | None = None
    for candidate in islice(chain(_adjust_constants(assertion), edited(assertion)), max_count):
        current_heartbeat.get()(assertion.line)  # a suggestion must not cost the verdict its time limit
        statement = candidate.assertion.statement
        with suppress(ClaimError, UnsupportedError):  # the edit leaves no point where both sides are defined
            if fails_at_once(reduce_claim(statement, given)) or (best and not _is_tighter(candidate, best, given)):
                continue
            verified_count += 1
            if verify(statement, given).verdict.holds and not _is_vacuous(candidate, given):
                best = candidate
        if verified_count == MAX_VERIFIED or (best and not _is_bound_edit(best)):
            break
    return printing.format_formula(best.assertion.statement) if best else None


def _adjust_constants(assertion: Assertion) -> Iterator[Edited]:
    """Yield the edits that move a decimal constant of an inequality in `assertion` by one unit of its last digit."""
    for path, side in find_printed_parts(assertion):
        relation = _get_relation(assertion, path)
        for constant in walk_terms(side) if relation.op in _INEQUALITIES else ():
            if constant.op == Op.NUMBER and constant.value.denominator % 25 == 0:
                scale = next((10**count for count in range(2, 11) if 10**count % constant.value.denominator == 0), 0)
                for step in (-1, 1) if scale else ():
                    values = {constant: number(constant.value + Fraction(step, scale))}
                    new_side = transform_term(side, partial(_look_up_replacement, values))
                    edit = Edit("off by one", new_side, constant, "change the last digit of {}")
                    yield Edited(edit, replace_part(assertion, path, new_side), relation, side)


def _look_up_replacement(replacements: dict[Term, Term], node: Term) -> Term:
    return replacements.get(node, node)


def _is_bound_edit(candidate: Edited) -> bool:
    """Whether `candidate` changes one side of an inequality."""
    relation = candidate.relation
    return relation.op in _INEQUALITIES and candidate.side in relation.args and candidate.edit.term.op not in CONDITIONS


def _is_tighter(candidate: Edited, best: Edited, given: Sequence[Term]) -> bool:
    """Whether the bound of `candidate` is nowhere weaker than that of `best`, and somewhere stronger."""
    if not _is_bound_edit(candidate) or candidate.side is not best.side:
        return False
    is_upper_bound = (best.relation.args[1] is best.side) == (best.relation.op in (Op.LT, Op.LE))
    low, high = (candidate.edit.term, best.edit.term)[:: 1 if is_upper_bound else -1]
    return not fails_at_once(reduce_claim(low <= high, given)) and fails_at_once(reduce_claim(low >= high, given))


def _is_vacuous(candidate: Edited, given: Sequence[Term]) -> bool:
    """Whether `candidate` has no finite value where the original has one, or holds whatever the other side says."""
    old_side, new_side, relation = candidate.side, candidate.edit.term, candidate.relation
    if new_side.op in CONDITIONS or old_side not in relation.args:
        return False
    new_nodes = set(walk_terms(new_side)).difference(walk_terms(old_side))
    if any(ZERO in (node.args if node.op == Op.MUL else node.args[:1]) for node in new_nodes if node.op in _PRODUCTS):
        return True
    if relation.op not in (Op.EQ, *_INEQUALITIES):
        return False
    other_side = relation.args[relation.args[0] is old_side]
    if new_side is other_side or _verify_numerically(old_side.eq(new_side), given) != Verdict.REFUTED:
        return True
    if relation.op == Op.EQ or new_side.shape is not None:
        return False
    if _verify_numerically(abs(new_side) >= OO, given) != Verdict.REFUTED:
        return True
    # A bound that changes sign, to the opposite of the other side's, holds by the signs alone.
    return (
        other_side is not ZERO
        and _verify_numerically(new_side * other_side <= 0, given).holds
        and not _verify_numerically(old_side * other_side <= 0, given).holds
    )


def _verify_numerically(statement: Term, given: Sequence[Term]) -> Verdict:
    return verify(statement, given, prove=False, steps=_VACUITY_STEPS).verdict
