"""The search for one small edit that makes a failing step hold."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import batched, islice, product

from checker.ir.operators import Op
from checker.ir.terms import Term, make_term
from checker.ir.traversal import walk_terms
from checker.notes.checks.candidates import FailureCandidate, Repair
from checker.notes.checks.edits import Edit, EditGenerator, apply_edit
from checker.notes.checks.index_scopes import find_unbound_index
from checker.notes.codes import StepCode
from checker.notes.lowering.records import LoweredRelation, LoweringError
from checker.notes.search.attempts import Outcome, lower_goal, probe_statement, verify_statement
from checker.notes.search.goals import GoalKind
from checker.notes.syntax.tree import REVERSED_RELATIONS, ZERO, NodeKind

type _Stage = Callable[[EditGenerator], Iterator[Edit]]

MAX_EDITS = 189
_PROBE_OVERHEAD = 4  # the fixed cost of a probe, in edits
MAX_SHAPE_EDITS = 30  # each needs its own shape inference
_MAX_GENERATED_EDITS = 600
_MAX_STEPS_PER_EDIT = 4_000  # an edit counts as no more evaluation steps, so that an integral still gets some edits
_MIN_STEPS_PER_EDIT = 2_000
_MAX_STAGE_EDITS = 90  # so that the edits of a long side's numbers leave some budget for those of its names
_BATCH_SIZE = 27
_REPLACING_CODES = (StepCode.WRONG_SYMBOL, StepCode.WRONG_CONDITIONING)
_SHAPE_CODES = frozenset(
    {StepCode.WRONG_TRANSPOSE, StepCode.WRONG_ORDER, StepCode.EXTRA_TERM, StepCode.MISSING_TERM, StepCode.WRONG_SYMBOL}
)


def _may_repair(candidate: FailureCandidate, edit: Edit) -> bool:
    """Return False for an edit that cannot change the shapes of the ill-shaped subtree of `candidate`."""
    if candidate.holds_for_scalars:
        return edit.code == StepCode.WRONG_TRANSPOSE
    if not candidate.is_ill_shaped:
        return True
    part = candidate.ill_shaped_part
    return edit.code in _SHAPE_CODES and (part is None or edit.old in part.subtrees)


def _generate_matching_edits(candidate: FailureCandidate, generator: EditGenerator) -> Iterator[Edit]:
    """Yield the name edits that remove or insert a name that only one side of `candidate` has."""
    get_features = candidate.searcher.features.get_features
    missing = candidate.unmatched - get_features(generator.side)
    for edit in generator.generate_name_edits():
        if get_features(edit.new) & missing or get_features(edit.old) & candidate.unmatched:
            yield edit


def generate_repairs(candidate: FailureCandidate) -> Iterator[Repair]:
    """Yield unverified repairs of `candidate`, the most common typos first, and those of the right side first."""
    goal, lowered = candidate.goal, candidate.attempt.lowered
    if goal.sign in REVERSED_RELATIONS and goal.kind == GoalKind.WRITTEN:
        for sign in ("=", REVERSED_RELATIONS[goal.sign]):
            yield Repair(StepCode.WRONG_RELATION, replace(goal, sign=sign), sign=sign)
        return
    left, right = goal.written
    substituted = [side for fact in goal.facts for side in (fact.left, fact.right)]
    has_arrays = lowered is None or bool(lowered.array_names)
    generators = {1: EditGenerator(right, [left, *substituted], has_arrays, goal.left)}
    if candidate.is_left_bypassed:
        generators.clear()
    if left.symbol_count > 1 and not candidate.is_right_bypassed:
        generators[0] = EditGenerator(left, [right, *substituted], has_arrays, goal.right)
    is_relevant = partial(_may_repair, candidate)
    visited = {(goal.left, goal.right)}
    stage_groups: list[tuple[_Stage, ...]] = []
    stages: list[_Stage] = [
        EditGenerator.generate_local_edits,
        EditGenerator.generate_name_edits,
        EditGenerator.generate_repeated_edits,
        EditGenerator.generate_term_edits,
    ]
    if find_unbound_index(candidate.step):
        stages = stages[1:2]
        generators.pop(0, None)
    elif candidate.is_uncertain:
        stages = [stages[0], *stages[3:] * candidate.has_operation]
    elif candidate.is_ill_shaped:
        stages = [stages[index] for index in (2, 0, 3, 1)]
    if not candidate.has_operation and any(feature.op != NodeKind.NAME for feature in candidate.unmatched):
        stages = [stage for stage in stages if stage != EditGenerator.generate_local_edits]  # they change no name
    if EditGenerator.generate_name_edits in stages and candidate.unmatched and not candidate.is_ill_shaped:
        stage_groups.append((partial(_generate_matching_edits, candidate),))
    for stage_group in (*stage_groups, *batched(stages, 2, strict=False)):
        for (side, generator), generate_edits in product(generators.items(), stage_group):
            for edit in islice(filter(is_relevant, generate_edits(generator)), _MAX_STAGE_EDITS):
                edited = apply_edit(generator.side, edit)
                repaired = goal.rebuild_from(*((left, edited) if side else (edited, right)))
                if (repaired.left, repaired.right) not in visited:
                    visited.add((repaired.left, repaired.right))
                    yield Repair(edit.code, repaired, side, edit)


def _is_plausible(candidate: FailureCandidate, repair: Repair) -> bool:
    """Return False for a repair that cannot hold by its features alone, or that would hold for any step."""
    searcher, goal, edit = candidate.searcher, repair.goal, repair.edit
    if edit is not None and repair.code in _REPLACING_CODES:
        other_side = goal.written[1 - repair.side]
        if not edit.path and edit.new == other_side or not other_side.free_names and edit.old.free_names:
            return False
    if searcher.must_fail(goal):
        return False
    unmatched_counts = (len(searcher.features.find_unmatched(each.left, each.right)) for each in (goal, candidate.goal))
    return next(unmatched_counts) <= next(unmatched_counts) or candidate.is_computation


class _BatchTester:
    """Tests many repairs in one disjunction. Nearly all fail, and one point shows that of a whole batch."""

    def __init__(self, given: tuple[Term, ...], steps_per_edit: int, budget: int) -> None:
        self.given, self.steps_per_edit, self.budget = given, steps_per_edit, budget  # in edits

    def select_holding(self, batch: Sequence[tuple[Repair, Term]]) -> Iterator[Repair]:
        if self.budget <= 0:
            return
        self.budget -= len(batch) + _PROBE_OVERHEAD
        statements = tuple(statement for _, statement in batch)
        disjunction = statements[0] if len(batch) == 1 else make_term(Op.OR, statements)
        outcome = probe_statement(disjunction, self.given, self.steps_per_edit * (3 + len(batch) // 2)).outcome
        if len(batch) == 1 and outcome == Outcome.HOLDS:
            yield batch[0][0]._replace(statement=disjunction)
        elif len(batch) > 1 and outcome != Outcome.FAILS:
            for part in batched(batch, (len(batch) + 2) // 3, strict=False):
                yield from self.select_holding(part)


def _is_verified(repair: Repair, lowered: LoweredRelation) -> bool:
    """Return whether `repair` holds, and not only because it makes both sides zero."""
    assert repair.statement is not None
    goal = repair.goal
    if goal.kind == GoalKind.WRITTEN and goal.sign == "=" and goal.left.free_names and goal.right.free_names:
        vanishing = lowered.lower_variant(goal.left, ZERO)
        if vanishing is not None and probe_statement(vanishing, lowered.given).outcome == Outcome.HOLDS:
            return False
    return verify_statement(repair.statement, lowered.given).verdict.holds


def _test_separately(candidate: FailureCandidate, repairs: Iterable[Repair]) -> Iterator[Repair]:
    for repair in repairs:
        with suppress(LoweringError):
            lowered = lower_goal(repair.goal, candidate.attempt.interpretation, candidate.step)
            holds = probe_statement(lowered.statement, lowered.given).outcome == Outcome.HOLDS
            if holds and _is_verified(repair := repair._replace(statement=lowered.statement), lowered):
                yield repair


def find_repairs(candidate: FailureCandidate, is_useful: Callable[[Repair], bool], max_steps: int) -> Iterator[Repair]:
    """Yield the verified repairs of `candidate` for which `is_useful` holds, within `max_steps` of evaluation."""
    generated = islice(generate_repairs(candidate), _MAX_GENERATED_EDITS)
    repairs = (repair for repair in generated if _is_plausible(candidate, repair) and is_useful(repair))
    lowered, step_count = candidate.attempt.lowered, candidate.attempt.probe.step_count
    if lowered is None or candidate.goal.sign in REVERSED_RELATIONS:
        yield from _test_separately(candidate, islice(repairs, MAX_SHAPE_EDITS))
        return
    max_edits = min(MAX_EDITS, max_steps // min(step_count + lowered.statement.node_count, _MAX_STEPS_PER_EDIT))
    if candidate.is_opaque or candidate.step.introduces_name:
        max_edits = min(max_edits, 2 * _BATCH_SIZE)
    pairs = ((repair, lowered.lower_variant(repair.goal.left, repair.goal.right)) for repair in repairs)
    variants = ((repair, statement) for repair, statement in islice(pairs, 2 * max_edits) if statement is not None)
    is_reduced = any(term.op in (Op.ORDER, Op.ANTIDERIVATIVE) for term in walk_terms(lowered.statement))
    batch_size = _BATCH_SIZE if lowered.statement.op == Op.EQ and not is_reduced else 1
    tester = _BatchTester(
        lowered.given, max(step_count, _MIN_STEPS_PER_EDIT), 3 * max_edits // (1 if batch_size > 1 else 2)
    )
    for batch in batched(islice(variants, max_edits), batch_size, strict=False):
        for repair in tester.select_holding(batch):
            if is_useful(repair) and _is_verified(repair, lowered):
                yield repair
        if tester.budget <= 0:
            return
