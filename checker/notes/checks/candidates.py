"""A failed attempt at a step, with the properties that the evidence and suppression rules test."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from checker.ir.terms import Term
from checker.notes.binding.nodes import MOMENTS, is_atom, is_call
from checker.notes.binding.records import Step
from checker.notes.checks.edits import Edit
from checker.notes.checks.premises import is_computation
from checker.notes.codes import StepCode
from checker.notes.lowering.records import GuessCode, Interpretation, LoweringCode
from checker.notes.prose.records import Hint, Role
from checker.notes.search.attempts import Attempt, Outcome
from checker.notes.search.best_first import GoalSearcher
from checker.notes.search.features import is_remainder
from checker.notes.search.goals import Goal, GoalKind
from checker.notes.syntax.tree import MINUS_ONE, Node, NodeKind

# Symbol counts of both sides together. Long sides are less likely to be one edit apart by chance.
SHORT, LONG = 6, 14
# Guesses that give each part of a formula a meaning, which a verified repair then confirms.
_COMPLETE_READINGS = (GuessCode.MATRICES_AS_SCALARS, GuessCode.STANDARD_NOTATION, GuessCode.FINITE_MODEL)
AVERAGES = frozenset((*MOMENTS, NodeKind.OVER, NodeKind.INTEGRAL))
_PROBABILITY_OPS = frozenset(
    ("prob", "list", "name", "number", "mul", "div", "over", "sum", "none", "add", "neg", "call")
)


def _is_inverted_entry(node: Node) -> bool:
    """Return whether `node` is like `A_{ij}^{-1}`, which may be an entry of the inverse or the inverse of an entry."""
    if node.op != NodeKind.POW or node.args[1] != MINUS_ONE or node.args[0].op != NodeKind.NAME:
        return False
    return len(node.args[0].args) == 2 and all(index.text in ("i", "j", "k", "l") for index in node.args[0].args)


def has_unclear_shapes(attempt: Attempt) -> bool:
    """Return whether no shapes fit the goal of `attempt`, where some of them are inferred and not declared."""
    return attempt.error is not None and attempt.error.code == LoweringCode.UNCLEAR_SHAPE


def get_max_unmatched(goal: Goal) -> int:
    return 3 if goal.symbol_count >= 2 * LONG else 2


class Repair(NamedTuple):
    """An edit of one side, or another relation sign, with which a step holds."""

    code: StepCode
    goal: Goal  # after the edit
    side: int = 1  # 0 for the left side of the step, 1 for the right
    edit: Edit | None = None
    sign: str = ""
    statement: Term | None = None  # None until the repair is verified


@dataclass
class FailureCandidate:
    searcher: GoalSearcher
    attempt: Attempt
    fails_in_model: bool = False  # the step fails at a point that satisfies each definition and equation
    has_constraints: bool = False  # the document has an equation, other than a definition, in the step's names alone
    holds_vacuously: bool = False
    holds_for_scalars: bool = False  # with the names that are only inferred to be matrices as scalars
    holds_by_other_convention: bool = False
    is_within_tolerance: bool = False  # it has decimals, and its sides differ by at most 1%
    is_left_bypassed: bool = False  # the row before the left side equals the right side
    is_right_bypassed: bool = False  # the left side equals the row after the right side

    @property
    def step(self) -> Step:
        return self.searcher.step

    @property
    def goal(self) -> Goal:
        return self.attempt.goal

    def has_hint(self, *hints: Hint) -> bool:
        return not self.step.hints.isdisjoint(hints)

    @property
    def is_ill_shaped(self) -> bool:
        return self.attempt.outcome == Outcome.ILL_SHAPED or has_unclear_shapes(self.attempt)

    @cached_property
    def ill_shaped_part(self) -> Node | None:
        """A smallest subtree of one side that no shapes fit, even without the rest of the step."""

        def is_ill_shaped(part: Node) -> bool:
            attempt = self.searcher.check_goal(Goal(part, "=", part, (part, part)), Interpretation())
            return attempt.outcome == Outcome.ILL_SHAPED or has_unclear_shapes(attempt)

        smallest = None
        parts: tuple[Node, ...] = self.goal.written[::-1] if self.is_ill_shaped else ()
        while (part := next((each for each in parts if each.node_count > 2 and is_ill_shaped(each)), None)) is not None:
            smallest, parts = part, part.args
        return smallest

    @property
    def is_bypassed(self) -> bool:
        return self.is_left_bypassed or self.is_right_bypassed

    @property
    def is_odd_row(self) -> bool:
        """Whether the two neighbours of a side equal each other, and that side has no new name and no probability."""
        other, own = self.sides[::-1] if self.is_left_bypassed else self.sides
        own_keys, other_keys = ({(name.text, len(name.args)) for name in side.free_names} for side in (own, other))
        return self.is_bypassed and not self.unmatched and own_keys <= other_keys and NodeKind.PROB not in own.ops

    @property
    def is_long(self) -> bool:
        return self.goal.symbol_count >= 2 * LONG

    @property
    def is_interior(self) -> bool:
        """Whether the step leads from one row of a chain to the next."""
        return self.step.step_id.sign_index > 0

    @property
    def is_stated(self) -> bool:
        return self.step.role == Role.GIVEN and not self.is_interior

    @property
    def is_rearrangement(self) -> bool:
        return self.goal.kind != GoalKind.WRITTEN

    @property
    def has_reason(self) -> bool:
        return self.has_hint(Hint.REASON_BEFORE, Hint.REASON_AFTER, Hint.ANNOTATED_ROW)

    @cached_property
    def is_asserted(self) -> bool:
        """Whether the author has declared that the step holds for all values."""
        return self.has_hint(Hint.MARKED_CLAIM)

    @cached_property
    def unmatched(self) -> frozenset[Node]:
        """The features of only one side. A probability of the other side's variables follows from their joint."""
        left, right = self.sides
        unmatched = self.searcher.features.find_unmatched(left, right)
        if NodeKind.PROB not in left.ops & right.ops:
            return unmatched
        left_names, right_names = map(self._collect_event_names, self.sides)
        return frozenset(feature for feature in unmatched if feature.op != NodeKind.PROB) | (left_names ^ right_names)

    def _collect_event_names(self, side: Node) -> frozenset[Node]:
        events = (each for part in side.subtrees if part.op == NodeKind.PROB for each in part.args[1:])
        return frozenset(self.step.symbols.get_key(name) for each in events for name in each.free_names)

    @property
    def sides(self) -> tuple[Node, ...]:
        """The sides of the goal, with standard notation and the definitions under derivatives expanded."""
        lowered = self.attempt.lowered
        return tuple(lowered.expanded_sides) if lowered else (self.goal.left, self.goal.right)

    @cached_property
    def is_near(self) -> bool:
        """Whether one edit could account for `unmatched`."""
        return len(self.unmatched) <= get_max_unmatched(self.goal)

    @cached_property
    def uncertain_guesses(self) -> frozenset[GuessCode]:
        """The codes of the guesses that may cause the failure."""
        return frozenset(guess.code for guess in self.attempt.guesses if not guess.can_refute)

    @property
    def is_uncertain(self) -> bool:
        return self.is_opaque or bool(self.uncertain_guesses)

    @cached_property
    def is_opaque(self) -> bool:
        """Whether a part has no known meaning, or a premise or a substitution may be wrong."""
        has_guess = not self.uncertain_guesses.issubset(_COMPLETE_READINGS)
        return has_guess or self.goal.is_speculative or any(map(_is_inverted_entry, self.goal.subtrees))

    @cached_property
    def is_computation(self) -> bool:
        """Whether one side applies an operator to known things, and the other side names nothing else."""
        get_features, (left, right) = self.searcher.features.get_features, self.sides
        return not self.is_rearrangement and any(
            (is_computation(side) or self._has_known_function(original, side))
            and self.unmatched.isdisjoint(get_features(other))
            for original, side, other in ((self.goal.left, left, right), (self.goal.right, right, left))
        )

    @cached_property
    def has_operation(self) -> bool:
        return not self.is_rearrangement and any(map(is_computation, self.sides))

    @cached_property
    def is_closed_form(self) -> bool:
        """Whether the sides have no unknown function, probability or free index, which the prose could constrain."""
        parts = (part for side in self.sides for part in side.subtrees if not is_remainder(part))
        has_index = not self.step.symbols.indices.isdisjoint(self.goal.free_names)
        return not has_index and all(part.op not in (NodeKind.APPLY, NodeKind.PROB, NodeKind.EXPECT) for part in parts)

    def _has_known_function(self, original: Node, expanded: Node) -> bool:
        """Return whether `original` opens the chain and applies only functions that lowering knows."""
        has_arrays = self.attempt.lowered is not None and bool(self.attempt.lowered.array_names)
        is_matrix_function = has_arrays and is_call(original, "exp")
        return not self.is_interior and (is_matrix_function or NodeKind.APPLY in original.ops - expanded.ops)

    @cached_property
    def is_about_probabilities(self) -> bool:
        goal = self.goal
        return NodeKind.PROB in goal.left.ops & goal.right.ops and not goal.sources and goal.ops <= _PROBABILITY_OPS

    @cached_property
    def redefines_atom(self) -> bool:
        """Whether the step opens with an atom, and is compared with an earlier value of that atom."""
        left = self.goal.written[0]
        is_compared = any(left in (fact.left, fact.right) for fact in self.goal.facts)
        return not self.is_interior and is_atom(left) and is_compared and self.step.role != Role.CLAIM
