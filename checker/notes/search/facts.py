"""Facts as rewrite rules, and the facts that are relevant to a step."""

from collections.abc import Iterable
from functools import lru_cache

from checker.notes.binding.nodes import INEQUALITIES, collect_stems, get_head, get_stem, is_atom
from checker.notes.binding.records import Fact, FactKind, Step
from checker.notes.search.rules import APPLICATIONS, RewriteRule, make_general_rule
from checker.notes.search.solving import solve_equation
from checker.notes.syntax.tree import ATOMS, Node, NodeKind

MAX_FACTS = 32
MAX_RELEVANCE_DEPTH = 4
_PRECEDING_DISPLAY_FACTS = 2
_CACHE_SIZE = 2048
_CONVENTIONAL_STEMS = frozenset("pqfn")  # conventions introduce densities and a sample size


@lru_cache(_CACHE_SIZE)
def _build_equation_rules(left: Node, right: Node, indices: frozenset[Node]) -> tuple[RewriteRule, ...]:
    is_reversible = is_atom(right) or left.op == NodeKind.NUMBER
    return tuple(
        # `A = e_i` is about one i, so its reverse rule is general only in the indices that both sides have.
        make_general_rule(pattern, value, indices)
        if pattern is left or (pattern.free_names & indices) <= value.free_names or not value.free_names
        else RewriteRule(pattern, value)
        for pattern, value in ((left, right), (right, left))[: 1 + is_reversible]
        if pattern.free_names and (pattern.op != NodeKind.NAME or pattern not in value.subtrees)
    )


def build_rules(fact: Fact, indices: frozenset[Node]) -> tuple[RewriteRule, ...]:
    """Return the rule from left to right of `fact`, and the reverse rule if the right side is an atom."""
    if fact.sign in INEQUALITIES:
        return ()
    return _build_equation_rules(fact.left, fact.right, indices & fact.formula.free_names)


@lru_cache(_CACHE_SIZE)
def build_solved_rule(left: Node, right: Node, atom: Node) -> RewriteRule | None:
    value = solve_equation(left, right, atom)
    return None if value is None else RewriteRule(atom, value)


@lru_cache(_CACHE_SIZE)
def find_inner_atoms(formula: Node) -> tuple[Node, ...]:
    """Return the atoms that the equation `formula` might be solved for, other than its sides."""
    atoms = (part for part in formula.subtrees if part.op in ATOMS and part.op != NodeKind.DENSITY)
    return tuple(atom for atom in atoms if atom not in formula.args and atom.free_names <= formula.free_names)


@lru_cache(_CACHE_SIZE)
def _collect_required_stems(pattern: Node) -> frozenset[str]:
    """Return the stems that a tree must have for `pattern` to match in it. Arguments may be variables."""
    if pattern.op == NodeKind.NAME or pattern.op in APPLICATIONS:
        return frozenset((get_stem(get_head(pattern)),))
    operands = (
        pattern.args[:2] if pattern.op == NodeKind.PROB else pattern.args[: 1 if pattern.bound_variables else None]
    )
    stems: frozenset[str] = frozenset().union(*map(_collect_required_stems, operands))
    return stems - collect_stems(*pattern.bound_variables)


def _is_relevant(fact: Fact, stems: frozenset[str]) -> bool:
    """Return whether `fact` may rewrite or constrain a formula whose names have `stems`."""
    if len(_collect_required_stems(fact.formula) - stems) <= 1 < len(_collect_required_stems(fact.formula)):
        return True
    patterns = (side for side in (fact.left, fact.right) if side.free_names and (side is fact.left or is_atom(side)))
    return any(_collect_required_stems(pattern) <= stems for pattern in patterns)


def sort_preceding_equations(step: Step, facts: Iterable[Fact]) -> list[Fact]:
    """Return the displayed `facts` that precede `step` in its section, the last first."""
    displayed = (fact for fact in facts if fact.kind == FactKind.DISPLAY and not fact.section_distance)
    preceding = (fact for fact in displayed if fact.step_id < step.step_id)
    return sorted(preceding, key=lambda fact: (fact.step_id, -fact.first_sign_index), reverse=True)


def select_relevant_facts(step: Step, facts: Iterable[Fact]) -> tuple[Fact, ...]:
    """Return at most `MAX_FACTS` of `facts`, in their order: those that the names of `step` reach by rewriting."""
    remaining = dict(enumerate(facts))
    own_nodes = [tree for side in step.sides for tree in side.readings]
    assumptions = step.symbols.restrict_to(own_nodes).assumptions
    stems = collect_stems(*own_nodes, *(node for entry in assumptions for node in entry.arguments))
    stems |= collect_stems(*step.symbols.indices)
    if any(not tree.ops.isdisjoint((NodeKind.APPLY, NodeKind.EXPECT, NodeKind.PROB)) for tree in own_nodes):
        stems |= _CONVENTIONAL_STEMS
    preceding = [] if step.step_id.sign_index else sort_preceding_equations(step, remaining.values())
    required = preceding[:_PRECEDING_DISPLAY_FACTS]
    selected: dict[int, Fact] = {}
    for _ in range(MAX_RELEVANCE_DEPTH):
        reached = [
            index
            for index, fact in remaining.items()
            if fact.is_cited or any(fact is other for other in required) or _is_relevant(fact, stems)
        ]
        for index in reached[: MAX_FACTS - len(selected)]:
            selected[index] = remaining.pop(index)
            stems |= collect_stems(selected[index].formula)
        if not reached:
            break
    return tuple(selected[index] for index in sorted(selected))
