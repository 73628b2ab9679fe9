"""Evidence rules. Each raises the confidence that a failing step is wrong."""

from collections.abc import Callable
from typing import NamedTuple

from checker.notes.binding.nodes import INEQUALITIES, is_atom
from checker.notes.checks.candidates import AVERAGES, LONG, FailureCandidate, Repair
from checker.notes.checks.index_scopes import find_unbound_index
from checker.notes.checks.outcomes import SAME_SYMBOLS
from checker.notes.prose.records import Hint, Role
from checker.notes.syntax.tree import NodeKind

type RulePredicate = Callable[[FailureCandidate, Repair | None], bool]

_NOT_ALGEBRAIC = AVERAGES | {NodeKind.PROB, NodeKind.APPLY, NodeKind.CASES, NodeKind.DENSITY, NodeKind.ABS}


class EvidenceRule(NamedTuple):
    code: str
    weight: int
    applies_to: RulePredicate


def _is_asserted(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.is_asserted


def _has_only_numbers(candidate: FailureCandidate, _: Repair | None) -> bool:
    is_direct = not (candidate.is_ill_shaped or candidate.is_rearrangement or candidate.redefines_atom)
    return is_direct and not candidate.goal.free_names


def _has_same_symbols(candidate: FailureCandidate, _: Repair | None) -> bool:
    return not candidate.unmatched and bool(candidate.goal.free_names) and not candidate.is_ill_shaped


def _is_interior(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.is_interior


def _is_computation(candidate: FailureCandidate, repair: Repair | None) -> bool:
    if not candidate.fails_in_model or candidate.redefines_atom and not candidate.has_hint(Hint.IN_PROOF):
        return False
    if repair is None:
        return candidate.is_computation and not (candidate.goal.facts and candidate.unmatched)
    return candidate.is_computation or candidate.has_operation and candidate.is_closed_form


def _is_plain_algebra(candidate: FailureCandidate, _: Repair | None) -> bool:
    goal = candidate.goal
    is_plain = goal.ops.isdisjoint(_NOT_ALGEBRAIC) and goal.sign not in INEQUALITIES and not candidate.is_rearrangement
    is_identity = candidate.is_long and not any(map(is_atom, goal.written))
    is_long_row = candidate.is_interior and goal.symbol_count >= LONG or is_identity
    return is_plain and is_long_row and candidate.fails_in_model and _has_same_symbols(candidate, None)


def _is_said_universal(candidate: FailureCandidate, _: Repair | None) -> bool:
    is_direct = not (candidate.is_rearrangement or candidate.redefines_atom or candidate.unmatched)
    return is_direct and candidate.has_hint(Hint.SAID_UNIVERSAL, Hint.SAID_ALGEBRA)


def _fails_in_model(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.fails_in_model and (candidate.has_constraints or not candidate.is_rearrangement)


def _has_shape_mismatch(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.is_ill_shaped


def _has_odd_row(candidate: FailureCandidate, _: Repair | None) -> bool:
    return candidate.is_bypassed and not candidate.unmatched


def _has_unbound_index(candidate: FailureCandidate, _: Repair | None) -> bool:
    return find_unbound_index(candidate.step) is not None


def _has_repair(_: FailureCandidate, repair: Repair | None) -> bool:
    return repair is not None


def _has_small_difference(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return repair is not None and candidate.is_long


def _is_long_derivation(candidate: FailureCandidate, repair: Repair | None) -> bool:
    is_derived = candidate.is_interior or candidate.step.role == Role.DERIVED
    return repair is None and is_derived and candidate.is_long and _has_same_symbols(candidate, None)


def _is_simplification(candidate: FailureCandidate, _: Repair | None) -> bool:
    """A row of a chain of scalars loses a name, which should cancel, and has no new one."""
    right_features = candidate.searcher.features.get_features(candidate.sides[1])
    is_row = candidate.is_interior and candidate.is_long and candidate.is_closed_form and bool(right_features)
    lowered = candidate.attempt.lowered
    is_scalar = lowered is not None and not lowered.array_names and not candidate.goal.sources
    return is_row and is_scalar and bool(candidate.unmatched) and candidate.unmatched.isdisjoint(right_features)


def _contradicts_proof(candidate: FailureCandidate, repair: Repair | None) -> bool:
    return repair is not None and any(fact.step_id > candidate.step.step_id for fact in candidate.goal.facts)


EVIDENCE_RULES = (
    EvidenceRule("asserted", 6, _is_asserted),
    EvidenceRule("only-numbers", 6, _has_only_numbers),
    EvidenceRule(SAME_SYMBOLS, 1, _has_same_symbols),
    EvidenceRule("chain-row", 1, _is_interior),
    EvidenceRule("computation", 5, _is_computation),
    EvidenceRule("plain-algebra", 3, _is_plain_algebra),
    EvidenceRule("said-universal", 1, _is_said_universal),
    EvidenceRule("fails-in-model", 1, _fails_in_model),
    EvidenceRule("shape-mismatch", 6, _has_shape_mismatch),
    EvidenceRule("odd-row", 3, _has_odd_row),
    EvidenceRule("unbound-index", 4, _has_unbound_index),
    EvidenceRule("repair", 4, _has_repair),
    EvidenceRule("small-difference", 1, _has_small_difference),
    EvidenceRule("long-derivation", 1, _is_long_derivation),
    EvidenceRule("simplification", 1, _is_simplification),
    EvidenceRule("contradicts-proof", 1, _contradicts_proof),
)
