"""Goals: the relations whose truth would confirm a step, before and after rewriting."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, replace
from enum import Enum, auto
from functools import partial
from itertools import combinations, islice, product

from checker.notes.binding.nodes import is_atom, iterate_events
from checker.notes.binding.records import Fact, FactKind, Step
from checker.notes.prose.records import Hint, Role
from checker.notes.search.facts import build_solved_rule, sort_preceding_equations
from checker.notes.search.features import FeatureIndex
from checker.notes.search.rules import RewriteRule
from checker.notes.syntax.tree import (
    ATOMS,
    ONE,
    REVERSED_RELATIONS,
    ZERO,
    Node,
    NodeKind,
    get_letter,
    make_difference,
    make_name,
    strip_estimate_marks,
    transform_tree,
)

type Sides = tuple[Node, Node]
type Transform = Callable[[Node, Node], Sides]
type Source = Fact | str  # a fact, or the description of a convention

PROPORTIONAL, OFFSET = "\\propto", "offset"  # OFFSET is equality up to an added constant
UNSPECIFIED_CONSTANT = Node(NodeKind.CONSTANT, (), "const")
_MAX_SOLVED_ATOMS = 3
_MAX_READINGS = 6
_MAX_SIMILAR_FACTS = 6


class GoalKind(Enum):
    WRITTEN = auto()  # the step's own sides
    REARRANGEMENT = auto()  # the step against an earlier equation or inequality
    SOLUTION = auto()  # an earlier equation at the value that the step gives; it allows no rewriting


@dataclass(frozen=True)
class Goal:
    """If `left sign right` holds wherever `constraints` do, the step follows from `sources`."""

    left: Node
    sign: str
    right: Node
    written: Sides  # the reading of the step that the goal comes from
    sources: tuple[Source, ...] = ()
    variables: tuple[Node, ...] = ()  # of PROPORTIONAL and OFFSET
    constraints: tuple[Node, ...] = ()
    kind: GoalKind = GoalKind.WRITTEN
    is_speculative: bool = False  # it rests on a solved equation or on a convention, so its failure shows little
    transforms: tuple[Transform, ...] = field(default=(), compare=False)  # from `written` to `left` and `right`

    @property
    def symbol_count(self) -> int:
        return self.left.symbol_count + self.right.symbol_count

    @property
    def free_names(self) -> frozenset[Node]:
        return self.left.free_names | self.right.free_names

    @property
    def ops(self) -> frozenset[str]:
        return self.left.ops | self.right.ops

    @property
    def subtrees(self) -> tuple[Node, ...]:
        return tuple(dict.fromkeys((*self.left.subtrees, *self.right.subtrees)))

    @property
    def facts(self) -> list[Fact]:
        return [source for source in self.sources if isinstance(source, Fact)]

    def apply_transform(self, transform: Transform, *sources: Source) -> Goal:
        left, right = transform(self.left, self.right)
        transforms = (*self.transforms, transform)
        return replace(self, left=left, right=right, sources=(*self.sources, *sources), transforms=transforms)

    def rebuild_from(self, left: Node, right: Node) -> Goal:
        """Return the goal that the same transforms give for a step with the sides `left` and `right`."""
        written = left, right
        for transform in self.transforms:
            left, right = transform(left, right)
        return replace(self, left=left, right=right, written=written)


def build_initial_goals(step: Step, features: FeatureIndex) -> list[Goal]:
    """Return the goals for `step` before any rewriting. The first is its usual reading."""
    readings = islice(product(step.left.readings, step.right.readings), _MAX_READINGS)
    goals = [goal for left, right in readings for goal in build_written_goals(step, left, step.sign, right)]
    if not goals or step.step_id.sign_index:
        return goals
    written = goals[0]
    for fact in _select_compared_facts(step, written, features):
        goals += _build_rearrangement_goals(written, fact)
    if written.sign == "=" and (written.left.op, written.right.op) == (NodeKind.PROB, NodeKind.DENSITY):
        # A density that is proportional to another equals it.
        for fact in (fact for fact in step.facts if fact.sign == PROPORTIONAL and fact.left == written.left):
            goal = written.apply_transform(partial(_replace_left, fact.right), fact, "the integral of a density")
            for variables in _find_variable_sets(written.left, fact.right, written.right)[:1]:
                goals.append(replace(goal, sign=PROPORTIONAL, variables=variables))
    return goals


def build_written_goals(step: Step, left: Node, sign: str, right: Node) -> list[Goal]:
    """Return `left sign right` as goals: one for each set of variables that a proportionality may be in."""
    goal = Goal(left, sign, right, (left, right))
    if sign != PROPORTIONAL and (sign != "=" or UNSPECIFIED_CONSTANT not in goal.subtrees):
        return [goal]
    goal = goal.apply_transform(RewriteRule(UNSPECIFIED_CONSTANT, ZERO if sign == "=" else ONE).rewrite_sides)
    variable_sets = _find_variable_sets(step.sides[0].tree or left, goal.left, goal.right)
    return [replace(goal, sign=OFFSET if sign == "=" else sign, variables=variables) for variables in variable_sets]


def _replace_left(value: Node, _: Node, right: Node) -> Sides:
    return value, right


def _find_variable_sets(head: Node, left: Node, right: Node) -> list[tuple[Node, ...]]:
    """Return what `left` and `right` may be functions of, from the arguments in `head`, the chain's first side."""
    subject = next((part for part in head.subtrees if part.op in (NodeKind.PROB, NodeKind.APPLY)), None)
    if subject is None:
        groups = [[part for part in right.subtrees if part in left.free_names & right.free_names]]
    elif subject.op == NodeKind.PROB:
        groups = [list(iterate_events(events)) for events in subject.args[1:]]
    else:
        groups = [list(subject.args[1:])]
    if len(groups) == 1 or not groups[1]:
        groups = [list(group) for size in (4, 3, 2, 1) for group in combinations(groups[0][:4], size)]
    parts = dict.fromkeys((*left.subtrees, *right.subtrees))
    names = [part for part in parts if part in left.free_names | right.free_names and "\\bar" not in part.text]
    variable_sets = []
    for group in groups:
        keys = {(get_letter(name), name.args) for member in group for name in member.free_names}
        keys |= {(letter, (make_name(index),)) for letter, subscripts in keys if not subscripts for index in "ijk"}
        others = {member for other in groups if subject and subject.op == NodeKind.PROB for member in other} - {*group}
        variables = tuple(name for name in names if (get_letter(name), name.args) in keys and name not in others)
        if variables and (not right.free_names or not right.free_names.isdisjoint(variables)):
            variable_sets.append(variables)
    return list(dict.fromkeys(variable_sets))[:_MAX_READINGS]


def _select_compared_facts(step: Step, written: Goal, features: FeatureIndex) -> list[Fact]:
    """Return the facts that `written` may rearrange: the last displayed, a cited one, and one with its features."""
    if step.role == Role.GIVEN and step.link not in ("row", "implies") and Hint.SAID_DEFINITION in step.hints:
        return []
    earlier = [fact for fact in step.facts if fact.step_id < step.step_id and fact.role != Role.CLAIM]
    own_features = features.get_features(written.left) | features.get_features(written.right)
    similar = (
        fact
        for fact in earlier[:_MAX_SIMILAR_FACTS]
        if len(own_features) > 1 and features.get_features(fact.formula) == own_features and not fact.section_distance
    )
    cited = (fact for fact in earlier if fact.is_cited and fact.kind == FactKind.DISPLAY)
    return list(dict.fromkeys((*sort_preceding_equations(step, earlier)[:1], *islice(cited, 1), *islice(similar, 1))))


def _strip_estimates(left: Node, right: Node) -> Sides:
    return transform_tree(left, strip_estimate_marks), transform_tree(right, strip_estimate_marks)


def _compare_differences(difference: Node, is_transposed: bool, left: Node, right: Node) -> Sides:
    own_difference = make_difference(left, right)
    return Node(NodeKind.TRANSPOSE, (own_difference,)) if is_transposed else own_difference, difference


def _substitute_solution(equation: Sides, atom: Node, value: Node) -> Sides:
    return RewriteRule(atom, value).rewrite_sides(*equation)


def _build_rearrangement_goals(written: Goal, fact: Fact) -> Iterator[Goal]:
    signs = {written.sign, fact.sign}
    is_stronger = written.sign in ("<", ">") and fact.sign not in ("<", ">")
    if signs != {"="} and not signs <= REVERSED_RELATIONS.keys() or is_stronger:
        return
    goal, first, second = replace(written, kind=GoalKind.REARRANGEMENT, sources=(fact,)), fact.left, fact.right
    fact_names = fact.formula.free_names
    if any(strip_estimate_marks(name) in fact_names for name in written.free_names - fact_names):
        goal, (first, second) = goal.apply_transform(_strip_estimates), _strip_estimates(first, second)
    left = goal.left
    if is_atom(left) and left not in (*first.subtrees, *second.subtrees):
        return
    differences = make_difference(first, second), make_difference(second, first)
    if written.sign != "=":
        is_reversed = (written.sign in ("<", "\\leq")) != (fact.sign in ("<", "\\leq"))
        yield replace(goal.apply_transform(partial(_compare_differences, differences[is_reversed], False)), sign="=")
        return
    pairs = [pair for side in (first, second) for pair in ((left, side), (side, left))]
    is_transposed = any(Node(NodeKind.TRANSPOSE, (a,)) == b for a, b in pairs)
    compared = [goal.apply_transform(partial(_compare_differences, other, is_transposed)) for other in differences]
    if left != first or not left.free_names:
        yield from compared
    if not left == first == written.left or not left.free_names:
        yield from _build_solution_goals(goal, first, second)
    # Two equations for an estimate have the same solutions if they differ by a factor that is free of it.
    shared_names = compared[0].left.free_names & differences[0].free_names
    estimates = sorted((name for name in shared_names if name != strip_estimate_marks(name)), key=repr)
    if estimates and not is_atom(left):
        yield replace(compared[0], sign=PROPORTIONAL, variables=tuple(estimates))


def _build_solution_goals(goal: Goal, first: Node, second: Node) -> Iterator[Goal]:
    """Yield `goal` at a solution of `first = second`, and that equation at the solution that `goal` gives."""
    own_parts, fact_names = goal.subtrees, first.free_names | second.free_names
    parts = dict.fromkeys((*first.subtrees, *second.subtrees))
    atoms = [part for part in parts if part.op in ATOMS and part in own_parts and part.free_names <= fact_names]
    atoms = [atom for atom in atoms if atom not in (first, second)]  # rewriting substitutes those
    atoms.sort(key=lambda atom: (atom not in (goal.left, goal.right), atom.op == NodeKind.NAME))
    rules = filter(None, (build_solved_rule(first, second, atom) for atom in atoms))
    yield from (goal.apply_transform(rule.rewrite_sides) for rule in islice(rules, _MAX_SOLVED_ATOMS))
    if goal.left in atoms and goal.left not in goal.right.subtrees:
        solution = goal.apply_transform(partial(_substitute_solution, (first, second)), "this value as a solution")
        yield replace(solution, kind=GoalKind.SOLUTION)
